#include "layer/submit/process.h"

#include <stdlib.h>

#include "layer/system.h"
#include "layer/write/tracefile.h"

static struct process {
    pthread_mutex_t lock;
    struct worker *workers;
    atomic_uint contexts;
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Every wait has a limit, since exit may be called by a signal handler that interrupted us. */
static void at_exit(void)
{
    struct timespec limit = system_deadline(MILLISECONDS(1000));
    if (pthread_mutex_timedlock(&process.lock, &limit))
        return;
    for (struct worker *worker = process.workers; worker; worker = worker->next_live)
        worker_stop_at_exit(worker);
    pthread_mutex_unlock(&process.lock);
}

/* The child has none of our threads. If it makes a device of its own, it starts afresh. */
static void in_child(void)
{
    process = (struct process){.lock = PTHREAD_MUTEX_INITIALIZER};
    tracefile_disown();
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, in_child);
}

void process_add_worker(struct worker *worker)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&process.lock);
    worker->next_live = process.workers;
    process.workers = worker;
    pthread_mutex_unlock(&process.lock);
}

/* Exit handlers cannot be withdrawn, so the repeats thin out as the count doubles. */
void process_renew_exit_handler(uint64_t count)
{
    if (!(count & (count - 1)))
        atexit(at_exit);
}

void process_remove_worker(struct worker *worker)
{
    pthread_mutex_lock(&process.lock);
    struct worker **link = &process.workers;
    while (*link && *link != worker)
        link = &(*link)->next_live;
    if (*link)
        *link = worker->next_live;
    pthread_mutex_unlock(&process.lock);
}

uint32_t process_next_context(void)
{
    return process.contexts++;
}
