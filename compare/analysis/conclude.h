/* From measured workloads to a whole result. */
#ifndef UTC_CONCLUDE_H
#define UTC_CONCLUDE_H

#include "compare/analysis/result.h"
#include "compare/filter/filter.h"

/* Removes the events that the filter does not keep. Returns how many were matched ones. */
size_t result_filter(struct result *result, struct filter *filter);
/* Gives the verdicts, then the totals. */
void result_conclude(struct result *result);

#endif
