#ifndef UTC_GATHER_RESUME_H
#define UTC_GATHER_RESUME_H

#include "gather/plan/plan.h"

/* Marks the plan's finished runs, and joins its series to the gathers that those belong to. Exits
 * if the runs still to do would be measured differently. Returns how many are finished. */
size_t resume_plan(struct plan *plan);

/* Both return NULL if that is as it was for an earlier run. Otherwise they return the end of the
 * sentence "it ran ...", for the caller to free. */
char *resume_find_driver_change(const struct series *series, const struct record *then);
char *resume_find_input_change(const struct series *series, const struct record *then);

#endif
