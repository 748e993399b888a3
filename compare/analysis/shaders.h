/* The compiler's statistics over all shaders of a comparison, as shader-db reports them, with the
 * time of the passes that use them. It borrows from the result. */
#ifndef UTC_SHADERS_H
#define UTC_SHADERS_H

#include "compare/analysis/result.h"

/* One that both sides have. */
struct compared_shader {
    const struct workload *workload;
    const struct pipeline_pair *pipeline;
    struct shader_pair pair;
    bool differs;
    struct findings passes; /* that use it */
};

struct statistic_total {
    const char *name;
    double all[SIDES], affected[SIDES]; /* sums; a shader is affected if this statistic differs */
    size_t lower, higher;
    struct findings passes; /* that use an affected shader */
};

struct shader_summary {
    ARRAY(struct compared_shader) shaders;
    ARRAY(struct statistic_total) statistics;
    size_t differing;
    bool compiled;       /* it has the compiler's statistics, and not those of the SPIR-V */
    bool one_side;       /* then each shader is paired with itself */
    size_t alone[SIDES]; /* shaders that the other side lacks */
    const char *reason;  /* why some pipeline has no statistics, or NULL */
};

/* Where the passes were narrowed down, it has only their shaders. */
void shader_summary_init(struct shader_summary *summary, const struct comparison *comparison);
void shader_summary_finish(struct shader_summary *summary);

#endif
