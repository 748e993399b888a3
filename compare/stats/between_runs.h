/* The estimator and the test, for findings with three runs a side or more. */
#ifndef UTC_BETWEEN_RUNS_H
#define UTC_BETWEEN_RUNS_H

#include "compare/stats/verdict.h"

/* The ratio of the plain means of two sides' samples, with the error that their runs give it. */
struct estimate estimate_of_means(const struct samples *a, const struct samples *b,
                                  const struct design *design);
/* Fills in the tests of some described findings of one workload. */
void findings_test_runs(const struct tested_findings *findings, double alpha);
/* In turns, other load spoils a few passes of nearly every frame. So this tests a measured GPU time
 * again, leaving out of it what is left out of each of its passes. It does nothing unless those
 * make up about all of it. They must be of the same runs, and on both sides. */
void finding_test_by_parts(struct finding *whole, const struct findings *parts, double alpha);
/* Tests a finding together with a second measurement of it, from other runs, unless the two
 * disagree. Its p-value can only fall, and nothing else changes, so its own interval must still
 * exclude no change. */
void finding_test_with(struct finding *finding, const struct finding *second);

#endif
