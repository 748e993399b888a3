/* Small pages of mapped, coherent memory, into which the GPU copies query results. */
#ifndef UTC_LAYER_PAGE_CACHE_H
#define UTC_LAYER_PAGE_CACHE_H

#include "layer/device/device.h"

/* Room for the results of one pool of timestamps. */
enum { PAGE_BYTES = 2048 };

struct page {
    VkBuffer buffer;
    VkDeviceSize offset;
    uint64_t *words;
    struct page *next_spare;
};

struct page_cache {
    const struct device *device;
    pthread_mutex_t lock;
    struct page *spare;
    struct block *blocks;
};

void page_cache_init(struct page_cache *cache, const struct device *device);
void page_cache_finish(struct page_cache *cache);

/* NULL when memory has run out. */
struct page *page_cache_take(struct page_cache *cache);
/* The GPU must be done with it. */
void page_cache_return(struct page_cache *cache, struct page *page);

#endif
