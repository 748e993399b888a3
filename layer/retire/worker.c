#include "layer/retire/worker.h"

#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>

#include "layer/base/system.h"
#include "layer/device/compile_time.h"
#include "layer/retire/outstanding.h"
#include "layer/write/tracefile.h"

/* Polling spares each submit the system call that would wake a thread. */
#define POLL_INTERVAL MILLISECONDS(4)
#define STOPPING_POLL_INTERVAL (MILLISECONDS(1) / 4)
/* Rows keep the order of the submits unless one queue holds the others up for this long. */
#define OVERTAKE_AFTER MILLISECONDS(250)
/* How long the application may be kept waiting at the end. docs/layer.md promises these limits. */
#define GPU_WAIT_AT_DESTROY MILLISECONDS(5000)
#define GPU_WAIT_AT_EXIT MILLISECONDS(500)
#define LOCK_WAIT_AT_EXIT MILLISECONDS(1000)
#define THREAD_WAIT_AT_EXIT MILLISECONDS(10000)

/* A mark weighs 1, so this allows 4096 small submissions or four million marks. */
enum { SUBMISSION_WEIGHT = 1 << 10, MOST_WEIGHT = 1 << 22 };

struct submission_list {
    struct submission *first, *last;
};

struct worker {
    struct device *device;
    atomic_bool lost, stopping;
    _Alignas(8) _Atomic uint64_t weight; /* of all submissions not yet written */
    uint64_t deadline;                   /* set before stopping is */
    sem_t wake;

    pthread_mutex_t lock; /* for this group; never held while waiting or calling the driver */
    struct submission_list incoming;
    uint64_t accepted;
    bool asleep, has_context;

    pthread_mutex_t control; /* for starting and stopping the thread */
    atomic_bool running;
    pthread_t thread;

    struct worker *next_live; /* under the process's lock */

    /* The thread's own. */
    struct submission_list waiting, abandoned;
    uint64_t retired;
    struct span_builder builder;
    struct queue_history histories[];
};

/* What the workers of a process share. */
static struct process {
    pthread_mutex_t lock;
    struct worker *workers;
    atomic_uint contexts; /* ctx= numbers go to devices in the order of their first spans */
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void at_exit(void);

/*
 * Call after the count-th use of the layers below. They build static objects on first use, and exit
 * destroys the newest first, so our handler must be registered again to run before that. A handler
 * cannot be withdrawn, so this happens only when the count has doubled.
 */
static void renew_exit_handler(uint64_t count)
{
    if (!(count & (count - 1)))
        atexit(at_exit);
}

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

/* A submission is done too when we give up on it. The results that did arrive still count. */
static bool is_done(struct worker *worker, struct submission *submission, uint64_t now)
{
    const struct device *device = worker->device;
    if (!submission->fenced || submission->abandoned)
        return true;
    VkResult status = device->vk.GetFenceStatus(device->handle, submission->fenced->fence);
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
    span_builder_add(&worker->builder, submission);
    worker->weight -= submission->weight;
    if (!worker->stopping)
        renew_exit_handler(++worker->retired);
    if (submission->abandoned)
        list_add(&worker->abandoned, submission);
    else
        submission_destroy(submission);
}

/* Returns how many. */
static uint32_t retire_finished(struct worker *worker)
{
    uint32_t count = 0;
    struct submission *next = worker->waiting.first;
    uint64_t now = system_now();
    worker->waiting = (struct submission_list){0};
    for (uint32_t i = 0; i < worker->device->queue_count; i++)
        worker->histories[i].stalled = false;

    for (struct submission *submission; (submission = next);) {
        next = submission->next;
        if (!submission->done_at && !submission->history->stalled &&
            is_done(worker, submission, now))
            submission->done_at = now;
        submission->history->stalled |= !submission->done_at;
        if (submission->done_at &&
            (!worker->waiting.first || now - submission->done_at > OVERTAKE_AFTER)) {
            retire(worker, submission);
            count++;
        } else {
            list_add(&worker->waiting, submission);
        }
    }
    return count;
}

/* Returns whether there is nothing to watch, in which case the next submit will wake us. */
static bool take_incoming(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    list_append(&worker->waiting, worker->incoming);
    worker->incoming = (struct submission_list){0};
    bool idle = worker->asleep = !worker->waiting.first;
    pthread_mutex_unlock(&worker->lock);
    return idle;
}

/* The lock is held. */
static void take_context(struct worker *worker)
{
    if (!worker->has_context)
        worker->builder.pending.writer.context = process.contexts++;
    worker->has_context = true;
}

/* Writes what no later submission will carry. */
static void write_last_rows(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    if (worker->device->cpu.has_spans)
        take_context(worker);
    pthread_mutex_unlock(&worker->lock);
    for (uint32_t i = 0; i < worker->device->queue_count; i++)
        span_builder_end_queue(&worker->builder, &worker->histories[i]);
    span_builder_end_cpu(&worker->builder);
}

/* The next turn cannot begin before this one's work is seen to end, so there the fence wakes us. */
static void pause_between_polls(struct worker *worker, bool stopping)
{
    const struct device *device = worker->device;
    const struct submission *oldest = worker->waiting.first;
    uint64_t interval = stopping ? STOPPING_POLL_INTERVAL : POLL_INTERVAL;
    if (!config_takes_turns() ||
        (oldest &&
         device->vk.WaitForFences(device->handle, 1, &oldest->fenced->fence, true, interval) < 0))
        system_sleep(interval);
}

static void *run(void *argument)
{
    struct worker *worker = argument;
    struct span_builder *builder = &worker->builder;
    for (bool last = false; !last;) {
        bool stopping = worker->stopping, lost = worker->lost, idle = take_incoming(worker);
        uint32_t retired = retire_finished(worker);
        last = stopping && !worker->waiting.first;
        if ((lost || (last && worker->lost)) && !worker->waiting.first)
            span_builder_lose_device(builder);
        if (last)
            write_last_rows(worker);
        csv_writer_flush(&builder->pending.writer);
        outstanding_remove(retired);

        if (idle && !last)
            sem_wait(&worker->wake);
        else if (!last)
            pause_between_polls(worker, stopping);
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

/* Frees nothing, and gives up on a stuck thread. A later submit starts a new one. */
static void stop_at_exit(struct worker *worker)
{
    if (worker->device->cpu.has_spans)
        start_thread(worker);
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

/* Every wait has a limit, since exit may be called by a signal handler that interrupted us. */
static void at_exit(void)
{
    struct timespec limit = system_deadline(LOCK_WAIT_AT_EXIT);
    if (pthread_mutex_timedlock(&process.lock, &limit))
        return;
    for (struct worker *worker = process.workers; worker; worker = worker->next_live)
        stop_at_exit(worker);
    pthread_mutex_unlock(&process.lock);
}

/* The child has none of our threads. If it makes a device of its own, it starts afresh. */
static void in_child(void)
{
    process = (struct process){.lock = PTHREAD_MUTEX_INITIALIZER};
    compile_time_reset();
    tracefile_disown();
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, in_child);
}

static void process_add_worker(struct worker *worker)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&process.lock);
    worker->next_live = process.workers;
    process.workers = worker;
    pthread_mutex_unlock(&process.lock);
}

static void process_remove_worker(struct worker *worker)
{
    pthread_mutex_lock(&process.lock);
    struct worker **link = &process.workers;
    while (*link && *link != worker)
        link = &(*link)->next_live;
    if (*link)
        *link = worker->next_live;
    pthread_mutex_unlock(&process.lock);
}

static void write_rows(void *worker, const char *text, size_t length)
{
    tracefile_write(text, length, &((struct worker *)worker)->stopping);
}

struct worker *worker_create(struct device *device, uint32_t queue_count)
{
    struct worker *worker = calloc(1, sizeof *worker + queue_count * sizeof *worker->histories);
    if (!worker)
        return NULL;
    struct pending_spans *pending = &worker->builder.pending;
    worker->device = worker->builder.device = device;
    sem_init(&worker->wake, 0, 0);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_mutex_init(&worker->control, NULL);
    pending->info = &device->info;
    pending->writer.sink = write_rows;
    pending->writer.data = worker;
    process_add_worker(worker);
    /* These kinds have rows to write even if nothing is ever submitted. */
    if (layer_config.kinds & CPU_KINDS)
        atexit(at_exit);
    return worker;
}

void worker_destroy(struct worker *worker)
{
    if (!worker)
        return;
    process_remove_worker(worker);
    if (worker->device->cpu.has_spans)
        start_thread(worker);
    ask_to_stop(worker, GPU_WAIT_AT_DESTROY);
    if (worker->running)
        pthread_join(worker->thread, NULL);
    /* No thread could be had. */
    if (worker->incoming.first || worker->device->cpu.has_spans)
        run(worker);

    for (struct submission *submission; (submission = worker->abandoned.first);) {
        worker->abandoned.first = submission->next;
        submission_destroy(submission);
    }
    span_builder_finish(&worker->builder);
    pthread_mutex_destroy(&worker->control);
    pthread_mutex_destroy(&worker->lock);
    sem_destroy(&worker->wake);
    free(worker);
}

struct queue_history *worker_history(struct worker *worker, uint32_t number)
{
    return &worker->histories[number];
}

enum reason worker_refusal(struct worker *worker)
{
    return worker->lost                   ? REASON_DEVICE_LOST
           : worker->weight > MOST_WEIGHT ? REASON_BACKLOG
                                          : REASON_NONE;
}

bool worker_is_idle(struct worker *worker)
{
    return !worker->weight;
}

VkResult worker_note_result(struct worker *worker, VkResult result)
{
    if (result == VK_ERROR_DEVICE_LOST && !atomic_exchange(&worker->lost, true))
        sem_post(&worker->wake);
    return result;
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
    outstanding_add();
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
        submission->weight = SUBMISSION_WEIGHT + marks + submission->cpu.kept.count +
                             submission->names.count / sizeof(struct mark);
    bool wanted = has_spans || submission->fenced || submission->cpu.swapchain.known ||
                  (marks && submission->executions.count);

    pthread_mutex_lock(&worker->lock);
    if (has_spans)
        take_context(worker);
    bool queued = wanted && enqueue(worker, submission), wake = queued && worker->asleep;
    worker->asleep &= !wake;
    uint64_t accepted = worker->accepted += queued;
    pthread_mutex_unlock(&worker->lock);

    if (queued)
        renew_exit_handler(accepted);
    if (wake)
        sem_post(&worker->wake);
    if (queued)
        start_thread(worker);
    else
        submission_destroy(submission);
}
