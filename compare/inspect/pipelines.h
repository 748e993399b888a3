/* The pipelines of A beside those of B, and likewise their shaders and those shaders' statistics.
 */
#ifndef UTC_PIPELINES_H
#define UTC_PIPELINES_H

#include "compare/inspect/inspected_alias.h"
#include "compare/match/event.h"

/* The mean for one execution of a pass. A count that is not known is NAN. */
struct work_done {
    double draws, counts[COUNTERS];
    const char *reason; /* why some count is not available, or NULL */
};

struct pipeline_side {
    bool present;
    const struct inspected_pipeline *pipeline; /* NULL if the layer did not know it */
    const char *name;
    struct work_done work; /* only within a pass */
};

struct pipeline_sides {
    struct pipeline_side *items;
    size_t len, capacity;
};

struct pipeline_pair {
    struct pipeline_side sides[SIDES];
};

struct pipeline_pairs {
    struct pipeline_pair *items;
    size_t len, capacity;
};

/* Which code, as SPIR-V and constants, each side's program made pipelines of. */
struct known_code {
    struct map of[SIDES];
};

void known_code_add(struct known_code *code, enum side side, const struct inspection *inspection);
void known_code_finish(struct known_code *code);

/* Adds a pair for each of A's, and then for those of B's that are left. Pipelines pair by their
 * code. Those whose code the other side has nowhere were edited, and pair by name; or, within a
 * pass, if each is the only one left. */
void pipelines_pair(struct pipeline_pairs *pairs, const struct pipeline_sides lists[SIDES],
                    const struct known_code *code, bool within_pass);
/* A's side, unless only B has it. */
const struct pipeline_side *pipeline_pair_main(const struct pipeline_pair *pair);

/* What the program gave the driver. It is NULL on a side that lacks the stage. */
struct stage_pair {
    const struct inspected_stage *sides[SIDES];
    const char *name;
};
typedef ARRAY(struct stage_pair) stage_pairs;

/* The caller finishes the array. */
stage_pairs pipeline_pair_stages(const struct pipeline_pair *pair);
bool stage_was_edited(const struct stage_pair *stage);

/* A program that the driver compiled. It is NULL on a side that has none like it. */
struct shader_pair {
    const struct inspected_executable *sides[SIDES];
    const char *name; /* its stages, or the driver's name where several have the same stages */
    bool named_by_stages;
};
typedef ARRAY(struct shader_pair) shader_pairs;

struct statistic_pair {
    const char *name;
    double values[SIDES]; /* NAN on a side that lacks it */
};
typedef ARRAY(struct statistic_pair) statistic_pairs;

/* The caller finishes both arrays. Hashes, which some drivers give as statistics, are left out. */
shader_pairs pipeline_pair_shaders(const struct pipeline_pair *pair);
statistic_pairs shader_pair_statistics(const struct shader_pair *shader);

bool statistic_differs(const struct statistic_pair *statistic);
/* The last form of its code that both sides have as text, which is the nearest to what runs. False
 * if there is none. */
bool shader_pair_last_forms(const struct shader_pair *shader,
                            const struct inspected_disassembly *forms[SIDES]);
/* Whether both sides have it, with other statistics or other code. */
bool shader_pair_differs(const struct shader_pair *shader);

#endif
