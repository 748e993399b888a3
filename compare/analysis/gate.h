/* The CI gate: whether a comparison meets the limits. */
#ifndef UTC_GATE_H
#define UTC_GATE_H

#include "compare/analysis/result.h"

enum gate_status {
    GATE_PASSED,
    GATE_INCOMPLETE, /* no limit is broken, but the runs have not shown that all are kept */
    GATE_FAILED,
};

/* A gate that is not set judges as --fail-on hurt does, so that candidates can always be marked. */
bool gate_is_set(const struct gate *gate);
bool gate_is_on_times(const struct gate *gate);
bool gate_allows_some_hurt(const struct gate *gate);

/* One finding that breaks a limit. */
struct breach {
    const struct workload *workload; /* NULL for the geometric mean of them all */
    const struct finding *finding;
    enum metric metric; /* METRICS for a pass or an event */
    bool of_one_frame;
    bool of_picture; /* then it has no finding */
};

struct gate_report {
    enum gate_status status;
    ARRAY(struct breach) breaches;
    struct strings gaps;   /* what was not judged, and why */
    bool decided;          /* more loops would not change the status */
    uint32_t loops_needed; /* about how many would decide it; 0 if that is not known */
};

void gate_report_init(struct gate_report *report, const struct gate *gate,
                      const struct comparison *comparison);
void gate_report_finish(struct gate_report *report);
/* Its status alone. */
enum gate_status gate_judge(const struct gate *gate, const struct comparison *comparison);
/* The same for the times of one workload, and whether more loops could change that. */
enum gate_status gate_judge_times(const struct gate *gate, const struct workload *workload,
                                  bool *is_open);

const char *gate_status_name(enum gate_status status); /* "passed", "incomplete", "failed" */
/* For a candidate: "met", "not met", "incomplete", or "undecided" where more loops could tell. */
const char *gate_mark(const struct gate *gate, const struct comparison *comparison);
/* "nothing hurt by more than 5%". The caller frees it. */
NEVER_NULL char *gate_describe_limits(const struct gate *gate);

/* ---- best.c: several candidates, in order ---- */

/* From 1, by GPU time, fastest first. One that misses a workload comes after the others. */
size_t gate_rank(const struct result *result, const struct comparison *comparison);
/* For result.best, once the verdicts are known. */
const char *best_alias(const struct result *result);

#endif
