/* One run, in four stages: start it and watch it (watch.c), judge it (judge.c), write down what
 * ran (describe.c), and give its files their places (run.c). */
#ifndef UTC_GATHER_RUN_H
#define UTC_GATHER_RUN_H

#include "gather/kernel_log.h"
#include "gather/log.h"
#include "gather/process.h"
#include "gather/progress.h"
#include "gather/sensors.h"
#include "gather/spool.h"

/* What all the runs of a gather share. */
struct bench {
    const struct plan *plan;
    const char *layer_share; /* NULL if no workload uses the layer */
    struct kernel_log kernel_log;
    struct sensors sensors;
    struct progress progress;
};

enum ending {
    ENDED_BY_ITSELF,
    ENDED_AT_FRAME_LIMIT,
    ENDED_BY_TIMEOUT,
    ENDED_BY_INTERRUPT, /* the run then counts neither way */
};

struct run {
    struct bench *bench;
    const struct step *step;
    const struct measuring *measuring;
    struct strings environment;
    uint64_t frames_to_keep; /* 0: all */
    char *log_path;
    struct spool spool;

    struct process process;
    enum ending ending;
    struct scan *trace; /* the real workload's, in the spool; NULL if there is none */
    char *gpu_fault;
    struct log log;

    struct record record; /* its succeeded and failure are the result */
    bool cannot_write;    /* the results take no more, so later runs would fail too */
};

void run_perform(struct run *run, struct bench *bench, const struct step *step);
void run_finish(struct run *run);

/* The stages. */
void run_watch(struct run *run, int output);
/* Returns NULL, or the likely cause of failure for the caller to free. */
char *run_judge(const struct run *run);
void run_describe(struct run *run);

#endif
