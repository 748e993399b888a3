/* The application's allocations: which resources share one, and that a new one holds zeroes. */
#ifndef UTC_LAYER_INSPECT_MEMORY_H
#define UTC_LAYER_INSPECT_MEMORY_H

#include "layer/inspect/resources.h"

struct memory {
    struct object object;
    /* Under the lock of struct resources. */
    VECTOR(struct resource *) bound;
    VkDeviceSize unfilled_from; /* no resource has been beyond it, and the host could not fill it */
};

/* Takes the resource out of its memory, if it is in one. Hold that lock. */
void memory_forget(struct resource *resource);

/* Has the queue fill the new buffers that the host cannot map. Call before each submit. */
void memory_fill_buffers(struct queue *queue);

#endif
