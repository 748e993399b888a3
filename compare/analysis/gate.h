/* The CI gate: whether a comparison meets the limits. */
#ifndef UTC_GATE_H
#define UTC_GATE_H

#include "compare/analysis/result.h"

/* A gate that is not set judges as --fail-on hurt does, so that candidates can always be marked. */
bool gate_is_set(const struct gate *gate);
bool gate_is_on_times(const struct gate *gate);

/* Fills in comparison->gate, once its findings are final, and returns its status. */
enum gate_status gate_judge(const struct gate *gate, struct comparison *comparison);
/* The status for the times of one workload, and whether more loops could change that. */
enum gate_status gate_judge_times(const struct gate *gate, const struct workload *workload,
                                  bool *is_open);

const char *gate_status_name(enum gate_status status); /* "passed", "incomplete", "failed" */
/* For a candidate: "met", "not met", "incomplete", or "undecided" where more loops could tell. */
const char *gate_mark(const struct gate_report *report);

/* ---- best.c: several candidates, in order ---- */

/* From 1, by GPU time, fastest first. One that misses a workload comes after the others. */
size_t gate_rank(const struct result *result, const struct comparison *comparison);
/* For result.best, once the verdicts are known. */
const char *best_alias(const struct result *result);

#endif
