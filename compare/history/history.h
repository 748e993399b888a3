/* Each workload and pass over many results folders, with the lasting changes among them. */
#ifndef UTC_HISTORY_H
#define UTC_HISTORY_H

#include "compare/analysis/analysis.h"
#include "compare/history/changes.h"

/* A pass, or a workload's GPU time, with a night for each folder. */
struct timeline {
    /* As the first folder that has it saw it, on side A and without samples. That of GPU time has
     * only its workload. */
    struct event event;
    double per_frame;     /* its executions there */
    struct series series; /* of one execution */
};

struct workload_history {
    const char *name;
    ARRAY(struct timeline) timelines; /* GPU time first */
    struct record *records;           /* for each folder */
};

struct lasting_change {
    const struct timeline *timeline;
    const struct step *step;
};

struct history {
    struct strings folders;
    ARRAY(struct workload_history) workloads; /* by name */
    ARRAY(struct lasting_change) changes;     /* by folder, then GPU time, then the largest */
    const char *alias,
        *fixed_alias; /* set where one is measured against the other, a fixed build */
    struct criteria criteria;
    struct strings warnings;
};

/* Reads the options' operands, in their order. Returns NULL, or why there is nothing to report.
 * The history has its warnings and must be finished either way. */
const char *history_init(struct history *history, const struct analysis_options *options);
void history_finish(struct history *history);

#endif
