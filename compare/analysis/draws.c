#include "compare/analysis/draws.h"

#include <string.h>

static bool leaves_out_draws(const struct workload *workload)
{
    array_each (pass, &workload->all_passes) {
        if (kind_answers_to(pass->event.kind, "draw"))
            return false;
    }
    return workload->has_timed_draws;
}

/* NULL if that fails, with a warning. */
static struct result *analyse_apart(struct analysis_options options, const char *only,
                                    struct strings *warnings)
{
    static char *names[] = {"draw"};
    static const struct strings kinds = {names, 1, 1};
    options.workload = only ? only : options.workload;
    options.selection = (struct trace_selection){
        .kinds = &kinds, .with_parents = true, .frames = options.selection.frames};
    options.filter = NULL;
    options.skips_pictures = true;
    struct result draws;
    const char *error = analyse(&draws, &options);
    if (!error)
        return xmemdup(&draws, sizeof(draws));
    strings_addf(warnings, "The draws are left out: %s.", error);
    result_finish(&draws);
    return NULL;
}

/* Both results found their passes apart, so one is the other only if all of this agrees. */
static uint64_t identity_of(const struct finding *pass)
{
    uint64_t key = pass->event.key;
    for (enum side side = SIDE_A; side < SIDES; side++)
        key = hash_number(key, pass->event.sides[side].present ? pass->event.sides[side].index
                                                               : MAP_NONE);
    return key;
}

static void give_draws(struct workload *workload, const struct workload *source)
{
    struct map places = {0};
    for (uint32_t i = 0; i < workload->all_passes.len; i++)
        *map_slot(&places, identity_of(&workload->all_passes.items[i])) = i;
    array_each (draw, &source->all_passes) {
        const struct finding *parent = draw->filtered_out ? NULL : finding_parent(draw);
        uint32_t place = parent ? map_get(&places, identity_of(parent)) : MAP_NONE;
        if (place != MAP_NONE)
            array_add(&workload->all_passes.items[place].draws, draw);
    }
    map_finish(&places);
}

void draws_analyse(struct result *result, const struct analysis_options *options, const char *only)
{
    bool wanted = false;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            wanted |= (!only || strcmp(only, workload->name) == 0) && leaves_out_draws(workload);
    }
    result->draws = wanted ? analyse_apart(*options, only, &result->warnings) : NULL;
    const struct result *source = result->draws ? result->draws : result;
    for (size_t i = 0; i < result->comparisons.len && i < source->comparisons.len; i++) {
        array_each (workload, &result->comparisons.items[i].workloads) {
            array_each (own, &source->comparisons.items[i].workloads) {
                if (own->has_timed_draws && strcmp(own->name, workload->name) == 0)
                    give_draws(workload, own);
            }
        }
    }
}
