#include "compare/analysis/draws.h"

#include <string.h>

static bool is_draw(const struct finding *finding)
{
    return kind_answers_to(finding->event.kind, "draw");
}

static bool leaves_out_draws(const struct workload *workload)
{
    array_each (pass, &workload->all_passes) {
        if (is_draw(pass))
            return false;
    }
    return workload->has_timed_draws;
}

void draws_analyse(struct result *result, const struct analysis_options *options, const char *only)
{
    static char *names[] = {"draw"};
    static const struct strings kinds = {names, 1, 1};
    bool wanted = false;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            wanted |= (!only || strcmp(only, workload->name) == 0) && leaves_out_draws(workload);
    }
    if (!wanted)
        return;

    struct analysis_options of_draws = *options;
    of_draws.workload = only ? only : options->workload;
    of_draws.selection = (struct trace_selection){
        .kinds = &kinds, .with_parents = true, .frames = options->selection.frames};
    of_draws.filter = NULL;
    of_draws.skips_pictures = true;
    result->draws = xcalloc(1, sizeof(*result->draws));
    char *error = analyse(result->draws, &of_draws);
    if (error) {
        strings_addf(&result->warnings, "The draws are left out: %s.", error);
        result_finish(result->draws);
        free(result->draws);
        result->draws = NULL;
    }
    free(error);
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

static void add_draws(struct draw_index *index, const struct workload *workload)
{
    array_each (draw, &workload->all_passes) {
        const struct finding *parent = is_draw(draw) ? finding_parent(draw) : NULL;
        if (!parent || draw->filtered_out)
            continue;
        uint32_t *place = map_slot(&index->places, identity_of(parent));
        if (*place == MAP_NONE) {
            *place = (uint32_t)index->lists.len;
            array_add(&index->lists, (struct findings){0});
        }
        array_add(&index->lists.items[*place], draw);
    }
}

void draw_index_init(struct draw_index *index, const struct result *result,
                     const struct comparison *comparison)
{
    *index = (struct draw_index){0};
    size_t number = (size_t)(comparison - result->comparisons.items);
    if (result->draws && number < result->draws->comparisons.len)
        comparison = &result->draws->comparisons.items[number];
    array_each (workload, &comparison->workloads) {
        if (workload->has_timed_draws)
            add_draws(index, workload);
    }
}

const struct findings *draw_index_find(const struct draw_index *index, const struct finding *pass)
{
    uint32_t place = map_get(&index->places, identity_of(pass));
    return place == MAP_NONE ? NULL : &index->lists.items[place];
}

void draw_index_finish(struct draw_index *index)
{
    array_each (list, &index->lists)
        array_finish(list);
    array_finish(&index->lists);
    map_finish(&index->places);
}
