/*
 * A run's start-up lasts until it first asks for a turn. Nothing is timed on the GPU before then,
 * so a run and its variants start side by side, if that leaves each the cores that it used alone.
 * Different aliases never do, since a launcher may put each one's files in the same place.
 */
#ifndef UTC_GATHER_START_UP_H
#define UTC_GATHER_START_UP_H

#include "gather/run/run.h"

/* How many of these steps, from the first on, start at once. At least 1. */
size_t start_ups_at_once(const struct step *steps, size_t count);
/* Call when a process of the run has first reached its seat. */
void start_up_end(struct run *run, double now);
/* After the last poll of a loop in which runs started side by side. If one failed to start, or they
 * slowed each other, they start one by one from then on. They are marked to start over, unless
 * that could hide a fault of the workload's own. */
void start_ups_check(struct run *runs, size_t count);

#endif
