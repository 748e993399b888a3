#include "compare/inspect/pipelines.h"

#include <math.h>
#include <string.h>

static bool is_figure(const struct inspected_statistic *statistic)
{
    return !strcasestr(statistic->name, "hash");
}

/* ---- Pipelines ---- */

static uint64_t code_key(const struct inspected_pipeline *pipeline)
{
    return pipeline ? hash_name(hash_name(1, pipeline->shaders), pipeline->variant) : 1;
}

void known_code_add(struct known_code *code, enum side side, const struct inspection *inspection)
{
    array_each (pipeline, &inspection->pipelines)
        *map_slot(&code->of[side], code_key(pipeline)) = 0;
}

void known_code_finish(struct known_code *code)
{
    map_finish(&code->of[SIDE_A]);
    map_finish(&code->of[SIDE_B]);
}

/* One code can be in many pipelines, which threads may create in any order. So those that compiled
 * alike pair first, and the order decides only among the rest. */
enum likeness { LIKE_IN_ALL, LIKE_IN_CODE_AND_NAME, LIKE_IN_CODE, LIKE_IN_NAME, LIKE_IN_PLACE };

static uint64_t hash_statistics(uint64_t key, const struct inspected_pipeline *pipeline)
{
    array_each (executable, &pipeline->executables) {
        array_each (statistic, &executable->statistics) {
            if (is_figure(statistic))
                key = hash_bytes(key, &statistic->value, sizeof(statistic->value));
        }
    }
    return key;
}

/* 0 if it takes no part at this likeness. */
static uint64_t pairing_key(const struct pipeline_side *own, enum likeness likeness,
                            const struct map *other_code)
{
    uint64_t code = code_key(own->pipeline);
    bool edited = own->pipeline && map_get(other_code, code) == MAP_NONE;
    switch (likeness) {
    case LIKE_IN_ALL:
        return own->pipeline ? hash_statistics(hash_name(code, own->name), own->pipeline) : 0;
    case LIKE_IN_CODE_AND_NAME:
        return hash_name(code, own->name);
    case LIKE_IN_CODE:
        return code;
    case LIKE_IN_NAME:
        return edited && own->name ? hash_name(1, own->name) : 0;
    default:
        return edited;
    }
}

/* partners holds, for each item of a side, its place on the other or MAP_NONE. */
static void pair_at(enum likeness likeness, const struct pipeline_sides lists[SIDES],
                    const struct known_code *code, uint32_t *const partners[SIDES])
{
    struct map counts[SIDES] = {{0}}, in_b = {0};
    uint64_t *keys[SIDES];
    uint32_t *ranks[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        keys[side] = xcalloc(lists[side].len, sizeof(uint64_t));
        ranks[side] = xcalloc(lists[side].len, sizeof(uint32_t));
        for (uint32_t i = 0; i < lists[side].len; i++) {
            if (partners[side][i] == MAP_NONE)
                keys[side][i] = pairing_key(&lists[side].items[i], likeness, &code->of[!side]);
            ranks[side][i] = ++*map_slot(&counts[side], keys[side][i]);
            if (side == SIDE_B && keys[side][i])
                *map_slot(&in_b, hash_number(keys[side][i], ranks[side][i])) = i;
        }
    }
    for (uint32_t i = 0; i < lists[SIDE_A].len; i++) {
        uint64_t key = keys[SIDE_A][i];
        uint32_t partner = map_get(&in_b, hash_number(key, ranks[SIDE_A][i]));
        bool only = !map_get(&counts[SIDE_A], key) && !map_get(&counts[SIDE_B], key);
        if (partner != MAP_NONE && (only || likeness <= LIKE_IN_CODE)) {
            partners[SIDE_A][i] = partner;
            partners[SIDE_B][partner] = i;
        }
    }
    for (enum side side = SIDE_A; side < SIDES; side++) {
        map_finish(&counts[side]);
        free(keys[side]);
        free(ranks[side]);
    }
    map_finish(&in_b);
}

void pipelines_pair(struct pipeline_pairs *pairs, const struct pipeline_sides lists[SIDES],
                    const struct known_code *code, bool within_pass)
{
    const struct pipeline_sides *a = &lists[SIDE_A], *b = &lists[SIDE_B];
    uint32_t *const partners[SIDES] = {map_none_array(a->len), map_none_array(b->len)};
    for (enum likeness likeness = 0; likeness <= (within_pass ? LIKE_IN_PLACE : LIKE_IN_NAME);
         likeness++)
        pair_at(likeness, lists, code, partners);
    for (size_t i = 0; i < a->len; i++) {
        struct pipeline_pair *pair = array_push(pairs, (struct pipeline_pair){{a->items[i]}});
        if (partners[SIDE_A][i] != MAP_NONE)
            pair->sides[SIDE_B] = b->items[partners[SIDE_A][i]];
    }
    for (size_t i = 0; i < b->len; i++) {
        if (partners[SIDE_B][i] == MAP_NONE)
            array_add(pairs, (struct pipeline_pair){.sides[SIDE_B] = b->items[i]});
    }
    free(partners[SIDE_A]);
    free(partners[SIDE_B]);
}

const struct pipeline_side *pipeline_pair_main(const struct pipeline_pair *pair)
{
    return &pair->sides[pair->sides[SIDE_A].present ? SIDE_A : SIDE_B];
}

/* ---- Stages ---- */

/* A ray pipeline can have many of one stage, which pair in order. */
stage_pairs pipeline_pair_stages(const struct pipeline_pair *pair)
{
    stage_pairs stages = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_pipeline *pipeline = pair->sides[side].pipeline;
        for (size_t i = 0; pipeline && i < pipeline->stages.len; i++) {
            const struct inspected_stage *stage = &pipeline->stages.items[i];
            size_t at = 0;
            while (at < stages.len && (stages.items[at].sides[side] ||
                                       strcmp(stages.items[at].name, stage->stage) != 0))
                at++;
            if (at == stages.len)
                array_add(&stages, (struct stage_pair){.name = stage->stage});
            stages.items[at].sides[side] = stage;
        }
    }
    return stages;
}

bool stage_was_edited(const struct stage_pair *stage)
{
    const struct inspected_stage *a = stage->sides[SIDE_A], *b = stage->sides[SIDE_B];
    return a && b && a->spirv.hash && b->spirv.hash && strcmp(a->spirv.hash, b->spirv.hash) != 0;
}

/* ---- Shaders ---- */

/* Intel's drivers compile one stage for several widths, and tell them apart by name. */
static bool shares_stages(const struct pipeline_pair *pair, const char *stages)
{
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_pipeline *pipeline = pair->sides[side].pipeline;
        size_t count = 0;
        for (size_t i = 0; pipeline && i < pipeline->executables.len; i++)
            count += strcmp(pipeline->executables.items[i].stages, stages) == 0;
        if (count > 1)
            return true;
    }
    return false;
}

static void add_shader(shader_pairs *shaders, const struct pipeline_pair *pair, enum side side,
                       const struct inspected_executable *executable)
{
    bool by_stages = !shares_stages(pair, executable->stages);
    const char *name = by_stages ? executable->stages : executable->name;
    array_each (shader, shaders) {
        if (!shader->sides[side] && strcmp(shader->name, name) == 0) {
            shader->sides[side] = executable;
            return;
        }
    }
    array_add(shaders, (struct shader_pair){.name = name, .named_by_stages = by_stages});
    array_last(shaders)->sides[side] = executable;
}

shader_pairs pipeline_pair_shaders(const struct pipeline_pair *pair)
{
    shader_pairs shaders = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_pipeline *pipeline = pair->sides[side].pipeline;
        for (size_t i = 0; pipeline && i < pipeline->executables.len; i++)
            add_shader(&shaders, pair, side, &pipeline->executables.items[i]);
    }
    return shaders;
}

static void add_statistic(statistic_pairs *statistics, enum side side,
                          const struct inspected_statistic *statistic)
{
    array_each (known, statistics) {
        if (isnan(known->values[side]) && strcmp(known->name, statistic->name) == 0) {
            known->values[side] = statistic->value;
            return;
        }
    }
    array_add(statistics, (struct statistic_pair){statistic->name, {NAN, NAN}});
    array_last(statistics)->values[side] = statistic->value;
}

statistic_pairs shader_pair_statistics(const struct shader_pair *shader)
{
    statistic_pairs statistics = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (size_t i = 0; shader->sides[side] && i < shader->sides[side]->statistics.len; i++) {
            if (is_figure(&shader->sides[side]->statistics.items[i]))
                add_statistic(&statistics, side, &shader->sides[side]->statistics.items[i]);
        }
    }
    return statistics;
}

bool statistic_differs(const struct statistic_pair *statistic)
{
    return islessgreater(statistic->values[SIDE_A], statistic->values[SIDE_B]);
}

bool shader_pair_last_forms(const struct shader_pair *shader,
                            const struct inspected_disassembly *forms[SIDES])
{
    bool found = false;
    if (!shader->sides[SIDE_A] || !shader->sides[SIDE_B])
        return false;
    array_each (a, &shader->sides[SIDE_A]->disassembly) {
        array_each (b, &shader->sides[SIDE_B]->disassembly) {
            if (!a->text.hash || !b->text.hash || strcmp(a->name, b->name) != 0)
                continue;
            forms[SIDE_A] = a;
            forms[SIDE_B] = b;
            found = true;
        }
    }
    return found;
}

bool shader_pair_differs(const struct shader_pair *shader)
{
    const struct inspected_disassembly *forms[SIDES];
    bool differs = shader_pair_last_forms(shader, forms) &&
                   strcmp(forms[SIDE_A]->text.hash, forms[SIDE_B]->text.hash) != 0;
    const struct inspected_executable *a = shader->sides[SIDE_A], *b = shader->sides[SIDE_B];
    differs |= a && b && a->spirv && b->spirv && strcmp(a->spirv, b->spirv) != 0;
    statistic_pairs statistics = shader_pair_statistics(shader);
    array_each (statistic, &statistics)
        differs |= statistic_differs(statistic);
    array_finish(&statistics);
    return differs;
}
