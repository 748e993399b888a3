/* The samples of what is judged of a workload as a whole. */
#ifndef UTC_METRICS_H
#define UTC_METRICS_H

#include "compare/analysis/result.h"
#include "compare/analysis/run_pairs.h"
#include "compare/match/match.h"

/* Takes the samples of whole frames out of the matching, and reads the CPU's from the records. */
void metrics_collect(struct workload *workload, struct matching *matching,
                     const struct run_pairs *pairs);

#endif
