/* The tables of a report that has no table flags: what matters most, in a few rows. Each function
 * fills a table that borrows from the result, and arranges it for people. */
#ifndef UTC_HIGHLIGHTS_H
#define UTC_HIGHLIGHTS_H

#include "compare/report/views/explanation.h"
#include "compare/report/views/tables.h"

/* The workloads; or if there is only one, which the answer covers, its other metrics. */
void highlights_workloads(struct table *table, const struct result *result,
                          const struct comparison *comparison);
/* Every metric of every workload. */
void highlights_metrics(struct table *table, const struct result *result,
                        const struct comparison *comparison);
/* The passes that changed, or all of them, by the time gained or lost. */
void highlights_passes(struct table *table, const struct result *result,
                       const struct comparison *comparison, bool all);
/* Moves to the front this many of the largest losses and the largest gains, losses first. */
void highlights_balance(struct table *table, size_t count);
/* Events of a replay that changed while no pass did so. */
void highlights_frames(struct table *table, const struct result *result,
                       const struct comparison *comparison);

/* The timed draws of one pass: in their order, or if there are many and not all are wanted, those
 * that changed most. */
void highlights_draws(struct table *table, const struct explained_pass *subject,
                      const struct findings *draws, bool all);

/* ---- candidates.c ---- */

/* A row for each candidate, with a column for each workload. Where there are too many workloads for
 * that, by_workload has a row for each of them instead. */
void highlights_candidates(struct table *ranking, struct table *by_workload,
                           const struct result *result);

#endif
