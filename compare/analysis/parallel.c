#include "compare/analysis/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "common/array.h"

struct loop {
    size_t count;
    atomic_size_t next;
    void (*work)(void *context, size_t number);
    void *context;
};

static void *take_turns(void *argument)
{
    struct loop *loop = argument;
    for (size_t number; (number = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->work(loop->context, number);
    return NULL;
}

void parallel_for(size_t count, void (*work)(void *context, size_t number), void *context)
{
    /* Reading is bound by memory well before this, and each thread holds a trace. */
    enum { MOST_THREADS = 16 };
    cpu_set_t allowed;
    size_t cores =
        sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;

    struct loop loop = {.count = count, .work = work, .context = context};
    pthread_t helpers[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < cores && started + 1 < count && started + 1 < MOST_THREADS &&
           pthread_create(&helpers[started], NULL, take_turns, &loop) == 0)
        started++;
    take_turns(&loop);
    while (started)
        pthread_join(helpers[--started], NULL);
}
