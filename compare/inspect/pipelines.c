#include "compare/inspect/pipelines.h"

#include <math.h>
#include <string.h>

static bool is_figure(const struct inspected_statistic *statistic)
{
    return !strcasestr(statistic->name, "hash");
}

bool statistic_differs(const struct statistic_pair *statistic)
{
    return islessgreater(statistic->values[SIDE_A], statistic->values[SIDE_B]);
}

/* ---- Shaders. Their parts pair by name, and several of one name pair in order ---- */

static void add_statistic(struct shader_pair *shader, enum side side, const char *name,
                          double value)
{
    struct statistic_pair *found = NULL;
    array_each (known, &shader->statistics)
        found = !found && isnan(known->values[side]) && !strcmp(known->name, name) ? known : found;
    if (!found)
        found = array_push(&shader->statistics, (struct statistic_pair){name, {NAN, NAN}});
    found->values[side] = value;
    shader->differs |= statistic_differs(found);
}

static void add_form(struct shader_pair *shader, enum side side, const char *name,
                     const struct stored_file *file)
{
    struct form_pair *found = NULL;
    array_each (known, &shader->forms)
        found = !found && !known->files[side] && !strcmp(known->name, name) ? known : found;
    found = found ? found : array_push(&shader->forms, (struct form_pair){.name = name});
    found->files[side] = file;
}

static struct shader_pair *find_shader(shader_pairs *shaders, enum side side,
                                       struct shader_pair wanted)
{
    array_each (shader, shaders) {
        if (shader->is_source == wanted.is_source && !shader->sources[side] &&
            !shader->compiled[side] && strcmp(shader->name, wanted.name) == 0)
            return shader;
    }
    return array_push(shaders, wanted);
}

static void add_sources(shader_pairs *shaders, const struct pipeline_pair *pair, enum side side)
{
    array_each (stage, &pair->sides[side].pipeline->stages) {
        struct shader_pair *shader =
            find_shader(shaders, side, (struct shader_pair){stage->stage, true, .is_source = true});
        shader->sources[side] = stage;
        add_form(shader, side, "SPIR-V", &stage->spirv);
        if (stage->instructions)
            add_statistic(shader, side, SPIRV_INSTRUCTIONS, (double)stage->instructions);
    }
}

/* Intel's drivers compile one stage for several widths, and tell them apart by name. */
static bool shares_stages(const struct pipeline_pair *pair, const char *stages)
{
    size_t counts[SIDES] = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_pipeline *pipeline = pair->sides[side].pipeline;
        for (size_t i = 0; pipeline && i < pipeline->executables.len; i++)
            counts[side] += strcmp(pipeline->executables.items[i].stages, stages) == 0;
    }
    return counts[SIDE_A] > 1 || counts[SIDE_B] > 1;
}

static void add_compiled(shader_pairs *shaders, const struct pipeline_pair *pair, enum side side)
{
    array_each (executable, &pair->sides[side].pipeline->executables) {
        bool by_stages = !shares_stages(pair, executable->stages);
        const char *name = by_stages ? executable->stages : executable->name;
        struct shader_pair *shader =
            find_shader(shaders, side, (struct shader_pair){name, .named_by_stages = by_stages});
        shader->compiled[side] = executable;
        array_each (form, &executable->disassembly)
            add_form(shader, side, form->name, &form->text);
        array_each (statistic, &executable->statistics) {
            if (is_figure(statistic))
                add_statistic(shader, side, statistic->name, statistic->value);
        }
    }
}

static void compare_code(struct shader_pair *shader)
{
    array_each (form, &shader->forms) {
        const struct stored_file *a = form->files[SIDE_A], *b = form->files[SIDE_B];
        if (a && b && a->hash && b->hash) {
            shader->last_form = form;
            shader->other_code = strcmp(a->hash, b->hash) != 0;
        }
    }
    shader->differs |= shader->other_code;
}

static const shader_pairs *pair_shaders(struct pipeline_pairer *pairer,
                                        const struct pipeline_pair *pair)
{
    const void *pipelines[] = {pair->sides[SIDE_A].pipeline, pair->sides[SIDE_B].pipeline};
    uint32_t *place = map_slot(&pairer->places, hash_bytes(0, pipelines, sizeof(pipelines)));
    if (*place != MAP_NONE)
        return pairer->shaders.items[*place];
    *place = (uint32_t)pairer->shaders.len;
    shader_pairs *shaders = *array_push(&pairer->shaders, xcalloc(1, sizeof(*shaders)));
    for (int compiled = 0; compiled < 2; compiled++) {
        for (enum side side = SIDE_A; side < SIDES; side++) {
            if (pipelines[side])
                (compiled ? add_compiled : add_sources)(shaders, pair, side);
        }
    }
    array_each (shader, shaders)
        compare_code(shader);
    return shaders;
}

/* ---- Pipelines ---- */

static uint64_t code_key(const struct inspected_pipeline *pipeline)
{
    return pipeline ? hash_name(hash_name(1, pipeline->shaders), pipeline->variant) : 1;
}

void pipeline_pairer_init(struct pipeline_pairer *pairer,
                          const struct inspected_alias *const aliases[SIDES])
{
    *pairer = (struct pipeline_pairer){0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspection *inspection = aliases[side] ? aliases[side]->inspections : NULL;
        for (size_t i = 0; inspection && i < inspection->pipelines.len; i++)
            *map_slot(&pairer->code[side], code_key(&inspection->pipelines.items[i])) = 0;
    }
}

void pipeline_pairer_finish(struct pipeline_pairer *pairer)
{
    array_each (shaders, &pairer->shaders) {
        array_each (shader, *shaders) {
            array_finish(&shader->statistics);
            array_finish(&shader->forms);
        }
        array_finish(*shaders);
        free(*shaders);
    }
    array_finish(&pairer->shaders);
    map_finish(&pairer->places);
    map_finish(&pairer->code[SIDE_A]);
    map_finish(&pairer->code[SIDE_B]);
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

/* Moves those of B that find a partner into the pairs. Several with one key pair in order, unless
 * they were edited. */
static void pair_at(enum likeness likeness, pipeline_pairs *pairs, pipeline_sides *of_b,
                    const struct map code[SIDES])
{
    struct map counts = {0}, counts_b = {0}, ranks = {0}, places = {0};
    array_each (pair, pairs) {
        uint64_t key =
            pair->sides[SIDE_B].present ? 0 : pairing_key(pair->sides, likeness, &code[SIDE_B]);
        if (key)
            *map_slot(&places, hash_number(key, ++*map_slot(&counts, key))) =
                (uint32_t)(pair - pairs->items);
    }
    array_each (own, of_b)
        ++*map_slot(&counts_b, pairing_key(own, likeness, &code[SIDE_A]));
    size_t left = 0;
    array_each (own, of_b) {
        uint64_t key = pairing_key(own, likeness, &code[SIDE_A]);
        uint32_t place = map_get(&places, hash_number(key, ++*map_slot(&ranks, key)));
        bool only = !map_get(&counts, key) && !map_get(&counts_b, key);
        if (place < pairs->len && (only || likeness <= LIKE_IN_CODE))
            pairs->items[place].sides[SIDE_B] = *own;
        else
            of_b->items[left++] = *own;
    }
    of_b->len = left;
    map_finish(&counts);
    map_finish(&counts_b);
    map_finish(&ranks);
    map_finish(&places);
}

void pipelines_pair(struct pipeline_pairer *pairer, pipeline_pairs *pairs,
                    pipeline_sides lists[SIDES], bool within_pass)
{
    array_each (own, &lists[SIDE_A])
        array_add(pairs, (struct pipeline_pair){.sides[SIDE_A] = *own});
    for (enum likeness likeness = 0; likeness <= (within_pass ? LIKE_IN_PLACE : LIKE_IN_NAME);
         likeness++)
        pair_at(likeness, pairs, &lists[SIDE_B], pairer->code);
    array_each (own, &lists[SIDE_B])
        array_add(pairs, (struct pipeline_pair){.sides[SIDE_B] = *own});
    array_each (pair, pairs)
        pair->shaders = pair_shaders(pairer, pair);
    array_finish(&lists[SIDE_A]);
    array_finish(&lists[SIDE_B]);
}

const struct pipeline_side *pipeline_pair_main(const struct pipeline_pair *pair)
{
    return &pair->sides[pair->sides[SIDE_A].present ? SIDE_A : SIDE_B];
}

const char *pipeline_pair_reason(const struct pipeline_pair *pair, enum side side)
{
    return pair->sides[side].pipeline ? pair->sides[side].pipeline->reason : NULL;
}
