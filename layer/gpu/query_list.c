#include "layer/gpu/query_list.h"

#include <stdlib.h>
#include <string.h>

#include "layer/gpu/family.h"

#define NO_MEMORY SLOT_MISSING(REASON_OUT_OF_MEMORY)

static size_t result_bytes(const struct query_cache *cache)
{
    return cache->slot_words * sizeof(uint64_t);
}

static uint32_t slots_per_page(const struct query_cache *cache)
{
    return (uint32_t)(PAGE_BYTES / result_bytes(cache));
}

/* How many of the wanted slots, from this one on, lie in its page. */
static uint32_t left_in_page(const struct query_cache *cache, uint32_t slot, uint32_t wanted)
{
    uint32_t left = slots_per_page(cache) - slot % slots_per_page(cache);
    return left < wanted ? left : wanted;
}

static bool query_results_reserve(struct query_results *results, uint32_t slot_count)
{
    struct page_cache *pages = &results->cache->family->pages;
    while ((uint64_t)results->pages.count * slots_per_page(results->cache) < slot_count) {
        struct page *page = vector_reserve(&results->pages, 1) ? page_cache_take(pages) : NULL;
        if (!page)
            return false;
        /* An earlier user's results must not pass for ours if the GPU never gets this far. */
        memset(page->words, 0, PAGE_BYTES);
        vector_put(&results->pages, page);
    }
    return true;
}

const uint64_t *query_results_get_guest(const struct query_results *results, uint32_t slot,
                                        const struct query_cache *cache)
{
    size_t per_page = slots_per_page(results->cache);
    if (slot / per_page >= results->pages.count)
        return NULL;
    const uint64_t *values =
        results->pages.items[slot / per_page]->words + slot % per_page * results->cache->slot_words;
    return values[cache->value_count] ? values : NULL;
}

void query_results_finish(struct query_results *results)
{
    vector_each (page, &results->pages)
        page_cache_return(&results->cache->family->pages, *page);
    free(results->pages.items);
    *results = (struct query_results){.cache = results->cache};
}

void query_list_init(struct query_list *list, struct query_cache *cache)
{
    *list = (struct query_list){.cache = cache, .saved.cache = cache};
}

void query_list_empty(struct query_list *list)
{
    vector_each (pool, &list->pools) {
        if ((*pool)->owner == list)
            query_pool_return(*pool);
    }
    query_results_finish(&list->saved);
    list->slot_count = list->saved_count = list->pools.count = list->ranges.count = 0;
    list->current = NULL;
}

void query_list_finish(struct query_list *list)
{
    query_list_empty(list);
    free(list->pools.items);
    free(list->ranges.items);
    query_list_init(list, list->cache);
}

/* The pool if it has room for that many queries, and else a new one. NULL if memory ran out. */
static inline struct query_pool *pool_with_room(struct query_list *list, struct query_cache *cache,
                                                struct query_pool *pool, uint32_t count)
{
    if (!vector_reserve(&list->ranges, 1))
        return NULL;
    if (pool && pool->used + count <= POOL_QUERIES)
        return pool;
    pool = vector_reserve(&list->pools, 1) ? query_cache_take(cache) : NULL;
    if (pool) {
        pool->owner = list;
        vector_put(&list->pools, pool);
    }
    return pool;
}

/* Of the queries that it takes, the first `slots` are copied. */
static inline struct query take_queries(struct query_list *list, struct query_pool *pool,
                                        uint32_t count, uint32_t slots)
{
    uint32_t index = pool->used, slot = list->slot_count;
    pool->used += count;
    list->slot_count += slots;
    struct query_range none = {0}, *last = list->ranges.count ? &vector_last(&list->ranges) : &none;
    if (last->pool == pool && last->first + last->count == index &&
        last->slot + last->count == slot)
        last->count += slots;
    else
        vector_put(&list->ranges, ((struct query_range){pool, NULL, index, slots, slot}));
    return (struct query){pool->handle, index, slot};
}

struct query query_list_add(struct query_list *list, uint32_t views)
{
    struct query_pool *pool = pool_with_room(list, list->cache, list->current, views);
    if (!pool)
        return (struct query){.slot = NO_MEMORY};
    list->current = pool;
    /* Only the first view's query is copied: some drivers never make the others available. */
    return take_queries(list, pool, views, 1);
}

struct query query_list_add_guest(struct query_list *list, struct query_cache *cache,
                                  uint32_t views)
{
    struct query_pool *pool = NULL;
    for (uint32_t i = list->pools.count; !pool && i--;) {
        if (list->pools.items[i]->cache == cache && list->pools.items[i]->owner == list)
            pool = list->pools.items[i];
    }
    pool = pool_with_room(list, cache, pool, views);
    return pool ? take_queries(list, pool, views, views) : (struct query){.slot = NO_MEMORY};
}

slot_t query_list_adopt(struct query_list *list, const struct query_list *inner)
{
    if (!vector_reserve(&list->pools, inner->pools.count) ||
        !vector_reserve(&list->ranges, inner->ranges.count))
        return NO_MEMORY;
    uint32_t base = list->slot_count;
    list->slot_count += inner->slot_count;
    vector_each (pool, &inner->pools)
        vector_put(&list->pools, *pool);
    vector_each (range, &inner->ranges) {
        vector_put(&list->ranges, *range);
        vector_last(&list->ranges).slot += base;
    }
    return base;
}

slot_t query_list_save(struct query_list *list, const struct query_list *inner,
                       VkCommandBuffer commands)
{
    uint32_t per_page = slots_per_page(list->cache);
    /* An earlier execution of these same commands may still be using the pages. */
    if (!list->saved_count)
        barrier_between_copies(list->cache->family, commands);
    if (!vector_reserve(&list->ranges, inner->slot_count / per_page + 2) ||
        !query_list_copy(inner, commands, &list->saved, list->saved_count))
        return NO_MEMORY;

    uint32_t base = list->slot_count;
    for (uint32_t left = inner->slot_count, count; left; left -= count) {
        uint32_t at = list->saved_count;
        count = left_in_page(list->cache, at, left);
        vector_put(&list->ranges,
                   ((struct query_range){NULL, list->saved.pages.items[at / per_page],
                                         at % per_page, count, list->slot_count}));
        list->saved_count += count;
        list->slot_count += count;
    }
    return base;
}

void query_list_reset(const struct query_list *list, VkCommandBuffer commands)
{
    const struct dispatch *vk = &list->cache->family->device->vk;
    vector_each (pool, &list->pools)
        vk->CmdResetQueryPool(commands, (*pool)->handle, 0, (*pool)->used);
}

static void copy_range(struct query_range range, VkCommandBuffer commands,
                       const struct query_results *results)
{
    const struct query_cache *cache = results->cache;
    const struct dispatch *vk = &cache->family->device->vk;
    const VkDeviceSize size = result_bytes(cache);
    /* Without WAIT, not even a barrier orders the copy after the queries. */
    const VkQueryResultFlags flags =
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;

    for (uint32_t done = 0, count; done < range.count; done += count) {
        uint32_t slot = range.slot + done, first = range.first + done;
        const struct page *page = results->pages.items[slot / slots_per_page(cache)];
        VkDeviceSize offset = page->offset + slot % slots_per_page(cache) * size;
        count = left_in_page(cache, slot, range.count - done);
        if (!range.page)
            vk->CmdCopyQueryPoolResults(commands, range.pool->handle, first, count, page->buffer,
                                        offset, size, flags);
        else
            vk->CmdCopyBuffer(
                commands, range.page->buffer, page->buffer, 1,
                &(VkBufferCopy){range.page->offset + first * size, offset, count * size});
    }
}

bool query_list_copy(const struct query_list *list, VkCommandBuffer commands,
                     struct query_results *results, uint32_t base)
{
    if (!query_results_reserve(results, base + list->slot_count))
        return false;
    bool ordered = false;
    vector_each (range, &list->ranges) {
        if (range->page && !ordered)
            barrier_between_copies(list->cache->family, commands);
        ordered |= range->page != NULL;
        struct query_range moved = *range;
        moved.slot += base;
        copy_range(moved, commands, results);
    }
    return true;
}
