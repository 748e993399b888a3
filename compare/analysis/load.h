/* Reads and measures every workload, on all cores. The thread that reads a workload's last trace
 * goes on to measure it and frees its traces, so only a few workloads are in memory at a time. */
#ifndef UTC_LOAD_H
#define UTC_LOAD_H

#include "compare/analysis/analysis.h"
#include "compare/analysis/catalog.h"
#include "compare/analysis/result.h"

struct load {
    struct strings file_warnings;
    struct strings events; /* every start row's name */
    bool found_spans;
};

/* The result has its aliases, and gains a workload for each name in every comparison. */
void load_init(struct load *load, struct result *result, const struct catalog *catalog,
               const struct strings *names, const struct analysis_options *options);
void load_finish(struct load *load);

#endif
