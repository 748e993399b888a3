/* The kept baseline. People rebuild in place, so a gather keeps a copy of its baseline's build, and
 * a later gather of other aliases runs that copy beside them. run/trial.c checks it first. */
#ifndef UTC_GATHER_KEPT_H
#define UTC_GATHER_KEPT_H

#include "gather/plan/plan.h"

/* Copies what a finished run of the baseline depended on into the cache. Returns NULL, or why it
 * could not, for the caller to free. */
char *kept_save(const struct series *series, const struct record *run);

/* Where the job's baseline is of an earlier gather, puts a series that reruns it before the others.
 * If that cannot be, sets the job's not_kept. Call it before the method is settled. */
void kept_add_series(struct plan *plan, struct job *job);
/* For --inspect alone: makes a series run its kept build, if there is one. */
void kept_use_if_there(struct plan *plan, struct series *series, const struct record *timed);
/* The job's series that reruns the baseline, or NULL. */
struct series *kept_series(const struct job *job);
/* Takes that series out of the job, and the reason as its not_kept. */
void kept_drop_series(struct plan *plan, struct job *job, char *reason);

/* Once the job goes without a rerun: says why. If the baseline's runs are those of an earlier
 * rerun, which took turns and may be few, they make way for its first ones. */
void kept_fall_back(const struct plan *plan, const struct job *job);
/* The baseline's inspection is of the same build as its new runs, and now counts as theirs. */
void kept_adopt_inspection(const struct series *series);

#endif
