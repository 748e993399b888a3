/* The CI gate: whether a comparison meets the limits. */
#ifndef UTC_GATE_H
#define UTC_GATE_H

#include "compare/analysis/result.h"

enum gate_status {
    GATE_PASSED,
    GATE_INCOMPLETE, /* no limit is broken, but a workload, or everything, was not compared */
    GATE_FAILED,
};

bool gate_is_set(const struct gate *gate);
bool gate_allows_some_hurt(const struct gate *gate);
/* A gate that is not set judges as --fail-on hurt does, so that candidates can always be marked. */
bool gate_broken_by(const struct gate *gate, const struct finding *finding);
enum gate_status gate_judge(const struct gate *gate, const struct comparison *comparison);

const char *gate_status_name(enum gate_status status); /* "passed", "incomplete", "failed" */
/* "no event hurt by more than 5%". The caller frees it. */
NEVER_NULL char *gate_describe_limits(const struct gate *gate);

/* From 1, by total change, fastest first. One that misses a workload comes after the others. */
size_t gate_rank(const struct result *result, const struct comparison *comparison);

#endif
