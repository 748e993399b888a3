#ifndef UTC_GATHER_RESUME_H
#define UTC_GATHER_RESUME_H

#include "gather/plan/plan.h"

/* Marks the plan's finished runs, and joins its series to the gathers that those belong to. Exits
 * if the runs still to do would be measured differently. Returns how many are finished. */
size_t resume_plan(struct plan *plan);

#endif
