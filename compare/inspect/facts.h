/* What the inspecting runs of A and B say of a workload and of each of its passes. It borrows from
 * the inspected aliases. */
#ifndef UTC_FACTS_H
#define UTC_FACTS_H

#include "compare/inspect/pipelines.h"
#include "compare/inspect/shots.h"
#include "compare/match/match.h"

struct pass_side_facts {
    struct work_done work, again; /* the second run only shows how much the first may vary */
    double executions[INSPECTION_RUNS];
    /* Its counts, statistics and picture, which serve as columns and filters as any param does. */
    struct params *params;
};

struct pass_facts {
    const struct workload_facts *workload;
    struct pass_side_facts sides[SIDES];
    pipeline_sides uses[SIDES]; /* until they are paired */
    pipeline_pairs pipelines;   /* in the order of their first use */
    struct shot_list shots;
};

struct passes_facts {
    struct pass_facts *items;
    size_t len;
};

struct workload_facts {
    const struct inspected_alias *aliases[SIDES]; /* one may be NULL */
    struct pass_facts of_no_pass; /* empty: for an event of --mesa that is none of the passes */
    struct passes_facts passes, events; /* beside the matching's lists */
    struct pipeline_pairer pairer;
    pipeline_pairs pipelines; /* all that were created, used or not */
    struct shots shots;
    struct shot_list presented;
    struct shot_list passless; /* those and all others that belong to no pass */
    bool drivers_differ;       /* in name or version, so they may count differently */
    bool counts_each_tile;     /* so its vertices and primitives depend on the size of the tiles */
    size_t unjoined;           /* spans of sampled frames whose pass is in doubt */
};

/* The matching's untimed runs are the aliases' traces. The shots have yet to be judged. */
NEVER_NULL struct workload_facts *
workload_facts_create(const struct inspected_alias *const aliases[SIDES],
                      const struct matching *matching, const struct frame_window *window);
void workload_facts_destroy(struct workload_facts *facts);

static inline bool workload_facts_have_both(const struct workload_facts *facts)
{
    return facts->aliases[SIDE_A] && facts->aliases[SIDE_B];
}

const char *counter_name(enum work_counter counter); /* "fragment_invocations" */

/* ---- fact_params.c ---- */

/* Once its shots are concluded, sets the params of each side that has the pass. */
void fact_params_set(struct pass_facts *facts, const struct event *pass);
/* The statistics of one side of a shader. The caller frees them. */
struct params *fact_params_of_shader(const struct shader_pair *shader, enum side side);

#endif
