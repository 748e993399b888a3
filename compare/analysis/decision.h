/* Verdicts on workloads that were gathered until decided. docs/statistics.md has the rule. */
#ifndef UTC_DECISION_H
#define UTC_DECISION_H

#include "compare/analysis/result.h"

/* A pass with this share of a frame's GPU time must be decided too. A smaller one has to change by
 * a tenth before the frame moves by the half percent that is the least change worth a verdict. */
#define DECIDING_SHARE 0.05

/* As tests_decide, except that each such workload is decided by itself, with a fixed part of alpha.
 * Its verdicts are then the same in every report, and so the ones that the gather stopped on. */
void decision_judge_tests(struct result *result, struct tests *tests);
/* Once the verdicts are known, finds what is still open in each of those workloads. */
void decision_find_open(struct comparison *comparison);

#endif
