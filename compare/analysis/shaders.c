#include "compare/analysis/shaders.h"

#include <math.h>
#include <string.h>

#include "compare/inspect/reasons.h"

struct summer {
    struct shader_summary *summary;
    struct map totals; /* by name */
    struct map listed; /* each pass of each total */
};

static struct statistic_total *total_named(struct summer *summer, const char *name)
{
    uint32_t *place = map_slot(&summer->totals, hash_bytes(0, name, strlen(name)));
    if (*place == MAP_NONE) {
        *place = (uint32_t)summer->summary->statistics.len;
        array_add(&summer->summary->statistics, (struct statistic_total){.name = name});
    }
    return &summer->summary->statistics.items[*place];
}

static void add_statistic(struct summer *summer, const struct statistic_pair *statistic,
                          const struct findings *passes)
{
    const double *values = statistic->values;
    if (isnan(values[SIDE_A]) || isnan(values[SIDE_B]))
        return;
    struct statistic_total *total = total_named(summer, statistic->name);
    bool differs = statistic_differs(statistic);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        total->all[side] += values[side];
        total->affected[side] += differs ? values[side] : 0;
    }
    total->lower += values[SIDE_B] < values[SIDE_A];
    total->higher += values[SIDE_B] > values[SIDE_A];
    array_each (pass, passes) {
        uint64_t key = hash_number((uintptr_t)total->name, (uintptr_t)*pass);
        if (differs && ++*map_slot(&summer->listed, key) == 0)
            array_add(&total->passes, *pass);
    }
}

static void add_pipeline(struct summer *summer, const struct workload *workload,
                         const struct pipeline_pair *pipeline, const struct findings *passes)
{
    struct shader_summary *summary = summer->summary;
    for (enum side side = SIDE_A; side < SIDES && !summary->reason; side++)
        summary->reason =
            pipeline->sides[side].pipeline ? pipeline->sides[side].pipeline->reason : NULL;
    shader_pairs shaders = pipeline_pair_shaders(pipeline);
    array_each (pair, &shaders) {
        for (enum side side = SIDE_A; side < SIDES && summary->compiled; side++)
            pair->sides[side] =
                pair->sides[side] && pair->sides[side]->spirv ? NULL : pair->sides[side];
        if (!pair->sides[SIDE_A] && !pair->sides[SIDE_B])
            continue;
        if (summary->one_side)
            pair->sides[SIDE_B] = pair->sides[SIDE_A];
        if (!pair->sides[SIDE_A] || !pair->sides[SIDE_B]) {
            summary->alone[pair->sides[SIDE_A] ? SIDE_A : SIDE_B]++;
            continue;
        }
        struct compared_shader *shader = array_push(
            &summary->shaders, (struct compared_shader){workload, pipeline, *pair,
                                                        .differs = shader_pair_differs(pair)});
        summary->differing += shader->differs;
        array_each (pass, passes)
            array_add(&shader->passes, *pass);
        statistic_pairs statistics = shader_pair_statistics(pair);
        array_each (statistic, &statistics)
            add_statistic(summer, statistic, passes);
        array_finish(&statistics);
    }
    array_finish(&shaders);
}

/* A new array, beside the workload's pipelines. */
static struct findings *find_users(const struct workload *workload)
{
    const struct pipeline_pairs *pipelines = &workload->facts->pipelines;
    struct findings *users = xcalloc(pipelines->len, sizeof(*users));
    struct map places[SIDES] = {{0}};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t i = 0; i < pipelines->len; i++) {
            if (pipelines->items[i].sides[side].pipeline)
                *map_slot(&places[side], (uintptr_t)pipelines->items[i].sides[side].pipeline) = i;
        }
    }
    array_each (pass, &workload->passes) {
        array_each (used, &(*pass)->facts->pipelines) {
            for (enum side side = SIDE_A; side < SIDES; side++) {
                uint32_t i = map_get(&places[side], (uintptr_t)used->sides[side].pipeline);
                if (i != MAP_NONE && (!users[i].len || *array_last(&users[i]) != *pass))
                    array_add(&users[i], *pass);
            }
        }
    }
    map_finish(&places[SIDE_A]);
    map_finish(&places[SIDE_B]);
    return users;
}

static bool has_compiler_statistics(const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        for (size_t i = 0; workload->facts && i < workload->facts->pipelines.len; i++) {
            const struct inspected_pipeline *pipeline =
                pipeline_pair_main(&workload->facts->pipelines.items[i])->pipeline;
            if (pipeline && !pipeline->reason && pipeline->executables.len)
                return true;
        }
    }
    return false;
}

void shader_summary_init(struct shader_summary *summary, const struct comparison *comparison)
{
    *summary = (struct shader_summary){.compiled = has_compiler_statistics(comparison),
                                       .one_side = !comparison->alias_b};
    struct summer summer = {.summary = summary};
    bool any_inspected = false;
    array_each (workload, &comparison->workloads) {
        if (summary->one_side ? !workload->facts : !workload_is_inspected(workload))
            continue;
        any_inspected = true;
        struct findings *users = find_users(workload);
        for (size_t i = 0; i < workload->facts->pipelines.len; i++) {
            if (users[i].len || !workload->narrowed)
                add_pipeline(&summer, workload, &workload->facts->pipelines.items[i], &users[i]);
            array_finish(&users[i]);
        }
        free(users);
    }
    summary->reason = any_inspected ? summary->reason : REASON_NOT_INSPECTED;
    map_finish(&summer.totals);
    map_finish(&summer.listed);
}

void shader_summary_finish(struct shader_summary *summary)
{
    array_each (shader, &summary->shaders)
        array_finish(&shader->passes);
    array_each (total, &summary->statistics)
        array_finish(&total->passes);
    array_finish(&summary->shaders);
    array_finish(&summary->statistics);
}
