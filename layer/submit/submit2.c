/* vkQueueSubmit2, in which nothing but the array of command buffers depends on their number. */
#include <stdlib.h>

#include "layer/api/dispatch.h"
#include "layer/submit/queue.h"
#include "layer/submit/submit.h"

static bool read_batch(struct rewrite *rewrite, const void *infos, uint32_t index)
{
    const VkSubmitInfo2 *info = (const VkSubmitInfo2 *)infos + index;
    struct batch batch = {.buffer_count = info->commandBufferInfoCount,
                          .ends_frame = chain_ends_frame(info->pNext)};
    if (!vector_reserve(&rewrite->buffers, batch.buffer_count))
        return false;
    for (uint32_t i = 0; i < batch.buffer_count; i++)
        vector_put(&rewrite->buffers, info->pCommandBufferInfos[i].commandBuffer);
    return vector_push(&rewrite->batches, batch);
}

static void fill_info(VkSubmitInfo2 *info, const struct sent_buffer *entries, uint32_t count,
                      VkCommandBufferSubmitInfo *buffers)
{
    for (uint32_t i = 0; i < count; i++) {
        VkCommandBufferSubmitInfo ours = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                          .commandBuffer = entries[i].handle};
        buffers[i] =
            entries[i].source == SOURCE_LAYER ? ours : info->pCommandBufferInfos[entries[i].source];
    }
    info->commandBufferInfoCount = count;
    info->pCommandBufferInfos = buffers;
}

static VkResult call_down(struct submit_call *call, uint32_t count, const VkSubmitInfo2 *infos,
                          VkFence fence)
{
    submit_call_start_clock(call);
    return submit_call_stop_clock(
        call, ((PFN_vkQueueSubmit2)call->next)(call->queue, count, infos, fence));
}

static VkResult send(struct submit_call *call, const struct rewrite *rewrite, VkFence fence)
{
    const VkSubmitInfo2 *originals = call->infos;
    if (!rewrite)
        return call_down(call, call->count, originals, fence);

    VkSubmitInfo2 *infos = calloc(rewrite->sent_batches.count, sizeof *infos);
    VkCommandBufferSubmitInfo *buffers = calloc(rewrite->sent_buffers.count, sizeof *buffers);
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (infos && buffers) {
        vector_each (batch, &rewrite->sent_batches) {
            infos[batch->source] = originals[batch->source];
            fill_info(&infos[batch->source], rewrite->sent_buffers.items + batch->first,
                      batch->count, buffers + batch->first);
        }
        result = call_down(call, rewrite->sent_batches.count, infos, fence);
    }
    free(infos);
    free(buffers);
    return result;
}

VkResult handle_submit2(PFN_vkQueueSubmit2 next, VkQueue handle, uint32_t a, const VkSubmitInfo2 *b,
                        VkFence c)
{
    return submit_call_run(
        &(struct submit_call){handle, a, b, c, (PFN_vkVoidFunction)next, read_batch, send, 0, 0});
}
