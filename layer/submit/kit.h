/* The command buffers and the fence that the layer adds to one submit, reused once it retires. */
#ifndef UTC_LAYER_KIT_H
#define UTC_LAYER_KIT_H

#include "layer/gpu/family.h"
#include "layer/vector.h"

struct kit {
    VkCommandPool pool;
    VkFence fence;
    VECTOR(VkCommandBuffer) buffers;
    uint32_t used;
    struct kit *next_spare;
};

/*
 * A queue's spare kits. The worker returns them, but only the submitting thread resets them: that
 * may call the application's allocator, which need not expect a thread of ours.
 */
struct kit_stock {
    const struct family *family;
    pthread_mutex_t lock;
    struct kit *spare;
    uint32_t count;
};

void kit_stock_init(struct kit_stock *stock, const struct family *family);
void kit_stock_finish(struct kit_stock *stock);
/* NULL when memory has run out. */
struct kit *kit_stock_take(struct kit_stock *stock);
/* The GPU must be done with it. Accepts NULL. */
void kit_stock_return(struct kit_stock *stock, struct kit *kit);

/* A command buffer in the recording state, or NULL. */
VkCommandBuffer kit_begin(struct kit *kit, const struct family *family);
/* Ends all that were begun. */
bool kit_end(struct kit *kit, const struct family *family);

#endif
