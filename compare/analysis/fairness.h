/* Whether the runs of A and B were made alike, as far as their records and traces show. */
#ifndef UTC_FAIRNESS_H
#define UTC_FAIRNESS_H

#include "compare/analysis/notes.h"
#include "compare/analysis/result.h"

/* Both sides have runs, and the workload has its design and its passes. */
void fairness_judge(struct workload *workload, const struct run_pairs *pairs, struct notes *notes);

#endif
