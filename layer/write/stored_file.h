/* The files that an inspecting run leaves in UTC_INSPECT's folder, each named by its hash. */
#ifndef UTC_LAYER_STORED_FILE_H
#define UTC_LAYER_STORED_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "layer/base/kind.h"

/*
 * Writes the file unless it is there. It appears whole or not at all. Returns why it is missing, or
 * REASON_NONE. Any thread may call it.
 */
enum reason stored_file_write(enum stored_kind kind, uint64_t hash, const void *data, size_t size);
bool stored_file_exists(enum stored_kind kind, uint64_t hash);

/* All of a file in that folder, for the caller to free. NULL if it cannot be read. */
void *stored_file_read(const char *name, size_t *size);

#endif
