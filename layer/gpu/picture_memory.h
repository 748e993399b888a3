/* Mapped memory for pictures, handed out in slices of a few large blocks. */
#ifndef UTC_LAYER_PICTURE_MEMORY_H
#define UTC_LAYER_PICTURE_MEMORY_H

#include "layer/gpu/mapped_buffer.h"

/*
 * A command buffer copies its pictures into slices that it keeps for all of its executions. In a
 * chosen frame, the submit of a reusable one copies them on into slices of its own. Each use has a
 * limit of its own, so that the first can never crowd out the second.
 */
enum picture_use { PICTURES_RECORDED, PICTURES_KEPT, PICTURE_USES };

struct picture_block {
    struct mapped_buffer buffer;
    VkDeviceSize size, used; /* it fills from the start, and starts again once it has no slices */
    atomic_uint slices;
    struct picture_block *next;
};

struct picture_memory {
    const struct device *device;
    enum picture_use use;
    pthread_mutex_t lock;
    struct picture_block *blocks;
};

struct slice {
    struct picture_block *block; /* NULL if there is no slice */
    VkDeviceSize offset;
};

void picture_memory_init(struct picture_memory *memory, const struct device *device,
                         enum picture_use use);
/* Every slice must have been released. */
void picture_memory_finish(struct picture_memory *memory);

/* Returns why it could not, or REASON_NONE. */
enum reason picture_memory_take(struct picture_memory *memory, VkDeviceSize size,
                                struct slice *slice);

static inline void slice_retain(struct slice slice)
{
    slice.block->slices++;
}

/* The GPU must be done with it. Never calls the driver, so the worker may use it. */
static inline void slice_release(struct slice slice)
{
    if (slice.block)
        slice.block->slices--;
}

#endif
