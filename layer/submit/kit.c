#include "layer/submit/kit.h"

#include <stdlib.h>

#include "layer/loader/device.h"

/* What a burst of submits needed beyond this goes back to the driver. */
enum { MOST_SPARE_KITS = 256 };

static void kit_destroy(struct kit *kit, const struct family *family)
{
    const struct device *device = family->device;
    if (!kit)
        return;
    if (kit->pool)
        device->vk.DestroyCommandPool(device->handle, kit->pool, NULL);
    device->vk.DestroyFence(device->handle, kit->fence, NULL);
    free(kit->buffers.items);
    free(kit);
}

static struct kit *kit_create(const struct family *family)
{
    const struct device *device = family->device;
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    struct kit *kit = calloc(1, sizeof *kit);
    if (!kit || device->vk.CreateFence(device->handle, &info, NULL, &kit->fence)) {
        free(kit);
        return NULL;
    }
    kit->pool = family_create_pool(family, VK_COMMAND_POOL_CREATE_TRANSIENT_BIT);
    if (kit->pool)
        return kit;
    kit_destroy(kit, family);
    return NULL;
}

VkCommandBuffer kit_begin(struct kit *kit, const struct family *family)
{
    if (kit->used == kit->buffers.count) {
        VkCommandBuffer fresh =
            vector_reserve(&kit->buffers, 1) ? family_allocate_commands(family, kit->pool) : NULL;
        if (!fresh)
            return NULL;
        vector_put(&kit->buffers, fresh);
    }
    VkCommandBuffer commands = kit->buffers.items[kit->used];
    if (!family_begin_commands(family, commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT))
        return NULL;
    kit->used++;
    return commands;
}

bool kit_end(struct kit *kit, const struct family *family)
{
    bool ended = true;
    for (uint32_t i = 0; i < kit->used; i++)
        ended &= family->device->vk.EndCommandBuffer(kit->buffers.items[i]) == VK_SUCCESS;
    return ended;
}

void kit_stock_init(struct kit_stock *stock, const struct family *family)
{
    *stock = (struct kit_stock){.family = family};
    pthread_mutex_init(&stock->lock, NULL);
}

/* NULL unless there are more than `kept`. */
static struct kit *pop_spare(struct kit_stock *stock, uint32_t kept)
{
    pthread_mutex_lock(&stock->lock);
    struct kit *kit = stock->count > kept ? stock->spare : NULL;
    if (kit) {
        stock->spare = kit->next_spare;
        stock->count--;
    }
    pthread_mutex_unlock(&stock->lock);
    return kit;
}

void kit_stock_finish(struct kit_stock *stock)
{
    while (stock->spare)
        kit_destroy(pop_spare(stock, 0), stock->family);
    pthread_mutex_destroy(&stock->lock);
}

struct kit *kit_stock_take(struct kit_stock *stock)
{
    const struct device *device = stock->family->device;
    struct kit *kit = pop_spare(stock, 0);
    kit_destroy(pop_spare(stock, MOST_SPARE_KITS), stock->family);
    if (kit && !device->vk.ResetCommandPool(device->handle, kit->pool, 0) &&
        !device->vk.ResetFences(device->handle, 1, &kit->fence))
        return kit;
    kit_destroy(kit, stock->family);
    return kit_create(stock->family);
}

void kit_stock_return(struct kit_stock *stock, struct kit *kit)
{
    if (!kit)
        return;
    kit->used = 0;
    pthread_mutex_lock(&stock->lock);
    kit->next_spare = stock->spare;
    stock->spare = kit;
    stock->count++;
    pthread_mutex_unlock(&stock->lock);
}
