/* Copies the images that a chosen frame presents, in a submit of our own before the present. */
#include <stdlib.h>

#include "layer/base/system.h"
#include "layer/inspect/images.h"
#include "layer/inspect/inspector.h"
#include "layer/objects/images.h"
#include "layer/retire/kept_pictures.h"
#include "layer/retire/worker.h"
#include "layer/submit/queue.h"

/*
 * An application may destroy a swapchain once its own work is done, so the present waits for our
 * copy. It gives up after this long, since the queue may be waiting for the application.
 */
#define COPY_WAIT MILLISECONDS(10000)

static void add_pictures(struct submission *submission, const VkPresentInfoKHR *info,
                         uint32_t index, uint64_t frame, uint32_t place)
{
    struct device *device = submission->family->device;
    const struct swapchain *swapchain =
        registry_find(&device->objects, OBJECT_SWAPCHAIN, HANDLE_KEY(info->pSwapchains[index]));
    const struct image_facts *facts = swapchain ? swapchain->object.inspected : NULL;
    uint32_t shown = info->pImageIndices[index];
    VkImage image =
        facts && shown < swapchain->images.count ? swapchain->images.items[shown] : VK_NULL_HANDLE;

    for (uint32_t layer = 0; layer < (facts ? facts->layers : 1); layer++) {
        struct picture_copy copy = {.attachment = index,
                                    .layer = layer,
                                    .opaque = facts && facts->opaque,
                                    .reason = submission->family->why_untimed,
                                    .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
        if (facts)
            copy.extent = (VkExtent2D){facts->extent.width, facts->extent.height};
        picture_copy_from_image(&copy, device, image);
        kept_pictures_add(submission, (struct kept_picture){.frame = frame, .copy = copy}, place);
    }
}

/* NULL if there is nothing to copy, or memory ran out. */
static VkCommandBuffer record_copies(struct submission *submission, struct queue *queue)
{
    VkCommandBuffer commands = NULL;
    vector_each (picture, &submission->pictures) {
        if (picture->copy.reason)
            continue;
        if (!submission->fenced && (submission->fenced = fenced_cache_take(&queue->rewrite.fenced)))
            commands = fenced_commands_begin(submission->fenced);
        if (!commands)
            return NULL;
        picture_copy_record(&picture->copy, submission->family, commands);
    }
    if (commands)
        barrier_for_host(submission->family, commands);
    return commands && fenced_commands_end(submission->fenced) ? commands : NULL;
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

/* The copies wait for the present's semaphores. Returns the one that they signal, if they were
 * sent. */
static VkSemaphore submit_copies(struct submission *submission, struct queue *queue,
                                 const VkPresentInfoKHR *info)
{
    struct device *device = queue->family->device;
    VkCommandBuffer commands = record_copies(submission, queue);
    VkSemaphore copied = commands ? create_semaphore(device->inspector) : VK_NULL_HANDLE;
    VkPipelineStageFlags *stages = calloc(info->waitSemaphoreCount + 1, sizeof *stages);
    for (uint32_t i = 0; stages && i < info->waitSemaphoreCount; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = info->waitSemaphoreCount,
                          .pWaitSemaphores = info->pWaitSemaphores,
                          .pWaitDstStageMask = stages,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &copied};
    VkResult result = copied && stages ? device->vk.QueueSubmit(queue->handle, 1, &batch,
                                                                submission->fenced->fence)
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
    return result == VK_SUCCESS ? copied : VK_NULL_HANDLE;
}

/* Returns the semaphore that the present must wait for in place of its own, or a null handle. */
static VkSemaphore take_pictures(struct queue *queue, const VkPresentInfoKHR *info, uint64_t frame,
                                 uint32_t place)
{
    struct device *device = queue->family->device;
    struct submission *submission = submission_create(queue->family, queue->history);
    if (!submission)
        return VK_NULL_HANDLE;
    if (worker_refusal(device->worker) == REASON_DEVICE_LOST)
        submission->reason = REASON_DEVICE_LOST;
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        add_pictures(submission, info, i, frame, place);

    pthread_mutex_lock(&queue->lock);
    VkSemaphore copied = submit_copies(submission, queue, info);
    pthread_mutex_unlock(&queue->lock);
    if (copied)
        device->vk.WaitForFences(device->handle, 1, &submission->fenced->fence, true, COPY_WAIT);
    worker_accept(device->worker, submission);
    return copied;
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_QueuePresentKHR(VkQueue handle,
                                                              const VkPresentInfoKHR *asked)
{
    struct device *device = device_of(handle);
    struct queue *queue = queue_of(handle);
    uint64_t frame;
    uint32_t place = picture_frames_present(&device->picture_frames, &device->frames, &frame);
    VkSemaphore copied = queue && place != NO_PICTURE_FRAME
                             ? take_pictures(queue, asked, frame, place)
                             : VK_NULL_HANDLE;

    VkPresentInfoKHR info = *asked;
    if (copied) {
        info.waitSemaphoreCount = 1;
        info.pWaitSemaphores = &copied;
    }
    return hook_QueuePresentKHR(handle, &info);
}

const struct inspecting_hook present_hooks[] = {INSPECTING_HOOK(QueuePresentKHR, ){0}};
