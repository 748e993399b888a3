/* The compiler's statistics over all shaders of a comparison, as shader-db reports them, with the
 * time of the passes that use them. It borrows from the result. */
#ifndef UTC_SHADERS_H
#define UTC_SHADERS_H

#include "compare/analysis/result.h"
#include "compare/report/table/table.h"

/* One that both sides have, or the only side. */
struct compared_shader {
    const struct workload *workload;
    const struct pipeline_pair *pipeline;
    const struct shader_pair *pair;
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
    struct map places; /* of each statistic, and of each of its passes */
    size_t differing;
    bool compiled;            /* it has the compiler's statistics, and not those of the SPIR-V */
    bool one_side, inspected; /* some workload was, on every side */
    size_t alone[SIDES];      /* shaders that the other side lacks */
    const char *reason;       /* why some pipeline has no statistics, or NULL */
};

/* Where the passes were narrowed down, it has only their shaders. */
void shader_summary_init(struct shader_summary *summary, const struct comparison *comparison);
void shader_summary_finish(struct shader_summary *summary);

/* "3 of 12 shaders compiled differently.", or why that is not known. */
NEVER_NULL const char *describe_shader_counts(const struct shader_summary *summary);
/* An arranged table: a row for each statistic that differs in some shader, or with all for each. */
struct table shader_summary_table(const struct shader_summary *summary,
                                  const struct criteria *criteria, bool all);
json_t *json_shader_summary(const struct shader_summary *summary, const struct criteria *criteria);

/* Adds the small print on what the inspections found. */
void list_inspection_notes(struct strings *notes, const struct result *result,
                           const struct comparison *comparison,
                           const struct shader_summary *summary);

#endif
