/* From measured workloads to a whole result. */
#ifndef UTC_CONCLUDE_H
#define UTC_CONCLUDE_H

#include "compare/analysis/result.h"
#include "compare/filter/filter.h"

/* Lists each workload's passes and events, as far as the filter keeps them. filter may be NULL.
 * Returns how many matched events it left out. */
size_t result_select(struct result *result, struct filter *filter);
/* Gives the verdicts, then the totals. narrowed says that passes may have been left out. */
void result_conclude(struct result *result, struct tests *tests, bool narrowed);

#endif
