/* From the samples of a workload's matched events to their changes and the evidence for them. */
#ifndef UTC_MEASURE_H
#define UTC_MEASURE_H

#include "compare/stats/verdict.h"

/* Fills in findings that hold only their event. Give it all the matched events of one workload,
 * filtered or not, since they tell about each other's noise. Returns the name of the summary that
 * stands for a run. Safe on several threads. */
const char *findings_measure(struct finding *findings, size_t count, enum evidence evidence,
                             const struct criteria *criteria);

/* The evidence that so many runs can give. */
enum evidence evidence_from(const uint32_t runs[SIDES], bool paired);

/* between_runs.c */
const char *findings_test_runs(struct finding *findings, size_t count,
                               const struct criteria *criteria);

#endif
