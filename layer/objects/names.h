/* The debug names that an application gives its objects, and which of them a span takes. */
#ifndef UTC_LAYER_NAMES_H
#define UTC_LAYER_NAMES_H

#include "layer/device/registry.h"

/*
 * The name for work that uses these objects: one view, one pipeline, or some shader objects. Empty
 * if there is none. It is valid while the caller holds the registry's name_lock.
 */
const char *names_find(struct registry *objects, enum object_type type, const uint64_t *keys,
                       uint32_t count);

#endif
