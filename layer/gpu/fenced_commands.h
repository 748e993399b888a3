/* The command buffers and the fence that the layer adds to one submit, reused once it retires. */
#ifndef UTC_LAYER_FENCED_COMMANDS_H
#define UTC_LAYER_FENCED_COMMANDS_H

#include "layer/gpu/family.h"

struct fenced_commands {
    struct fenced_cache *cache;
    VkCommandPool pool;
    VkFence fence;
    VECTOR(VkCommandBuffer) buffers;
    uint32_t used;
    struct fenced_commands *next_spare;
};

/*
 * A queue's spares. The worker returns them, but only the submitting thread resets them, because a
 * reset may call the application's allocator, which does not expect our thread.
 */
struct fenced_cache {
    const struct family *family;
    pthread_mutex_t lock;
    struct fenced_commands *spare;
    uint32_t count;
};

void fenced_cache_init(struct fenced_cache *cache, const struct family *family);
void fenced_cache_finish(struct fenced_cache *cache);
/* NULL when memory has run out. */
struct fenced_commands *fenced_cache_take(struct fenced_cache *cache);

/* One more command buffer, in the recording state, or NULL. */
VkCommandBuffer fenced_commands_begin(struct fenced_commands *fenced);
/* Ends all that were begun. */
bool fenced_commands_end(struct fenced_commands *fenced);
/* Puts them back in their cache. The GPU must be done with them. Accepts NULL. */
void fenced_commands_return(struct fenced_commands *fenced);

#endif
