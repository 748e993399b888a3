/* The estimator and the test, for findings with three runs a side or more. */
#ifndef UTC_BETWEEN_RUNS_H
#define UTC_BETWEEN_RUNS_H

#include "compare/stats/verdict.h"

/* The ratio of the plain means of two sides' samples, with the error that their runs give it. */
struct estimate estimate_of_means(const struct samples *a, const struct samples *b,
                                  const struct design *design);
/* Fills in the tests of some described findings of one workload. */
void findings_test_runs(struct finding *findings, size_t count, double alpha);

#endif
