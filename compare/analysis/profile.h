/* Where the time of one workload goes, over any number of its runs. A zeroed profile is empty. */
#ifndef UTC_PROFILE_H
#define UTC_PROFILE_H

#include "compare/trace/variants.h"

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

/* The spans that have one kind and the same params. */
struct profile_pass {
    char *kind;
    struct params *params;
    ARRAY(double) durations;
    double exclusive_ns; /* their sum, less the time of the spans nested in them */
};

struct profile {
    const char *workload;
    size_t runs;
    struct occupancy occupancy;
    ARRAY(struct profile_frame) frames; /* those with a span */
    ARRAY(struct profile_pass) passes;
    struct map pass_numbers;
};

/* Decides which spans count. It must refuse those that are not timed. */
struct span_test {
    bool (*keeps)(void *context, const struct span *span, const struct params *params);
    void *context;
};

void profile_add_run(struct profile *profile, const struct trace *trace, uint32_t loop,
                     struct span_test test);
void profile_destroy(struct profile *profile);
void profile_finish(struct profile *profile);

#endif
