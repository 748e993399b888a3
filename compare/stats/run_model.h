/* One way to look at a workload's runs: what each event's change is, given one summary of a run. */
#ifndef UTC_RUN_MODEL_H
#define UTC_RUN_MODEL_H

#include "compare/stats/shared_noise.h"

struct run_model {
    struct contrast *plain;    /* for each event */
    struct contrast *relative; /* the same with the shared noise removed, if that is known */
    struct shared_noise shared;
    double noise;   /* the mean log variance of the sharper of the two */
    double freedom; /* behind that */
};

/* Uses up the table's cells. */
void run_model_init(struct run_model *model, struct log_table *table);
void run_model_finish(struct run_model *model);

/* Separate gathers drift apart by about the noise of a single run, however many runs they have.
 * A change to every event is believed only beyond this many times that noise. */
#define DRIFT_LIMIT 3.0

/* The estimate, allowing for drift of this standard deviation. */
struct estimate estimate_with_drift(struct estimate estimate, double drift);

#endif
