/* Hands out a plan's runs, one loop at a time. Each loop is chosen only when it is asked for, so it
 * can depend on how the earlier ones went. */
#ifndef UTC_GATHER_SCHEDULE_H
#define UTC_GATHER_SCHEDULE_H

#include "gather/plan/plan.h"

/* A workload's runs are made in this order. Only timed runs are results. */
enum purpose { PURPOSE_WARM_UP, PURPOSE_TIMED, PURPOSE_INSPECTING, PURPOSES };

/* One run to make. */
struct step {
    struct job *job;
    struct series *series;
    enum purpose purpose;
    uint32_t loop;          /* counts from 0 for each purpose */
    size_t number;          /* its place among all the planned runs, from 0 */
    bool in_turns;          /* with the other steps of its loop */
    bool is_trial;          /* of a kept build: it leaves nothing in the results */
    struct variant variant; /* zeroed for an ordinary run, whose number its variants share */
};

struct steps {
    struct step *items;
    size_t len, capacity;
};

struct schedule {
    const struct plan *plan;
    /* For each job, the loop that it has come to. The purpose is PURPOSES after its last. */
    struct cursor {
        enum purpose purpose;
        uint32_t loop;
    } * cursors;
    size_t job;     /* the present one */
    size_t number;  /* of the next run */
    size_t total;   /* the runs that are planned */
    size_t job_end; /* the number of the next run, plus the runs that the present job has left */
    /* Timed runs that were left out: of aliases that kept failing, and of those then left alone. */
    size_t skipped, skipped_alone;
};

/* Plans the runs that are not finished. */
void schedule_init(struct schedule *schedule, const struct plan *plan);
void schedule_finish(struct schedule *schedule);
/* Replaces steps with the runs of the next loop, in their order. They belong to one workload and to
 * different aliases or variants, so they may be alive at once. Returns false when nothing is left.
 */
bool schedule_next(struct schedule *schedule, struct steps *steps);
/* Once nothing is left: counts one more inspecting run, and returns it. */
struct step schedule_add_inspection(struct schedule *schedule, struct job *job,
                                    struct series *series, uint32_t run);
/* Every other workload comes before the present one's next loop. */
void schedule_defer(struct schedule *schedule);
/* Leaves out the warm-ups and timed runs that the job has left. */
void schedule_close(struct schedule *schedule, const struct job *job);
/* Its timed loops that have runs still to be handed out. */
uint64_t schedule_loops_left(const struct schedule *schedule, const struct job *job);

/* Fills order with a permutation of 0 to aliases - 1. In each block of as many loops as there are
 * aliases, every alias takes every place once. The same inputs give the same order on any machine,
 * whatever other workloads there are and however many loops follow. */
void schedule_order(uint64_t seed, const char *workload, uint32_t loop, size_t aliases,
                    size_t *order);

/* Such as "city.rdc, alias new, loop 3". The caller frees it. */
NEVER_NULL char *step_describe(const struct step *step);
/* For file names, such as "warmup0". The caller frees it. */
NEVER_NULL char *step_file_stem(const struct step *step);

#endif
