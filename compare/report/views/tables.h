/* The tables of a comparison. They borrow from the result. */
#ifndef UTC_TABLES_H
#define UTC_TABLES_H

#include "compare/analysis/result.h"
#include "compare/report/table/table.h"

/* A pass, an event, or a sum of them. Its section is the number of its comparison. */
struct change_row {
    struct table_row row;
    const struct result *result;
    const struct comparison *comparison;
    const struct workload *workload; /* NULL for a sum, like the finding */
    const struct finding *finding;
    bool of_passes;
    double delta_ns; /* what it gains or loses; NAN for an event of one side */
};

/* An empty table, in which people are not told again what would be the same in every row. only is
 * one of the result's comparisons, or NULL for them all. */
struct table tables_begin(const struct table_kind *kind, const struct result *result,
                          const struct comparison *only);
struct table tables_findings(const struct result *result, const struct comparison *only,
                             enum rows rows);
/* Adds these findings of one workload to a table of passes_kind or events_kind. */
void tables_add(struct table *table, const struct result *result,
                const struct comparison *comparison, const struct workload *workload,
                const struct findings *findings);
/* The passes, led by the one that most needs explaining: it lost most time, or else it broke the
 * picture, or else it gained most. In a profile, it is the largest. */
struct table tables_by_urgency(const struct result *result, const struct comparison *only);
bool change_is_urgent(const struct change_row *row); /* for any of those reasons */
/* What --group-by and --total ask for. */
struct table tables_chosen(const struct result *result, enum rows rows,
                           const struct report_options *options);

extern const struct table_kind passes_kind, events_kind, groups_kind;

/* ---- highlights.c: what matters most, arranged for people ---- */

struct table highlights_workloads(const struct result *result, const struct comparison *comparison);
struct table highlights_metrics(const struct result *result, const struct comparison *comparison);
/* The passes that changed, led by so many of the largest losses and gains. For 0, every pass by the
 * time gained or lost. */
struct table highlights_passes(const struct result *result, const struct comparison *comparison,
                               size_t leading);
/* Events of a replay that changed while no pass did so. */
struct table highlights_frames(const struct result *result, const struct comparison *comparison);
/* The timed draws of one pass: in their order, or if there are many and not all are wanted, those
 * that changed most. */
struct table highlights_draws(const struct change_row *pass, bool all);
/* A row for each candidate, with a column for each workload. Where there are too many workloads for
 * that, the second has a row for each of them instead. */
struct table highlights_candidates(const struct result *result);
struct table highlights_crossings(const struct result *result, const struct table *candidates);

#endif
