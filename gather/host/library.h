/* Shared libraries, read as files and never loaded. */
#ifndef UTC_GATHER_LIBRARY_H
#define UTC_GATHER_LIBRARY_H

#include "common/array.h"

enum library_kind { LIBRARY_INVALID, LIBRARY_FOREIGN, LIBRARY_NATIVE };

/* Foreign: for another word size or processor than this program's. */
enum library_kind library_kind_of(const char *path);

/* Both return a string for the caller to free, or NULL. */
/* A native library that was linked without one gets a hash of its file instead: HEX-contents. */
char *library_build_id(const char *path);
/* The file that dlopen finds for a name, given that environment. */
char *library_find(const char *name, const struct strings *environment);

#endif
