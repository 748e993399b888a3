/* Reads and measures every workload, on all cores. The thread that reads a workload's last trace
 * goes on to measure it and frees its traces, so only a few workloads are in memory at a time. */
#ifndef UTC_LOAD_H
#define UTC_LOAD_H

#include "compare/analysis/analysis.h"

/* What the traces hold, whether or not it was selected. The caller finishes the events. */
struct load {
    struct strings events; /* every start row's name */
    bool found_spans;
};

/* The result has its aliases. It gains a workload for each name in every comparison, and the
 * warnings about files. */
void load_init(struct load *load, struct result *result, const struct catalog *catalog,
               const struct strings *names, const struct analysis_options *options);

#endif
