/* The tables of a comparison. Each function fills a table that borrows from the result. */
#ifndef UTC_TABLES_H
#define UTC_TABLES_H

#include "compare/analysis/result.h"
#include "compare/report/table/group.h"

/* A row of any table but the devices: a pass, an event, a workload, or a sum. */
struct change_row {
    struct group_row group;
    const struct comparison *comparison;
    const struct workload *workload; /* NULL for a sum across workloads */
    const struct finding *finding;   /* NULL but for a pass or an event */
    const struct finding *gpu_time;  /* of a workload or a candidate */
    const char *only_in;             /* the alias that has it, if the other does not */
    bool of_passes;
    struct total total; /* a pass or an event has only its change here */
    size_t unmatched;
    size_t rank;        /* of a candidate */
    const char *limits; /* and whether it meets them */
};

/* The total of the passes takes a while. */
enum with_total { WITHOUT_TOTAL, WITH_TOTAL };

/* only is one of the result's comparisons, or NULL for them all. */
void tables_findings(struct table *table, const struct result *result,
                     const struct comparison *only, enum rows rows, enum with_total with_total);
/* These passes or draws of one workload alone. */
void tables_of_passes(struct table *table, const struct result *result,
                      const struct comparison *comparison, const struct workload *workload,
                      const struct findings *passes);
void tables_workloads(struct table *table, const struct result *result,
                      const struct comparison *only);
/* keys is what --group-by was given. */
void tables_groups(struct table *table, const struct result *result, enum rows rows,
                   const char *keys);
void tables_candidates(struct table *table, const struct result *result, const struct gate *gate);
void tables_devices(struct table *table, const struct result *result);

/* ---- metrics_table.c ---- */

/* A row for each metric of each workload. If brief: frame time, and what changed for the CPU. */
void tables_metrics(struct table *table, const struct comparison *comparison, bool brief);

/* ---- finding_columns.c and sum_columns.c ---- */

extern const struct table_kind passes_kind, events_kind, workloads_kind, groups_kind,
    pass_groups_kind, candidates_kind;

#endif
