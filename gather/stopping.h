/* --until-decided and --budget: asks utc-compare at each planned look, and tells the schedule which
 * workloads need no more loops. It does nothing for workloads that have no such flag. */
#ifndef UTC_GATHER_STOPPING_H
#define UTC_GATHER_STOPPING_H

#include "gather/comparison.h"
#include "gather/progress.h"

struct stopping {
    const struct plan *plan;
    struct schedule *schedule;
    struct progress *progress;
    char *compare; /* the program; NULL if no workload runs until it is decided */
    double started;
    struct course {
        struct standing standing;
        enum { GOES_ON, DECIDED, OUT_OF_LOOPS, OUT_OF_TIME } state;
        uint64_t loops_to_look;
        bool at_look; /* no loop has run since the last one */
        uint64_t loops;
        double seconds; /* that those loops took, in this gather */
    } * courses;        /* one for each job */
};

/* Looks at the runs that a resumed gather already has. */
void stopping_init(struct stopping *stopping, struct schedule *schedule, struct progress *progress);
/* Call after each loop that the schedule handed out, warm-ups too. */
void stopping_after_loop(struct stopping *stopping, const struct step *step, double seconds);
/* NULL if there is none yet. It lasts until the next loop has ended. */
const char *stopping_estimate(const struct stopping *stopping, const struct job *job);
/* Whether the budget ran out before the workload could be judged at all. */
bool stopping_left_unjudged(const struct stopping *stopping, const struct job *job);
/* Whether more time would let some workload go on. */
bool stopping_ran_out_of_time(const struct stopping *stopping);
void stopping_print_undecided(const struct stopping *stopping);
void stopping_finish(struct stopping *stopping);

#endif
