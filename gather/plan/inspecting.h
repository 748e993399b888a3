/* Which inspecting runs a gather makes, and with which frames and limit. */
#ifndef UTC_GATHER_INSPECTING_H
#define UTC_GATHER_INSPECTING_H

#include "gather/plan/plan.h"

/* For --inspect alone: adds a job that has no timed runs to make, with a series for each alias that
 * has finished some of this workload. */
void inspecting_add_job(struct plan *plan, struct workload *workload);

/*
 * Finds the inspections that still hold, also where none is asked for, since those are kept.
 * Refuses an alias whose driver or program is no longer the one that was timed. Call it once the
 * series have joined their gathers. Exits if --inspect is alone and can only refuse.
 */
void inspecting_plan(struct plan *plan);

#endif
