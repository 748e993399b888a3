/* The report of the summary command. */
#ifndef UTC_SUMMARY_H
#define UTC_SUMMARY_H

#include "compare/analysis/profile.h"
#include "compare/report/table/table.h"

struct summary {
    const char *alias;              /* NULL for a file */
    ARRAY(struct profile) profiles; /* one for each workload */
    const struct strings *warnings;
};

void summary_report(const struct summary *summary, const struct report_options *options);

/* ---- summary_tables.c: each fills a table that borrows from the summary. ---- */

void summary_workloads(struct table *table, const struct summary *summary);
void summary_frames(struct table *table, const struct summary *summary);
/* A row for each workload, kind and value of the keys. */
void summary_passes(struct table *table, const struct summary *summary, const char *keys);

#endif
