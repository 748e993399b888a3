/*
 * vkQueueSubmit. A VkDeviceGroupSubmitInfo in the chain has a mask for each command buffer, so it
 * has to grow with the batch. The application's memory is never written, so the chain is copied
 * as far as that structure.
 */
#include <stdlib.h>
#include <string.h>

#include "layer/device/device.h"
#include "layer/submit/queue.h"
#include "layer/submit/submit.h"

union link {
    VkBaseInStructure base;
    VkDeviceGroupSubmitInfo group;
    VkTimelineSemaphoreSubmitInfo timeline;
    VkProtectedSubmitInfo protection;
    VkPerformanceQuerySubmitInfoKHR performance;
    VkFrameBoundaryEXT boundary;
};

enum { MOST_LINKS = 5 };

static size_t link_size(VkStructureType type)
{
    static const struct {
        VkStructureType type;
        size_t size;
    } known[MOST_LINKS] = {
        {VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO, sizeof(VkDeviceGroupSubmitInfo)},
        {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, sizeof(VkTimelineSemaphoreSubmitInfo)},
        {VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO, sizeof(VkProtectedSubmitInfo)},
        {VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR,
         sizeof(VkPerformanceQuerySubmitInfoKHR)},
        {VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT, sizeof(VkFrameBoundaryEXT)},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].type == type)
            return known[i].size;
    }
    return 0;
}

/* Returns the copy of the group structure, or NULL if an unknown one comes before it. */
static VkDeviceGroupSubmitInfo *copy_chain(union link links[MOST_LINKS],
                                           const VkBaseInStructure *chain)
{
    for (size_t i = 0; i < MOST_LINKS && chain && link_size(chain->sType); i++) {
        memcpy(&links[i], chain, link_size(chain->sType));
        if (i)
            links[i - 1].base.pNext = &links[i].base;
        if (chain->sType == VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO)
            return &links[i].group;
        chain = chain->pNext;
    }
    return NULL;
}

static bool has_group(const VkSubmitInfo *info)
{
    return chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
}

static bool read_batch(struct rewrite *rewrite, const void *infos, uint32_t index)
{
    const VkSubmitInfo *info = (const VkSubmitInfo *)infos + index;
    union link links[MOST_LINKS];
    struct batch batch = {info->commandBufferCount,
                          has_group(info) && !copy_chain(links, info->pNext),
                          chain_ends_frame(info->pNext)};
    if (!vector_reserve(&rewrite->buffers, batch.buffer_count))
        return false;
    for (uint32_t i = 0; i < batch.buffer_count; i++)
        vector_put(&rewrite->buffers, info->pCommandBuffers[i]);
    return vector_push(&rewrite->batches, batch);
}

/* What the rewritten batches point to. */
struct storage {
    VkSubmitInfo *infos;
    union link (*chains)[MOST_LINKS];
    VkCommandBuffer *buffers;
    uint32_t *masks;
};

static void fill_info(const struct storage *storage, const struct rewrite *rewrite, uint32_t index)
{
    const struct sent_batch *batch = &rewrite->sent_batches.items[index];
    const struct sent_buffer *entries = rewrite->sent_buffers.items + batch->first;
    VkSubmitInfo *info = &storage->infos[index];
    if (batch->count == info->commandBufferCount)
        return;
    for (uint32_t i = 0; i < batch->count; i++)
        storage->buffers[batch->first + i] = entries[i].handle;
    info->commandBufferCount = batch->count;
    info->pCommandBuffers = storage->buffers + batch->first;

    VkDeviceGroupSubmitInfo *group = copy_chain(storage->chains[index], info->pNext);
    if (!group)
        return;
    /* A device of several GPUs is not timed, so our buffers always run on the first. */
    uint32_t *masks = storage->masks + batch->first;
    for (uint32_t i = 0; i < batch->count; i++)
        masks[i] = entries[i].source < group->commandBufferCount
                       ? group->pCommandBufferDeviceMasks[entries[i].source]
                       : 1;
    group->commandBufferCount = batch->count;
    group->pCommandBufferDeviceMasks = masks;
    info->pNext = storage->chains[index];
}

static VkResult call_down(struct submit_call *call, uint32_t count, const VkSubmitInfo *infos,
                          VkFence fence)
{
    submit_call_start_clock(call);
    return submit_call_stop_clock(
        call, ((PFN_vkQueueSubmit)call->next)(call->queue, count, infos, fence));
}

static VkResult send(struct submit_call *call, const struct rewrite *rewrite, VkFence fence)
{
    const VkSubmitInfo *originals = call->infos, ours = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO};
    if (!rewrite)
        return call_down(call, call->count, originals, fence);

    uint32_t count = rewrite->sent_batches.count;
    struct storage storage = {calloc(count, sizeof *storage.infos),
                              calloc(count, sizeof *storage.chains),
                              calloc(rewrite->sent_buffers.count, sizeof *storage.buffers),
                              calloc(rewrite->sent_buffers.count, sizeof *storage.masks)};
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (storage.infos && storage.chains && storage.buffers && storage.masks) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t source = rewrite->sent_batches.items[i].source;
            storage.infos[i] = source == SOURCE_LAYER ? ours : originals[source];
            fill_info(&storage, rewrite, i);
        }
        result = call_down(call, count, storage.infos, fence);
    }
    free(storage.infos);
    free(storage.chains);
    free(storage.buffers);
    free(storage.masks);
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueueSubmit(VkQueue handle, uint32_t count,
                                                const VkSubmitInfo *infos, VkFence fence)
{
    PFN_vkVoidFunction next = (PFN_vkVoidFunction)device_of(handle)->vk.QueueSubmit;
    return submit_call_run(
        &(struct submit_call){handle, count, infos, fence, next, read_batch, send, 0, 0});
}
