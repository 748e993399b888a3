/*
 * A run's start-up lasts until it first asks for a turn. Nothing is timed on the GPU before then,
 * so the runs of a loop start side by side, as far as that leaves each the cores that it used
 * alone.
 */
#ifndef UTC_GATHER_START_UP_H
#define UTC_GATHER_START_UP_H

#include "gather/run/run.h"

/* How many of the job's runs may be starting at once. At least 1. */
size_t start_ups_at_once(const struct job *job);
/* Call when a process of the run has first reached its seat. */
void start_up_end(struct run *run, double now);
/* After the last poll of runs that started side by side. If one was refused, or they slowed each
 * other, marks them all to start over, and the workload's runs start one by one from then on. */
void start_ups_check(struct run *runs, size_t count);

#endif
