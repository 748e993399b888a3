#include "layer/inspect/readback.h"

#include <stdlib.h>

#include "layer/base/system.h"
#include "layer/inspect/images.h"
#include "layer/inspect/inspector.h"
#include "layer/objects/images.h"
#include "layer/retire/kept_pictures.h"
#include "layer/retire/worker.h"

/*
 * An application may destroy what we copy once its own work is done, so its call waits for our
 * copies. The queue may in turn be waiting for the application, so every wait has this limit.
 */
#define LONGEST_WAIT MILLISECONDS(10000)
/* For an idle device, once such a wait has run out. */
#define LATER_WAIT MILLISECONDS(100)

bool readback_lock(struct device *device)
{
    struct timespec limit = system_deadline(LONGEST_WAIT);
    return !pthread_rwlock_timedwrlock(&device->inspector->readback, &limit);
}

bool readback_wait_until_idle(struct device *device)
{
    struct inspector *inspector = device->inspector;
    uint64_t deadline = system_now() + (inspector->was_stuck ? LATER_WAIT : LONGEST_WAIT);
    while (!worker_is_idle(device->worker) && system_now() < deadline)
        system_sleep(MILLISECONDS(1));
    bool idle = worker_is_idle(device->worker);
    inspector->was_stuck |= !idle;
    inspector->unhashed_bytes = 0;
    return idle;
}

struct submission *readback_create(struct queue *queue)
{
    struct device *device = queue->family->device;
    struct submission *submission = submission_create(queue->family, queue->history);
    if (!submission)
        device->picture_frames.rows_lost = true;
    else if (worker_refusal(device->worker) == REASON_DEVICE_LOST)
        submission->reason = REASON_DEVICE_LOST;
    return submission;
}

VkCommandBuffer readback_commands(struct submission *submission, struct queue *queue)
{
    if (!submission->fenced && (submission->fenced = fenced_cache_take(&queue->rewrite.fenced)))
        return fenced_commands_begin(submission->fenced);
    return submission->fenced && submission->fenced->used ? submission->fenced->buffers.items[0]
                                                          : NULL;
}

/* NULL if there is nothing to do, or memory ran out. */
static VkCommandBuffer record_copies(struct submission *submission, struct queue *queue)
{
    vector_each (picture, &submission->pictures) {
        if (!picture->copy.reason && readback_commands(submission, queue))
            picture_copy_record(&picture->copy, submission->family,
                                readback_commands(submission, queue));
        else if (!picture->copy.reason)
            return NULL;
    }
    VkCommandBuffer commands = submission->fenced ? readback_commands(submission, queue) : NULL;
    if (!commands)
        return NULL;
    barrier_with_layout(queue->family->device, commands, VK_NULL_HANDLE,
                        (VkImageSubresourceRange){0}, VK_IMAGE_LAYOUT_UNDEFINED,
                        VK_IMAGE_LAYOUT_UNDEFINED);
    barrier_for_host(submission->family, commands);
    return fenced_commands_end(submission->fenced) ? commands : NULL;
}

static VkSemaphore create_semaphore(struct inspector *inspector)
{
    const struct device *device = inspector->device;
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore;
    pthread_mutex_lock(&inspector->lock);
    bool created = vector_reserve(&inspector->semaphores, 1) &&
                   !device->vk.CreateSemaphore(device->handle, &info, NULL, &semaphore);
    if (created)
        vector_put(&inspector->semaphores, semaphore);
    pthread_mutex_unlock(&inspector->lock);
    return created ? semaphore : VK_NULL_HANDLE;
}

/* Returns whether they were sent. */
static bool submit_copies(struct submission *submission, struct queue *queue,
                          const VkPresentInfoKHR *present, VkSemaphore *copied)
{
    struct device *device = queue->family->device;
    VkCommandBuffer commands = record_copies(submission, queue);
    uint32_t waits = present ? present->waitSemaphoreCount : 0;
    *copied = commands && present ? create_semaphore(device->inspector) : VK_NULL_HANDLE;
    VkPipelineStageFlags *stages = calloc(waits + 1, sizeof *stages);
    for (uint32_t i = 0; stages && i < waits; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = waits,
                          .pWaitSemaphores = present ? present->pWaitSemaphores : NULL,
                          .pWaitDstStageMask = stages,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands,
                          .signalSemaphoreCount = present != NULL,
                          .pSignalSemaphores = copied};
    VkResult result =
        commands && stages && (*copied || !present)
            ? device->vk.QueueSubmit(queue->handle, 1, &batch, submission->fenced->fence)
            : VK_ERROR_OUT_OF_HOST_MEMORY;
    free(stages);

    vector_each (picture, &submission->pictures)
        picture->filled = result == VK_SUCCESS;
    if (worker_note_result(device->worker, result) == VK_ERROR_DEVICE_LOST) {
        submission->abandoned = true;
        submission->reason = REASON_DEVICE_LOST;
    } else if (result != VK_SUCCESS) {
        submission_release_gpu(submission);
    }
    return result == VK_SUCCESS;
}

VkSemaphore readback_send(struct submission *submission, struct queue *queue,
                          const VkPresentInfoKHR *present)
{
    struct device *device = queue->family->device;
    VkSemaphore copied;
    pthread_mutex_lock(&queue->lock);
    bool sent = submit_copies(submission, queue, present, &copied);
    pthread_mutex_unlock(&queue->lock);
    if (sent)
        device->vk.WaitForFences(device->handle, 1, &submission->fenced->fence, true, LONGEST_WAIT);
    worker_accept(device->worker, submission);
    return sent ? copied : VK_NULL_HANDLE;
}

static void add_presented(struct submission *submission, const VkPresentInfoKHR *info,
                          uint32_t index, uint64_t frame)
{
    struct device *device = submission->family->device;
    const struct swapchain *swapchain =
        registry_find(&device->objects, OBJECT_SWAPCHAIN, HANDLE_KEY(info->pSwapchains[index]));
    const struct resource *facts = swapchain ? swapchain->object.inspected : NULL;
    uint32_t shown = info->pImageIndices[index];
    VkImage image =
        facts && shown < swapchain->images.count ? swapchain->images.items[shown] : VK_NULL_HANDLE;

    for (uint32_t layer = 0; layer < (facts ? facts->layers : 1); layer++) {
        struct picture_copy copy = {.by = UTC_BY_PRESENT,
                                    .attachment = index,
                                    .layer = layer,
                                    .opaque = facts && facts->opaque,
                                    .reason = submission->family->why_untimed,
                                    .image = image,
                                    .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
        if (facts)
            copy.extent = (VkExtent2D){facts->extent.width, facts->extent.height};
        picture_copy_from_image(&copy, device, 0, layer);
        kept_pictures_add(submission, (struct kept_picture){.frame = frame, .copy = copy});
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_QueuePresentKHR(VkQueue handle,
                                                              const VkPresentInfoKHR *asked)
{
    struct device *device = device_of(handle);
    struct queue *queue = queue_of(handle);
    uint64_t frame;
    bool is_chosen = picture_frames_present(&device->picture_frames, &device->frames, &frame);
    if (queue && layer_config.frame_rule == FRAME_AT_PRESENT)
        readback_frames_before(queue, frame + 1);

    struct submission *submission = queue && is_chosen ? readback_create(queue) : NULL;
    for (uint32_t i = 0; submission && i < asked->swapchainCount; i++)
        add_presented(submission, asked, i, frame);
    VkSemaphore copied = submission ? readback_send(submission, queue, asked) : VK_NULL_HANDLE;

    VkPresentInfoKHR info = *asked;
    if (copied) {
        info.waitSemaphoreCount = 1;
        info.pWaitSemaphores = &copied;
    }
    return hook_QueuePresentKHR(handle, &info);
}

const struct inspecting_hook present_hooks[] = {INSPECTING_HOOK(QueuePresentKHR, ){0}};
