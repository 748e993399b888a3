/* From measured workloads to a whole result. */
#ifndef UTC_CONCLUDE_H
#define UTC_CONCLUDE_H

#include "compare/analysis/result.h"
#include "compare/filter/filter.h"

/* Lists each workload's passes and events, as far as the filter keeps them. filter may be NULL.
 * Returns how many matched events it left out. */
size_t result_select(struct result *result, struct filter *filter);
/* Gives the verdicts, then the totals. narrowed says that passes may have been left out. */
void result_conclude(struct result *result, bool narrowed);
/* Part of that, for a workload that was gathered until decided. It is decided once its GPU time is,
 * or the gate if that is on times. */
void workload_find_open(struct workload *workload, const struct result *result);

#endif
