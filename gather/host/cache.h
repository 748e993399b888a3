/* Copies of the files of kept builds, once for each content, in a folder that only the user can
 * enter. Results get shared, so nothing of this is in them. */
#ifndef UTC_GATHER_CACHE_H
#define UTC_GATHER_CACHE_H

#include <stdint.h>

#include "common/array.h"

#define CACHE_LIMIT_VARIABLE "UTC_CACHE_LIMIT"

/* The folder that holds utc's caches, or NULL if the user has no home. The caller frees it. */
char *cache_top(void);
/* The path of an entry, for the caller to free. NULL, with errno set, if there can be no cache. */
char *cache_path(const char *name);
/* In bytes. Exits if the variable that sets it is not a number. */
uint64_t cache_limit(void);

/* Contents is what library_contents gives for the file. Returns false with errno set. */
bool cache_store(const char *path, const char *contents);
/* The path of a sound copy, for the caller to free, or NULL. */
char *cache_find(const char *contents);

/* Both return false with errno set. */
bool cache_store_list(const char *name, const struct strings *list);
bool cache_load_list(const char *name, struct strings *list);

/* Deletes the entries that were used longest ago, until the rest are within the limit. */
void cache_trim(void);

#endif
