/* A queue family, and the stock of query pools and result memory that its queues share. */
#ifndef UTC_LAYER_FAMILY_H
#define UTC_LAYER_FAMILY_H

#include <pthread.h>

#include "layer/kind.h"
#include "layer/loader/api.h"

enum { CHUNK_QUERIES = 128, PAGE_RESULTS = 128 };

/* A query pool. It has one owner at a time, so handing out its queries takes no lock. */
struct chunk {
    VkQueryPool pool;
    /* Resets the whole pool. Made in advance, because a submit cannot do without a reset. */
    VkCommandBuffer reset;
    const void *owner;
    uint32_t used;
    struct chunk *next_spare;
};

/* What vkCmdCopyQueryPoolResults writes. */
struct query_result {
    uint64_t timestamp, available;
};

/* Room for results in mapped, coherent memory. */
struct page {
    VkBuffer buffer;
    VkDeviceSize offset;
    struct query_result *results;
    struct page *next_spare;
};

struct family {
    struct device *device;
    uint32_t index, valid_bits, queue_count;
    enum reason blind; /* why nothing on this family can be timed */

    pthread_mutex_t lock; /* for the rest */
    VkCommandPool reset_pool;
    struct chunk *spare_chunks;
    struct page *spare_pages;
    struct block *blocks;
};

void family_init(struct family *family, struct device *device, uint32_t index,
                 const VkQueueFamilyProperties *properties);
/* Every chunk must have been returned. */
void family_finish(struct family *family);

/* Both are NULL when memory has run out. Return neither while the GPU may still use it. */
struct chunk *family_take_chunk(struct family *family);
struct page *family_take_page(struct family *family);
void family_return_chunk(struct family *family, struct chunk *chunk);
void family_return_page(struct family *family, struct page *page);

/* For command buffers of the layer's own. Each gives a null handle on failure. */
VkCommandPool family_create_pool(const struct family *family, VkCommandPoolCreateFlags flags);
VkCommandBuffer family_allocate_commands(const struct family *family, VkCommandPool pool);
bool family_begin_commands(const struct family *family, VkCommandBuffer commands,
                           VkCommandBufferUsageFlags usage);

#endif
