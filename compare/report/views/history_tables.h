/* The tables and the words of a history. Each table borrows from it. */
#ifndef UTC_HISTORY_TABLES_H
#define UTC_HISTORY_TABLES_H

#include "compare/history/history.h"
#include "compare/report/table/table.h"

struct history_row {
    struct table_row row;
    const struct history *history;
    const struct workload_history *workload;
    const struct pass_history *pass; /* NULL for GPU time */
    const struct series *series;
    size_t folder;
    const struct step *step; /* NULL where the folder has none */
    const char *differences; /* from the folder before; on the first row of a folder's changes */
};

/* A row for each lasting change: by folder, and then GPU time first. */
void history_changes(struct table *table, const struct history *history);
void history_workloads(struct table *table, const struct history *history);
/* A row for each workload, pass and folder. */
void history_times(struct table *table, const struct history *history);

double step_percent(const struct step *step);

/* These give the caller a new string. */
/* "post/bloom of city is hurt, +9.9% (1.016 ms → 1.117 ms)" */
NEVER_NULL char *describe_step(const struct history_row *row);
NEVER_NULL const char *
describe_series(const struct pass_history *pass); /* its name, or "GPU time" */
NEVER_NULL char *describe_history(const struct history *history);

#endif
