/*
 * A device's thread, which watches our fences and writes what has finished. It never touches a
 * queue, and the application waits for it only in vkDestroyDevice and at exit.
 */
#ifndef UTC_LAYER_WORKER_H
#define UTC_LAYER_WORKER_H

#include <semaphore.h>

#include "layer/submit/transcript.h"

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

    /* The thread's own. */
    struct submission_list pending, abandoned;
    uint64_t retired;
    struct transcript transcript;

    struct worker *next_live; /* see process.h */
};

void worker_init(struct worker *worker, struct device *device);
/* Writes what is left, waiting a limited time for the GPU. */
void worker_finish(struct worker *worker);
/* The same, but frees nothing and gives up on a stuck thread. A later submit starts a new one. */
void worker_stop_at_exit(struct worker *worker);

/* Why a new submission should not ask for results, if it should not. */
enum reason worker_refusal(struct worker *worker);
/* Takes ownership. Call it only after the driver's submit has returned. */
void worker_accept(struct worker *worker, struct submission *submission);
void worker_lose_device(struct worker *worker);

#endif
