/* The files that an inspecting run leaves in UTC_INSPECT's folder, each named by its hash. */
#ifndef UTC_LAYER_STORED_FILE_H
#define UTC_LAYER_STORED_FILE_H

#include <stddef.h>
#include <stdint.h>

#include "layer/base/kind.h"

/*
 * Writes the file unless it is there. It appears whole or not at all. Returns why it is missing, or
 * REASON_NONE. Any thread may call it.
 */
enum reason stored_file_write(enum stored_kind kind, uint64_t hash, const void *data, size_t size);

#endif
