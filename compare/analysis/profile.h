/* Where the time of one alias's workload goes: a view of its table of one side, with what only the
 * times of day can add, namely how work nests and when the GPU is idle. */
#ifndef UTC_PROFILE_H
#define UTC_PROFILE_H

#include "compare/analysis/run_pairs.h"
#include "compare/experiment/bound.h"
#include "compare/match/match.h"

/* Busy is the time in which any span is open, on any queue; elapsed runs from the first start to
 * the last end. The rest of it is idle. */
struct occupancy {
    size_t spans;
    double elapsed_ns, busy_ns;
};

struct profile_frame {
    uint32_t loop, number, context;
    struct occupancy occupancy;
    double gpu_time_ns, frame_time_ns; /* whichever spans count; the second may be NAN */
};

/* The executions of one pass that have the same params. */
struct profile_pass {
    const char *kind;
    struct params *params;
    uint32_t pass; /* its place in workload.all_passes; MAP_NONE if it could be any of several */
    ARRAY(double) durations;
    double exclusive_ns; /* their sum, less the time of the spans nested in them */
};

/* Of the frames that are samples, and the spans that the filter keeps. */
struct profile {
    const char *workload;
    size_t runs;
    struct occupancy occupancy;
    ARRAY(struct profile_frame) frames; /* those with a span */
    ARRAY(struct profile_pass) passes;
    struct map pass_numbers;
    struct bounds bounds; /* find one by a profile_pass's pass */
};

/* The table is that of the runs, and has placed their spans. expression is a filter, or NULL. */
struct profile *profile_create(const char *workload, const struct matching *matching,
                               const struct run_pairs *pairs, const char *expression);
void profile_destroy(struct profile *profile);

#endif
