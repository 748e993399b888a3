#include "layer/gpu/page_cache.h"

#include <stdlib.h>

#include "layer/gpu/mapped_buffer.h"

/* A driver may allow only 4096 allocations, and the application may need most of them. */
enum { BLOCK_PAGES = 128 };

/* One allocation. */
struct block {
    struct mapped_buffer buffer;
    struct block *next;
    struct page pages[BLOCK_PAGES];
};

static void add_block(struct page_cache *cache)
{
    struct block *block = calloc(1, sizeof *block);
    if (!block || !mapped_buffer_init(&block->buffer, cache->device,
                                      (VkDeviceSize)BLOCK_PAGES * PAGE_BYTES)) {
        free(block);
        return;
    }
    uint64_t *words = block->buffer.bytes;
    for (size_t i = BLOCK_PAGES; i-- > 0;) {
        size_t offset = i * PAGE_BYTES;
        block->pages[i] = (struct page){block->buffer.handle, offset,
                                        words + offset / sizeof *words, cache->spare};
        cache->spare = &block->pages[i];
    }
    block->next = cache->blocks;
    cache->blocks = block;
}

void page_cache_init(struct page_cache *cache, const struct device *device)
{
    *cache = (struct page_cache){.device = device};
    pthread_mutex_init(&cache->lock, NULL);
}

void page_cache_finish(struct page_cache *cache)
{
    for (struct block *block; (block = cache->blocks);) {
        cache->blocks = block->next;
        mapped_buffer_finish(&block->buffer, cache->device);
        free(block);
    }
    pthread_mutex_destroy(&cache->lock);
}

struct page *page_cache_take(struct page_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    if (!cache->spare)
        add_block(cache);
    struct page *page = cache->spare;
    if (page)
        cache->spare = page->next_spare;
    pthread_mutex_unlock(&cache->lock);
    return page;
}

void page_cache_return(struct page_cache *cache, struct page *page)
{
    pthread_mutex_lock(&cache->lock);
    page->next_spare = cache->spare;
    cache->spare = page;
    pthread_mutex_unlock(&cache->lock);
}
