/* The tables of a report that has no table flags: what matters most. Each borrows from the result,
 * and is arranged for people. */
#ifndef UTC_HIGHLIGHTS_H
#define UTC_HIGHLIGHTS_H

#include "compare/report/views/tables.h"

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
