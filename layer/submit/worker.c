#include "layer/submit/worker.h"

#include <signal.h>

#include "layer/loader/device.h"
#include "layer/submit/process.h"
#include "layer/submit/queue.h"
#include "layer/system.h"
#include "layer/write/tracefile.h"

/* Polling spares each submit the system call that would wake a thread. */
#define POLL_INTERVAL MILLISECONDS(4)
#define STOPPING_POLL_INTERVAL (MILLISECONDS(1) / 4)
/* Rows keep the order of the submits unless one queue holds the others up for this long. */
#define OVERTAKE_AFTER MILLISECONDS(250)
#define GPU_WAIT_AT_DESTROY MILLISECONDS(5000)
#define GPU_WAIT_AT_EXIT MILLISECONDS(500)
#define THREAD_WAIT_AT_EXIT MILLISECONDS(10000)

/* A mark weighs 1, so this allows 4096 small submissions or four million marks. */
enum { SUBMISSION_WEIGHT = 1 << 10, MOST_WEIGHT = 1 << 22 };

static void list_append(struct submission_list *list, struct submission_list more)
{
    if (!more.first)
        return;
    *(list->last ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
}

static void list_add(struct submission_list *list, struct submission *submission)
{
    submission->next = NULL;
    list_append(list, (struct submission_list){submission, submission});
}

/* One that is given up on still yields the results that the GPU has marked as available. */
static bool is_done(struct worker *worker, struct submission *submission, uint64_t now)
{
    const struct device *device = worker->device;
    if (!submission->kit || submission->abandoned)
        return true;
    VkResult status = device->vk.GetFenceStatus(device->handle, submission->kit->fence);
    if (status == VK_ERROR_DEVICE_LOST)
        worker->lost = true;

    if (worker->lost)
        submission->reason = REASON_DEVICE_LOST;
    else if (status != VK_SUCCESS && worker->stopping && now > worker->deadline)
        submission->reason = REASON_UNFINISHED;
    submission->abandoned = submission->reason && status != VK_SUCCESS;
    return status == VK_SUCCESS || submission->abandoned;
}

static void retire(struct worker *worker, struct submission *submission)
{
    transcript_add(&worker->transcript, submission);
    worker->weight -= submission->weight;
    if (!worker->stopping)
        process_renew_exit_handler(++worker->retired);
    if (submission->abandoned)
        list_add(&worker->abandoned, submission);
    else
        submission_destroy(submission);
}

static void retire_finished(struct worker *worker)
{
    struct submission *next = worker->pending.first;
    uint64_t now = system_now();
    worker->pending = (struct submission_list){0};
    for (uint32_t i = 0; i < worker->device->queue_count; i++)
        worker->device->queues[i].stalled = false;

    for (struct submission *submission; (submission = next);) {
        next = submission->next;
        if (!submission->done_at && !submission->queue->stalled && is_done(worker, submission, now))
            submission->done_at = now;
        submission->queue->stalled |= !submission->done_at;
        if (submission->done_at &&
            (!worker->pending.first || now - submission->done_at > OVERTAKE_AFTER))
            retire(worker, submission);
        else
            list_add(&worker->pending, submission);
    }
}

/* Returns whether there is nothing to watch, in which case the next submit will wake us. */
static bool take_incoming(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    list_append(&worker->pending, worker->incoming);
    worker->incoming = (struct submission_list){0};
    bool idle = worker->asleep = !worker->pending.first;
    pthread_mutex_unlock(&worker->lock);
    return idle;
}

static void *run(void *argument)
{
    struct worker *worker = argument;
    struct transcript *transcript = &worker->transcript;
    for (bool last = false; !last;) {
        bool stopping = worker->stopping, lost = worker->lost, idle = take_incoming(worker);
        retire_finished(worker);
        last = stopping && !worker->pending.first;
        if ((lost || (last && worker->lost)) && !worker->pending.first)
            transcript_lose_device(transcript);
        for (uint32_t i = 0; last && i < worker->device->queue_count; i++)
            transcript_end_queue(transcript, &worker->device->queues[i]);
        row_writer_flush(&transcript->draft.writer);

        if (idle && !last)
            sem_wait(&worker->wake);
        else if (!last)
            system_sleep(stopping ? STOPPING_POLL_INTERVAL : POLL_INTERVAL);
    }
    return NULL;
}

/* If no thread can be had, the submissions wait, and the next one tries again. */
static void start_thread(struct worker *worker)
{
    sigset_t all, before;
    sigfillset(&all);
    if (worker->running || pthread_mutex_trylock(&worker->control))
        return;
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (!worker->running && !pthread_create(&worker->thread, NULL, run, worker)) {
        pthread_setname_np(worker->thread, "utc-trace");
        worker->running = true;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_mutex_unlock(&worker->control);
}

static void ask_to_stop(struct worker *worker, uint64_t gpu_wait)
{
    if (!worker->stopping)
        worker->deadline = system_now() + gpu_wait;
    worker->stopping = true;
    sem_post(&worker->wake);
}

void worker_stop_at_exit(struct worker *worker)
{
    struct timespec limit = system_deadline(THREAD_WAIT_AT_EXIT);
    if (pthread_mutex_timedlock(&worker->control, &limit))
        return;
    if (worker->running) {
        ask_to_stop(worker, GPU_WAIT_AT_EXIT);
        if (!pthread_timedjoin_np(worker->thread, NULL, &limit))
            worker->running = worker->stopping = false;
    }
    pthread_mutex_unlock(&worker->control);
}

static void write_rows(void *worker, const char *text, size_t length)
{
    tracefile_write(text, length, &((struct worker *)worker)->stopping);
}

void worker_init(struct worker *worker, struct device *device)
{
    struct draft *draft = &worker->transcript.draft;
    worker->device = device;
    sem_init(&worker->wake, 0, 0);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_mutex_init(&worker->control, NULL);
    draft->identity = &device->identity;
    draft->writer.sink = write_rows;
    draft->writer.data = worker;
    process_add_worker(worker);
}

void worker_finish(struct worker *worker)
{
    process_remove_worker(worker);
    ask_to_stop(worker, GPU_WAIT_AT_DESTROY);
    if (worker->running)
        pthread_join(worker->thread, NULL);
    if (worker->incoming.first)
        run(worker);

    for (struct submission *submission; (submission = worker->abandoned.first);) {
        worker->abandoned.first = submission->next;
        submission_destroy(submission);
    }
    transcript_finish(&worker->transcript);
    pthread_mutex_destroy(&worker->control);
    pthread_mutex_destroy(&worker->lock);
    sem_destroy(&worker->wake);
}

enum reason worker_refusal(struct worker *worker)
{
    return worker->lost                   ? REASON_DEVICE_LOST
           : worker->weight > MOST_WEIGHT ? REASON_BACKLOG
                                          : REASON_NONE;
}

void worker_lose_device(struct worker *worker)
{
    if (!atomic_exchange(&worker->lost, true))
        sem_post(&worker->wake);
}

/* The lock is held. Returns false if the submission's spans went into the one before it. */
static bool enqueue(struct worker *worker, struct submission *submission)
{
    struct submission *last = worker->incoming.last;
    if (last && last->reason == REASON_BACKLOG && !last->executions.count &&
        submission->reason == REASON_BACKLOG && !submission->executions.count) {
        vector_each (tally, &submission->tallies)
            submission_add_tally(last, tally);
        return false;
    }
    worker->weight += submission->weight;
    list_add(&worker->incoming, submission);
    return true;
}

void worker_accept(struct worker *worker, struct submission *submission)
{
    uint64_t marks = 0;
    vector_each (execution, &submission->executions)
        marks += execution->recording->marks.count;
    bool has_spans = submission_has_spans(submission);
    if (submission->reason == REASON_BACKLOG)
        submission_reduce_to_tallies(submission);
    else
        submission->weight = SUBMISSION_WEIGHT + marks;
    bool wanted = has_spans || submission->kit || (marks && submission->executions.count);

    pthread_mutex_lock(&worker->lock);
    if (has_spans && !worker->has_context) {
        worker->transcript.draft.writer.context = process_next_context();
        worker->has_context = true;
    }
    bool queued = wanted && enqueue(worker, submission), wake = queued && worker->asleep;
    worker->asleep &= !wake;
    uint64_t accepted = worker->accepted += queued;
    pthread_mutex_unlock(&worker->lock);

    if (queued)
        process_renew_exit_handler(accepted);
    if (wake)
        sem_post(&worker->wake);
    if (queued)
        start_thread(worker);
    else
        submission_destroy(submission);
}
