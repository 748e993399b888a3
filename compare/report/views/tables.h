/* The tables of a comparison. Each function fills a table that borrows from the result. A row is
 * one object of the JSON, so a figure is the same in every format. */
#ifndef UTC_TABLES_H
#define UTC_TABLES_H

#include "compare/analysis/result.h"
#include "compare/report/table/group.h"

/* A pass, an event, a metric, a workload, a candidate or a sum. */
struct change_row {
    struct group_row group;
    const struct result *result;
    const struct comparison *comparison;
    const struct workload *workload; /* NULL for a sum across workloads */
    const struct finding *finding;   /* of a pass, an event or a metric */
    bool of_passes;
    const struct total *total; /* of a sum */
    size_t unmatched;          /* the events that it leaves out, since one side lacks them */
};

/* only is one of the result's comparisons, or NULL for them all. */
void tables_findings(struct table *table, const struct result *result,
                     const struct comparison *only, enum rows rows);
/* These passes or draws of one workload alone. */
void tables_of_passes(struct table *table, const struct result *result,
                      const struct comparison *comparison, const struct workload *workload,
                      const struct findings *passes);
/* keys is what --group-by was given. */
void tables_groups(struct table *table, const struct result *result, enum rows rows,
                   const char *keys);
/* For either of those. */
void tables_add_totals(struct table *table, const struct result *result, enum rows rows);

void tables_workloads(struct table *table, const struct result *result,
                      const struct comparison *only);
void tables_metrics(struct table *table, const struct result *result,
                    const struct comparison *comparison);
void tables_candidates(struct table *table, const struct result *result);
void tables_devices(struct table *table, const struct result *result);

/* ---- columns.c ---- */

extern const struct table_kind passes_kind, events_kind, workloads_kind, groups_kind,
    pass_groups_kind, candidates_kind, metrics_kind, devices_kind;

/* For a candidate's row, the GPU time of the workload whose number is the column's offset; for a
 * workload's row, its GPU time under the candidate of that number. */
struct cell change_get_crossing(const void *item, const struct column *column);

#endif
