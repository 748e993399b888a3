#include "layer/gpu/query_cache.h"

#include <stdlib.h>

#include "layer/gpu/family.h"

void query_cache_init(struct query_cache *cache, struct family *family, VkQueryType type,
                      VkQueryPipelineStatisticFlags statistics)
{
    *cache = (struct query_cache){
        .family = family,
        .info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                 .queryType = type,
                 .queryCount = POOL_QUERIES,
                 .pipelineStatistics = statistics},
        .value_count = statistics ? (uint32_t)__builtin_popcount(statistics) : 1,
    };
    cache->slot_words = cache->value_count + 1;
    pthread_mutex_init(&cache->lock, NULL);
}

static void destroy_pool(struct query_cache *cache, struct query_pool *pool)
{
    const struct device *device = cache->family->device;
    if (pool->reset)
        device->vk.FreeCommandBuffers(device->handle, cache->reset_commands, 1, &pool->reset);
    device->vk.DestroyQueryPool(device->handle, pool->handle, NULL);
    free(pool);
}

static struct query_pool *create_pool(struct query_cache *cache)
{
    const struct family *family = cache->family;
    const struct device *device = family->device;
    struct query_pool *pool = calloc(1, sizeof *pool);
    if (!pool || device->vk.CreateQueryPool(device->handle, &cache->info, NULL, &pool->handle)) {
        free(pool);
        return NULL;
    }

    pool->cache = cache;
    if (!cache->reset_commands)
        cache->reset_commands = family_create_pool(family, 0);
    pool->reset = family_allocate_commands(family, cache->reset_commands);
    if (family_begin_commands(family, pool->reset, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)) {
        device->vk.CmdResetQueryPool(pool->reset, pool->handle, 0, POOL_QUERIES);
        if (device->vk.EndCommandBuffer(pool->reset) == VK_SUCCESS)
            return pool;
    }
    destroy_pool(cache, pool);
    return NULL;
}

struct query_pool *query_cache_take(struct query_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    struct query_pool *pool = cache->spare;
    if (pool)
        cache->spare = pool->next_spare;
    else
        pool = create_pool(cache);
    pthread_mutex_unlock(&cache->lock);
    return pool;
}

void query_pool_return(struct query_pool *pool)
{
    struct query_cache *cache = pool->cache;
    pool->used = 0;
    pthread_mutex_lock(&cache->lock);
    pool->next_spare = cache->spare;
    cache->spare = pool;
    pthread_mutex_unlock(&cache->lock);
}

void query_cache_finish(struct query_cache *cache)
{
    const struct device *device = cache->family->device;
    for (struct query_pool *pool; (pool = cache->spare);) {
        cache->spare = pool->next_spare;
        destroy_pool(cache, pool);
    }
    if (cache->reset_commands)
        device->vk.DestroyCommandPool(device->handle, cache->reset_commands, NULL);
    pthread_mutex_destroy(&cache->lock);
}
