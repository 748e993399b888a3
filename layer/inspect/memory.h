/* The application's allocations: which resources share one, and that a new one holds zeroes. */
#ifndef UTC_LAYER_INSPECT_MEMORY_H
#define UTC_LAYER_INSPECT_MEMORY_H

#include "layer/inspect/resources.h"

struct memory {
    struct object object;
    VECTOR(struct resource *) bound; /* under the lock of struct resources */
};

/* Takes the resource out of its memory, if it is in one. Hold that lock. */
void memory_forget(struct resource *resource);

#endif
