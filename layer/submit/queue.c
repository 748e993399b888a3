/* Queues, and the calls on them other than submits. */
#include "layer/submit/queue.h"

#include "layer/retire/worker.h"

void queue_init(struct queue *queue, struct family *family, uint32_t index,
                VkDeviceQueueCreateFlags flags, struct queue_history *history)
{
    queue->family = family;
    queue->index = index;
    queue->flags = flags;
    queue->history = history;
    rewrite_init(&queue->rewrite, family);
    pthread_mutex_init(&queue->lock, NULL);
    queue_history_init(history, family, index);
}

void queue_finish(struct queue *queue)
{

    rewrite_finish(&queue->rewrite);
    pthread_mutex_destroy(&queue->lock);
}

/* A driver may give one handle for several queues. All their work then counts as the first's. */
struct queue *queue_of(VkQueue handle)
{
    struct device *device = device_of(handle);
    for (uint32_t i = 0; i < device->queue_count; i++) {
        if (device->queues[i].handle == handle)
            return &device->queues[i];
    }
    return NULL;
}

static void note_queue(struct device *device, uint32_t family, uint32_t index,
                       VkDeviceQueueCreateFlags flags, VkQueue handle)
{
    for (uint32_t i = 0; handle && i < device->queue_count; i++) {
        struct queue *queue = &device->queues[i];
        if (queue->family->index == family && queue->index == index && queue->flags == flags)
            queue->handle = handle;
    }
}

VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue(VkDevice handle, uint32_t family, uint32_t index,
                                               VkQueue *queue)
{
    struct device *device = device_of(handle);
    device->vk.GetDeviceQueue(handle, family, index, queue);
    note_queue(device, family, index, 0, *queue);
}

VKAPI_ATTR void VKAPI_CALL hook_GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info,
                                                VkQueue *queue)
{
    struct device *device = device_of(handle);
    device->vk.GetDeviceQueue2(handle, info, queue);
    note_queue(device, info->queueFamilyIndex, info->queueIndex, info->flags, *queue);
}

VkResult queue_leave(struct device *device, VkResult result)
{
    return worker_note_result(device->worker, result);
}

bool chain_ends_frame(const void *chain)
{
    const VkFrameBoundaryEXT *boundary = chain_find(chain, VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT);
    return boundary && boundary->flags & VK_FRAME_BOUNDARY_FRAME_END_BIT_EXT;
}

/*
 * A present may submit work of its own, such as a copy to the GPU that drives the display. A fence
 * after it makes the turn last until that work has ended.
 */
static void watch_present(struct queue *queue)
{
    struct submission *submission = queue ? submission_create(queue->family, queue->history) : NULL;
    if (!submission)
        return;
    struct device *device = queue->family->device;
    pthread_mutex_lock(&queue->lock);
    if (!worker_refusal(device->worker))
        submission->fenced = fenced_cache_take(&queue->rewrite.fenced);
    if (submission->fenced &&
        !worker_note_result(device->worker, device->vk.QueueSubmit(queue->handle, 0, NULL,
                                                                   submission->fenced->fence)))
        worker_accept(device->worker, submission);
    else
        submission_destroy(submission);
    pthread_mutex_unlock(&queue->lock);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueuePresentKHR(VkQueue handle, const VkPresentInfoKHR *info)
{
    struct device *device = device_of(handle);
    frame_counter_signal(&device->frames, SIGNAL_PRESENT);
    VkResult result = device->vk.QueuePresentKHR(handle, info);
    if (result >= VK_SUCCESS && config_takes_turns() && turns_begun())
        watch_present(queue_of(handle));
    return queue_leave(device, result);
}

VKAPI_ATTR VkResult VKAPI_CALL hook_QueueBindSparse(VkQueue handle, uint32_t count,
                                                    const VkBindSparseInfo *infos, VkFence fence)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.QueueBindSparse(handle, count, infos, fence);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        if (chain_ends_frame(infos[i].pNext))
            frame_counter_signal(&device->frames, SIGNAL_BOUNDARY);
    }
    return queue_leave(device, result);
}

static void note_label(struct device *device, const char *name)
{
    if (config_label_ends_frame(name))
        frame_counter_signal(&device->frames, SIGNAL_LABEL);
}

static void begin_label(struct queue *queue, const char *name)
{
    struct label_stack *labels = &queue->labels;
    pthread_mutex_lock(&queue->lock);
    for (uint32_t level = label_stack_find(labels, name, labels->depth); labels->depth > level;) {
        note_label(queue->family->device, label_stack_top(labels));
        label_stack_abandon(labels);
    }
    label_stack_push(labels, name);
    pthread_mutex_unlock(&queue->lock);
}

static void end_label(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    if (!label_stack_absorb_end(&queue->labels)) {
        note_label(queue->family->device, label_stack_top(&queue->labels));
        label_stack_pop(&queue->labels);
    }
    pthread_mutex_unlock(&queue->lock);
}

VKAPI_ATTR void VKAPI_CALL hook_QueueBeginDebugUtilsLabelEXT(VkQueue handle,
                                                             const VkDebugUtilsLabelEXT *label)
{
    struct device *device = device_of(handle);
    struct queue *queue = queue_of(handle);
    if (queue)
        begin_label(queue, label->pLabelName ? label->pLabelName : "");
    device->vk.QueueBeginDebugUtilsLabelEXT(handle, label);
    queue_leave(device, VK_SUCCESS);
}

VKAPI_ATTR void VKAPI_CALL hook_QueueEndDebugUtilsLabelEXT(VkQueue handle)
{
    struct device *device = device_of(handle);
    struct queue *queue = queue_of(handle);
    if (queue)
        end_label(queue);
    device->vk.QueueEndDebugUtilsLabelEXT(handle);
    queue_leave(device, VK_SUCCESS);
}

VKAPI_ATTR void VKAPI_CALL hook_QueueInsertDebugUtilsLabelEXT(VkQueue handle,
                                                              const VkDebugUtilsLabelEXT *label)
{
    struct device *device = device_of(handle);
    inserted_labels_add(&device->inserted_labels, label->pLabelName);
    note_label(device, label->pLabelName);
    device->vk.QueueInsertDebugUtilsLabelEXT(handle, label);
    queue_leave(device, VK_SUCCESS);
}
