/*
 * What the process has spent on creating pipelines and shaders, on all devices and threads. A
 * submit notes the totals, and the worker writes what they have gained beside that submit's spans.
 */
#ifndef UTC_LAYER_COMPILE_TIME_H
#define UTC_LAYER_COMPILE_TIME_H

#include "layer/write/span.h"

/* None of these takes a lock. */
void compile_time_add(struct compile_totals more);
struct compile_totals compile_time_so_far(void);
/* The part of these totals that no earlier call has returned. */
struct compile_totals compile_time_claim(struct compile_totals totals);
/* For the child of a fork, whose parent reports all that came before. */
void compile_time_reset(void);

#endif
