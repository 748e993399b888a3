#include "layer/submit/submit.h"

#include <string.h>

#include "layer/loader/device.h"
#include "layer/submit/queue.h"

static bool read_batches(const struct submit_call *call, struct plan *plan)
{
    plan->batches.count = plan->buffers.count = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        if (!call->read(plan, call->infos, i))
            return false;
    }
    return true;
}

/* The application's fence is never borrowed: it may be reset or destroyed before we look. */
static VkResult send_fenced(const struct submit_call *call, struct submission *submission)
{
    struct device *device = submission->queue->family->device;
    const struct plan *plan = &submission->queue->plan;
    VkFence ours = submission->kit ? submission->kit->fence : VK_NULL_HANDLE;
    VkResult result =
        call->send(call, plan_adds_buffers(plan) ? plan : NULL, call->fence ? call->fence : ours);

    VkResult fenced = result;
    if (result == VK_SUCCESS && call->fence && ours)
        fenced = device->vk.QueueSubmit(call->queue, 0, NULL, ours);
    if (fenced == VK_ERROR_DEVICE_LOST || fenced != result) {
        submission->abandoned = true;
        submission->reason =
            fenced == VK_ERROR_DEVICE_LOST ? REASON_DEVICE_LOST : REASON_OUT_OF_MEMORY;
    }
    return result;
}

static void number_batches(struct frame_counter *frames, const struct plan *plan,
                           struct submission *submission)
{
    uint32_t numbered = 0;
    vector_each (batch, &plan->batches) {
        struct position position = frame_counter_add_batch(frames, batch->buffer_count);
        for (uint32_t i = 0; i < batch->buffer_count; i++)
            submission->executions.items[numbered++].position = position;
        if (batch->ends_frame)
            frame_counter_signal(frames, layer_config.frame_rule, SIGNAL_BOUNDARY);
    }
    if (numbered)
        frame_counter_signal(frames, layer_config.frame_rule, SIGNAL_SUBMIT);
}

static VkResult submit(const struct submit_call *call, struct queue *queue)
{
    struct device *device = queue->family->device;
    struct submission *submission = submission_create(queue);
    if (!submission)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    submission->reason = worker_refusal(&device->worker);
    if (queue->labels.length)
        submission->queue_labels = strndup(queue->labels.path, VALUE_SIZE);

    /* Without its resets the work would be invalid, so the lack of a plan fails the call. */
    VkResult result = read_batches(call, &queue->plan) && plan_build(&queue->plan, submission)
                          ? send_fenced(call, submission)
                          : VK_ERROR_OUT_OF_HOST_MEMORY;
    bool lost = submission->reason == REASON_DEVICE_LOST;
    if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) {
        number_batches(&device->frames, &queue->plan, submission);
        worker_accept(&device->worker, submission);
    } else {
        submission_destroy(submission);
    }
    if (lost)
        worker_lose_device(&device->worker);
    return result;
}

VkResult submit_call_run(const struct submit_call *call)
{
    struct queue *queue = queue_of(call->queue);
    if (!queue)
        return call->send(call, NULL, call->fence);
    pthread_mutex_lock(&queue->lock);
    VkResult result = submit(call, queue);
    pthread_mutex_unlock(&queue->lock);
    return result;
}
