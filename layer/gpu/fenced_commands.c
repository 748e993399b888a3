#include "layer/gpu/fenced_commands.h"

#include <stdlib.h>

/* What a burst of submits needed beyond this goes back to the driver. */
enum { MOST_SPARES = 256 };

static void destroy(struct fenced_commands *fenced)
{
    if (!fenced)
        return;
    const struct device *device = fenced->cache->family->device;
    if (fenced->pool)
        device->vk.DestroyCommandPool(device->handle, fenced->pool, NULL);
    device->vk.DestroyFence(device->handle, fenced->fence, NULL);
    free(fenced->buffers.items);
    free(fenced);
}

static struct fenced_commands *create(struct fenced_cache *cache)
{
    const struct device *device = cache->family->device;
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    struct fenced_commands *fenced = calloc(1, sizeof *fenced);
    if (!fenced || device->vk.CreateFence(device->handle, &info, NULL, &fenced->fence)) {
        free(fenced);
        return NULL;
    }
    fenced->cache = cache;
    fenced->pool = family_create_pool(cache->family, VK_COMMAND_POOL_CREATE_TRANSIENT_BIT);
    if (fenced->pool)
        return fenced;
    destroy(fenced);
    return NULL;
}

VkCommandBuffer fenced_commands_begin(struct fenced_commands *fenced)
{
    const struct family *family = fenced->cache->family;
    if (fenced->used == fenced->buffers.count) {
        VkCommandBuffer fresh = vector_reserve(&fenced->buffers, 1)
                                    ? family_allocate_commands(family, fenced->pool)
                                    : NULL;
        if (!fresh)
            return NULL;
        vector_put(&fenced->buffers, fresh);
    }
    VkCommandBuffer commands = fenced->buffers.items[fenced->used];
    if (!family_begin_commands(family, commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT))
        return NULL;
    fenced->used++;
    return commands;
}

bool fenced_commands_end(struct fenced_commands *fenced)
{
    const struct dispatch *vk = &fenced->cache->family->device->vk;
    bool ended = true;
    for (uint32_t i = 0; i < fenced->used; i++)
        ended &= vk->EndCommandBuffer(fenced->buffers.items[i]) == VK_SUCCESS;
    return ended;
}

void fenced_commands_return(struct fenced_commands *fenced)
{
    if (!fenced)
        return;
    struct fenced_cache *cache = fenced->cache;
    fenced->used = 0;
    pthread_mutex_lock(&cache->lock);
    fenced->next_spare = cache->spare;
    cache->spare = fenced;
    cache->count++;
    pthread_mutex_unlock(&cache->lock);
}

void fenced_cache_init(struct fenced_cache *cache, const struct family *family)
{
    *cache = (struct fenced_cache){.family = family};
    pthread_mutex_init(&cache->lock, NULL);
}

/* NULL unless there are more than `kept`. */
static struct fenced_commands *pop_spare(struct fenced_cache *cache, uint32_t kept)
{
    pthread_mutex_lock(&cache->lock);
    struct fenced_commands *fenced = cache->count > kept ? cache->spare : NULL;
    if (fenced) {
        cache->spare = fenced->next_spare;
        cache->count--;
    }
    pthread_mutex_unlock(&cache->lock);
    return fenced;
}

void fenced_cache_finish(struct fenced_cache *cache)
{
    while (cache->spare)
        destroy(pop_spare(cache, 0));
    pthread_mutex_destroy(&cache->lock);
}

struct fenced_commands *fenced_cache_take(struct fenced_cache *cache)
{
    const struct device *device = cache->family->device;
    struct fenced_commands *fenced = pop_spare(cache, 0);
    destroy(pop_spare(cache, MOST_SPARES));
    if (fenced && !device->vk.ResetCommandPool(device->handle, fenced->pool, 0) &&
        !device->vk.ResetFences(device->handle, 1, &fenced->fence))
        return fenced;
    destroy(fenced);
    return create(cache);
}
