/*
 * Finds out whether the timestamps around passes disturb a workload. While they may, each loop also
 * has "bare" runs that time whole batches alone, and those give the workload's GPU time. Where they
 * disturb it much, one loop has "groups" runs, which show the passes that overlap.
 */
#ifndef UTC_GATHER_STAMPS_H
#define UTC_GATHER_STAMPS_H

#include "gather/plan/plan.h"

/* Call it whenever a run of the job has written the layer's batch rows. */
void stamps_begin(struct job *job);
/* Call it after each timed loop, before the results are compared. */
void stamps_after_loop(struct job *job, uint32_t loop);

#endif
