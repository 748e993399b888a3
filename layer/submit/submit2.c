/* vkQueueSubmit2, in which nothing but the array of command buffers depends on their number. */
#include <stdlib.h>

#include "layer/loader/dispatch.h"
#include "layer/submit/queue.h"
#include "layer/submit/submit.h"

static bool read_batch(struct plan *plan, const void *infos, uint32_t index)
{
    const VkSubmitInfo2 *info = (const VkSubmitInfo2 *)infos + index;
    struct batch batch = {.buffer_count = info->commandBufferInfoCount,
                          .ends_frame = chain_ends_frame(info->pNext)};
    if (!vector_reserve(&plan->buffers, batch.buffer_count))
        return false;
    for (uint32_t i = 0; i < batch.buffer_count; i++)
        vector_put(&plan->buffers, info->pCommandBufferInfos[i].commandBuffer);
    return vector_push(&plan->batches, batch);
}

static void rewrite_batch(VkSubmitInfo2 *info, const struct plan_entry *entries, uint32_t count,
                          VkCommandBufferSubmitInfo *buffers)
{
    for (uint32_t i = 0; i < count; i++) {
        VkCommandBufferSubmitInfo ours = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                          .commandBuffer = entries[i].handle};
        buffers[i] =
            entries[i].source == PLAN_OURS ? ours : info->pCommandBufferInfos[entries[i].source];
    }
    info->commandBufferInfoCount = count;
    info->pCommandBufferInfos = buffers;
}

static VkResult send(const struct submit_call *call, const struct plan *plan, VkFence fence)
{
    PFN_vkQueueSubmit2 next = (PFN_vkQueueSubmit2)call->next;
    const VkSubmitInfo2 *originals = call->infos;
    if (!plan)
        return next(call->queue, call->count, originals, fence);

    VkSubmitInfo2 *infos = calloc(plan->planned.count, sizeof *infos);
    VkCommandBufferSubmitInfo *buffers = calloc(plan->entries.count, sizeof *buffers);
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (infos && buffers) {
        vector_each (batch, &plan->planned) {
            infos[batch->source] = originals[batch->source];
            rewrite_batch(&infos[batch->source], plan->entries.items + batch->first, batch->count,
                          buffers + batch->first);
        }
        result = next(call->queue, plan->planned.count, infos, fence);
    }
    free(infos);
    free(buffers);
    return result;
}

VkResult handle_submit2(PFN_vkQueueSubmit2 next, VkQueue handle, uint32_t a, const VkSubmitInfo2 *b,
                        VkFence c)
{
    return submit_call_run(
        &(struct submit_call){handle, a, b, c, (PFN_vkVoidFunction)next, read_batch, send});
}
