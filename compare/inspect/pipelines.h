/* The pipelines of A beside those of B, and likewise their shaders and those shaders' statistics.
 */
#ifndef UTC_PIPELINES_H
#define UTC_PIPELINES_H

#include "compare/inspect/inspected_alias.h"
#include "compare/match/event.h"

#define SPIRV_INSTRUCTIONS "SPIR-V instructions"

/* The mean for one execution of a pass. A count that is not known is NAN. */
struct work_done {
    double draws, counts[COUNTERS];
    const char *reason; /* why some count is not available, or NULL */
};

struct statistic_pair {
    const char *name;
    double values[SIDES]; /* NAN on a side that lacks it */
};

/* A shader's SPIR-V, or one of the compiler's listings of it. */
struct form_pair {
    const char *name;
    const struct stored_file *files[SIDES]; /* NULL on a side that lacks it */
};

/* Either a stage as the program gave it, whose one statistic is its size, or what the driver
 * compiled from some stages. */
struct shader_pair {
    const char *name; /* its stages, or the driver's name where several have the same stages */
    bool named_by_stages, is_source;
    const struct inspected_stage *sources[SIDES];
    const struct inspected_executable *compiled[SIDES];
    ARRAY(struct statistic_pair) statistics; /* without the hashes that some drivers give as such */
    ARRAY(struct form_pair) forms;
    /* The last that both sides have stored, which is the nearest to what runs. May be NULL. */
    const struct form_pair *last_form;
    bool other_code; /* in that form */
    bool differs;    /* in its code or in a statistic */
};

typedef ARRAY(struct shader_pair) shader_pairs;

struct pipeline_side {
    bool present;
    const struct inspected_pipeline *pipeline; /* NULL if the layer did not know it */
    const char *name;
    struct work_done work; /* only within a pass */
};

struct pipeline_pair {
    struct pipeline_side sides[SIDES];
    const shader_pairs *shaders; /* the sources first */
};

typedef ARRAY(struct pipeline_side) pipeline_sides;
typedef ARRAY(struct pipeline_pair) pipeline_pairs;

/* What all passes of a workload share. */
struct pipeline_pairer {
    struct map code[SIDES]; /* the SPIR-V and constants that each side made pipelines of */
    ARRAY(shader_pairs *) shaders;
    struct map places; /* in that, by the two pipelines */
};

/* One alias may be NULL. The pairs borrow from the pairer. */
void pipeline_pairer_init(struct pipeline_pairer *pairer,
                          const struct inspected_alias *const aliases[SIDES]);
void pipeline_pairer_finish(struct pipeline_pairer *pairer);

/* Adds a pair for each of A's, and then for those of B's that are left. Pipelines pair by their
 * code. Those whose code the other side has nowhere were edited, and pair by name; or, within a
 * pass, if each is the only one left. Finishes the lists. */
void pipelines_pair(struct pipeline_pairer *pairer, pipeline_pairs *pairs,
                    pipeline_sides lists[SIDES], bool within_pass);
/* A's side, unless only B has it. */
const struct pipeline_side *pipeline_pair_main(const struct pipeline_pair *pair);
/* Why a side has no statistics from the compiler, or NULL. */
const char *pipeline_pair_reason(const struct pipeline_pair *pair, enum side side);
bool statistic_differs(const struct statistic_pair *statistic);

#endif
