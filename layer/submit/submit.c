#include "layer/submit/submit.h"

#include <string.h>

#include "layer/base/loaded_files.h"
#include "layer/base/system.h"
#include "layer/device/compile_time.h"
#include "layer/retire/worker.h"
#include "layer/submit/queue.h"

static bool read_batches(const struct submit_call *call, struct rewrite *rewrite)
{
    rewrite->batches.count = rewrite->buffers.count = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        if (!call->read(rewrite, call->infos, i))
            return false;
    }
    return true;
}

void submit_call_start_clock(struct submit_call *call)
{
    if (config_times(KIND_CPU_SUBMIT))
        call->start_ns = system_now();
}

VkResult submit_call_stop_clock(struct submit_call *call, VkResult result)
{
    if (config_times(KIND_CPU_SUBMIT))
        call->end_ns = system_now();
    return result;
}

/* The CPU's work since the last submit travels to the worker with this one. */
static void attach_cpu_work(const struct submit_call *call, const struct queue *queue,
                            struct submission *submission)
{
    struct device *device = queue->family->device;
    if (config_times(KIND_CPU_SUBMIT))
        device_add_cpu_span(device, (struct cpu_span){.kind = KIND_CPU_SUBMIT,
                                                      .start_ns = call->start_ns,
                                                      .end_ns = call->end_ns,
                                                      .family = queue->family->index,
                                                      .queue = queue->index});
    submission->cpu = cpu_log_take(&device->cpu);
    submission->compiled = compile_time_so_far();
}

/* The application's fence is never borrowed: it may be reset or destroyed before we look. */
static VkResult send_fenced(struct submit_call *call, struct rewrite *rewrite,
                            struct submission *submission)
{
    struct device *device = submission->family->device;

    /* A turn lasts until untimed work has ended too. */
    if (submission->turn.number && !submission->fenced && !submission->reason)
        submission->fenced = fenced_cache_take(&rewrite->fenced);
    VkFence ours = submission->fenced ? submission->fenced->fence : VK_NULL_HANDLE;
    if (submission->reason != REASON_BACKLOG)
        submission_copy_names(submission);
    VkResult result = call->send(call, rewrite_adds_buffers(rewrite) ? rewrite : NULL,
                                 call->fence ? call->fence : ours);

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

static void number_batches(struct frame_counter *frames, const struct rewrite *rewrite,
                           struct submission *submission)
{
    uint32_t numbered = 0;
    vector_each (batch, &rewrite->batches) {
        struct position position = frame_counter_add_batch(frames, batch->buffer_count);
        for (uint32_t i = 0; i < batch->buffer_count; i++)
            submission->executions.items[numbered++].position = position;
        if (batch->ends_frame)
            frame_counter_signal(frames, SIGNAL_BOUNDARY);
    }
    if (numbered)
        frame_counter_signal(frames, SIGNAL_SUBMIT);
}

static VkResult submit(struct submit_call *call, struct queue *queue, struct turn turn)
{
    struct device *device = queue->family->device;
    struct submission *submission = submission_create(queue->family, queue->history);
    if (!submission)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    submission->turn = turn;
    submission->reason = worker_refusal(device->worker);
    if (queue->labels.length)
        submission->queue_labels = strndup(queue->labels.path, VALUE_SIZE);

    /* Without its resets the work would be invalid, so the call fails if they cannot be added. */
    VkResult result =
        read_batches(call, &queue->rewrite) && rewrite_build(&queue->rewrite, submission)
            ? send_fenced(call, &queue->rewrite, submission)
            : VK_ERROR_OUT_OF_HOST_MEMORY;
    bool lost = submission->reason == REASON_DEVICE_LOST;
    if (result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST) {
        attach_cpu_work(call, queue, submission);
        number_batches(&device->frames, &queue->rewrite, submission);
        if (turn.number)
            turns_count_label_frames(&queue->frame_label, submission);
        worker_accept(device->worker, submission);
    } else {
        submission_destroy(submission);
    }
    if (lost)
        worker_note_result(device->worker, VK_ERROR_DEVICE_LOST);
    return result;
}

VkResult submit_call_run(struct submit_call *call)
{
    struct queue *queue = queue_of(call->queue);
    if (!queue)
        return call->send(call, NULL, call->fence);
    loaded_files_count_submit();
    struct turn turn = config_takes_turns() ? turns_enter() : (struct turn){0};
    pthread_mutex_lock(&queue->lock);
    VkResult result = submit(call, queue, turn);
    pthread_mutex_unlock(&queue->lock);
    if (turn.number)
        turns_leave();
    return queue_leave(queue->family->device, result);
}
