/* The tables of a report that has no table flags: what matters most. Each function fills a table
 * that borrows from the result, and arranges it for people. */
#ifndef UTC_HIGHLIGHTS_H
#define UTC_HIGHLIGHTS_H

#include "compare/report/views/explanation.h"
#include "compare/report/views/tables.h"

void highlights_workloads(struct table *table, const struct result *result,
                          const struct comparison *comparison);
void highlights_metrics(struct table *table, const struct result *result,
                        const struct comparison *comparison);
/* The passes that changed, led by so many of the largest losses and gains. For 0, every pass by the
 * time gained or lost. */
void highlights_passes(struct table *table, const struct result *result,
                       const struct comparison *comparison, size_t leading);
/* Events of a replay that changed while no pass did so. */
void highlights_frames(struct table *table, const struct result *result,
                       const struct comparison *comparison);
/* The timed draws of one pass: in their order, or if there are many and not all are wanted, those
 * that changed most. */
void highlights_draws(struct table *table, const struct explained_pass *subject,
                      const struct findings *draws, bool all);
/* A row for each candidate, with a column for each workload. Where there are too many workloads for
 * that, by_workload has a row for each of them instead. */
void highlights_candidates(struct table *ranking, struct table *by_workload,
                           const struct result *result);

#endif
