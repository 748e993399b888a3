/* The tables of a comparison. Each function fills a table that borrows from the result. */
#ifndef UTC_TABLES_H
#define UTC_TABLES_H

#include "compare/analysis/result.h"
#include "compare/report/table/group.h"

/* A row of any table but the devices: an event, or a sum of events. */
struct change_row {
    struct group_row group;
    const struct comparison *comparison;
    const struct workload *workload; /* NULL for a sum across workloads */
    const struct event *event;       /* NULL for a sum */
    const struct finding *finding;   /* NULL for a sum or an unmatched event */
    const char *only_in;             /* the alias that has an unmatched event */
    struct total total;              /* an event has only its change here */
    size_t unmatched;
    size_t rank;        /* of a candidate */
    const char *limits; /* and whether it meets them */
};

/* Which events a table holds: a bit for each verdict, and one for the unmatched. */
#define EVENTS_WITH(verdict) (1u << (verdict))
enum { EVENTS_UNMATCHED = EVENTS_WITH(VERDICTS), EVENTS_ALL = 2 * EVENTS_UNMATCHED - 1 };

/* only is one of the result's comparisons, or NULL for them all. */
void tables_events(struct table *table, const struct result *result, const struct comparison *only,
                   unsigned which);
void tables_workloads(struct table *table, const struct result *result,
                      const struct comparison *only);
/* keys is what --group-by was given. */
void tables_groups(struct table *table, const struct result *result, const char *keys);
void tables_candidates(struct table *table, const struct result *result, const struct gate *gate);
void tables_devices(struct table *table, const struct result *result);

/* ---- columns.c ---- */

extern const struct table_kind events_kind, workloads_kind, groups_kind, candidates_kind;

#endif
