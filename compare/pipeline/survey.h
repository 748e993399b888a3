/* Reads and measures every workload, on all cores. The thread that reads a workload's last trace
 * goes on to measure it and frees its traces, so only a few workloads are in memory at a time. */
#ifndef UTC_SURVEY_H
#define UTC_SURVEY_H

#include "compare/catalog.h"
#include "compare/pipeline/remarks.h"
#include "compare/result.h"
#include "compare/settings.h"

struct survey {
    struct remarks remarks;
    struct strings file_warnings;
    struct strings events; /* every start row's name */
    bool found_spans;
};

/* The result has its aliases, and gains a workload for each name in every comparison. */
void survey_init(struct survey *survey, struct result *result, const struct catalog *catalog,
                 const struct strings *names, const struct settings *settings);
void survey_finish(struct survey *survey);

#endif
