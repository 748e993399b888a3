/* One workload in one folder: its table, with each pass's samples reduced to a night. */
#ifndef UTC_READING_H
#define UTC_READING_H

#include "compare/analysis/analysis.h"
#include "compare/analysis/catalog.h"
#include "compare/history/changes.h"

struct reading {
    struct matching table; /* side A is the alias that is followed; empty if it has no samples */
    struct night gpu_time;
    struct night *passes; /* beside the table's */
    double *per_frame;    /* their executions */
    struct record record;
    struct strings warnings;
};

/* The catalogs' aliases are the folders. fixed is that of the fixed build, or NULL. Safe on several
 * threads. */
void reading_init(struct reading *reading, const struct catalog *catalog,
                  const struct catalog *fixed, const char *workload, const char *folder,
                  const struct analysis_options *options);
/* The record is left for the caller. Accepts a zeroed reading. */
void reading_finish(struct reading *reading);

#endif
