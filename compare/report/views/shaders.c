#include "compare/report/views/shaders.h"

#include <math.h>

#include "compare/inspect/reasons.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/sentences.h"

/* ---- Summing up ---- */

static void add_statistic(struct shader_summary *summary, const struct statistic_pair *statistic,
                          const struct findings *passes)
{
    const double values[SIDES] = {statistic->values[SIDE_A],
                                  statistic->values[summary->one_side ? SIDE_A : SIDE_B]};
    if (isnan(values[SIDE_A]) || isnan(values[SIDE_B]))
        return;
    uint64_t key = hash_name(0, statistic->name);
    uint32_t *place = map_slot(&summary->places, key);
    if (*place == MAP_NONE) {
        *place = (uint32_t)summary->statistics.len;
        array_add(&summary->statistics, (struct statistic_total){.name = statistic->name});
    }
    struct statistic_total *total = &summary->statistics.items[*place];
    bool differs = statistic_differs(statistic);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        total->all[side] += values[side];
        total->affected[side] += differs ? values[side] : 0;
    }
    total->lower += values[SIDE_B] < values[SIDE_A];
    total->higher += values[SIDE_B] > values[SIDE_A];
    array_each (pass, passes) {
        if (differs && ++*map_slot(&summary->places, hash_number(key, (uintptr_t)*pass)) == 0)
            array_add(&total->passes, *pass);
    }
}

static bool counts(const struct shader_summary *summary, const struct shader_pair *shader,
                   enum side side)
{
    return summary->compiled ? shader->compiled[side] != NULL
                             : shader->sources[side] && shader->sources[side]->instructions;
}

static void add_pipeline(struct shader_summary *summary, const struct workload *workload,
                         const struct pipeline_pair *pipeline, const struct findings *passes)
{
    for (enum side side = SIDE_A; side < SIDES && !summary->reason; side++)
        summary->reason = pipeline_pair_reason(pipeline, side);
    array_each (pair, pipeline->shaders) {
        bool in_a = counts(summary, pair, SIDE_A),
             in_b = summary->one_side ? in_a : counts(summary, pair, SIDE_B);
        summary->alone[in_a ? SIDE_A : SIDE_B] += in_a != in_b;
        if (!in_a || !in_b)
            continue;
        struct compared_shader shader = {workload, pipeline, .pair = pair};
        array_each (pass, passes)
            array_add(&shader.passes, *pass);
        array_add(&summary->shaders, shader);
        summary->differing += pair->differs;
        array_each (statistic, &pair->statistics)
            add_statistic(summary, statistic, passes);
    }
}

static void add_workload(struct shader_summary *summary, const struct workload *workload)
{
    const pipeline_pairs *pipelines = &workload->facts->pipelines;
    struct findings *users = xcalloc(pipelines->len, sizeof(*users));
    struct map places = {0};
    for (uint32_t i = 0; i < SIDES * pipelines->len; i++) {
        const struct inspected_pipeline *own =
            pipelines->items[i / SIDES].sides[i % SIDES].pipeline;
        *map_slot(&places, (uintptr_t)own) = own ? i / SIDES : MAP_NONE;
    }
    array_each (pass, &workload->passes) {
        array_each (used, &(*pass)->facts->pipelines) {
            for (enum side side = SIDE_A; side < SIDES; side++) {
                uint32_t i = map_get(&places, (uintptr_t)used->sides[side].pipeline);
                if (i != MAP_NONE && (!users[i].len || *array_last(&users[i]) != *pass))
                    array_add(&users[i], *pass);
            }
        }
    }
    for (size_t i = 0; i < pipelines->len; i++) {
        if (users[i].len || !workload->narrowed)
            add_pipeline(summary, workload, &pipelines->items[i], &users[i]);
        array_finish(&users[i]);
    }
    map_finish(&places);
    free(users);
}

void shader_summary_init(struct shader_summary *summary, const struct comparison *comparison)
{
    *summary = (struct shader_summary){.one_side = !comparison->alias_b};
    array_each (workload, &comparison->workloads) {
        for (size_t i = 0; workload->facts && i < workload->facts->pipelines.len; i++) {
            const struct inspected_pipeline *pipeline =
                pipeline_pair_main(&workload->facts->pipelines.items[i])->pipeline;
            summary->compiled |= pipeline && !pipeline->reason && pipeline->executables.len;
        }
    }
    array_each (workload, &comparison->workloads) {
        if (workload->facts && (summary->one_side || workload_is_inspected(workload))) {
            add_workload(summary, workload);
            summary->inspected = true;
        }
    }
    summary->reason = summary->inspected ? summary->reason : REASON_NOT_INSPECTED;
}

void shader_summary_finish(struct shader_summary *summary)
{
    array_each (shader, &summary->shaders)
        array_finish(&shader->passes);
    array_each (total, &summary->statistics)
        array_finish(&total->passes);
    array_finish(&summary->shaders);
    array_finish(&summary->statistics);
    map_finish(&summary->places);
}

/* ---- Telling it ---- */

const char *describe_shader_counts(const struct shader_summary *summary)
{
    const size_t *alone = summary->alone;
    const char *reason = summary->reason ? reason_in_words(summary->reason) : NULL;
    if (!summary->shaders.len && reason)
        return words("Shader statistics are not available (%s).", reason);
    const char *count = words_count(summary->shaders.len, "shader");
    if (!summary->one_side)
        count = words("%zu of %s %s", summary->differing, count,
                      summary->compiled ? "compiled differently" : "changed");
    const char *unpaired = alone[SIDE_A] || alone[SIDE_B]
                               ? words("%zu lost and %zu gained", alone[SIDE_A], alone[SIDE_B])
                               : NULL;
    const char *missing = summary->compiled ? "some have no statistics ("
                                            : "the compiler's statistics are not available (";
    return words("%s.", WORDS_OF("; ", count, unpaired, words_around(missing, reason, ")")));
}

static struct total time_of(const struct statistic_total *total, const struct criteria *criteria)
{
    return total->passes.len ? total_of(&total->passes, SUM_PER_FRAME, criteria)
                             : (struct total){0};
}

static void add_sums(json_t *row, const char *name, const double sums[SIDES])
{
    double a = sums[SIDE_A], b = sums[SIDE_B];
    json_put(row, name, json_text(words("%s → %s", describe_amount(a), describe_amount(b))));
    json_put(row, words("%s_percent", name), json_number(100 * (b - a) / fabs(a)));
}

struct table shader_summary_table(const struct shader_summary *summary,
                                  const struct criteria *criteria, bool all)
{
    static const struct column columns[] = {
        {"statistic", .type = CELL_TITLE},
        {"total", CELL_FIGURE, .heading = "in all shaders"},
        {"total_percent", CELL_CHANGE, .heading = ""},
        {"affected", CELL_FIGURE, .heading = "in affected ones"},
        {"affected_percent", CELL_CHANGE, .heading = ""},
        {"lower", .type = CELL_COUNT},
        {"higher", .type = CELL_COUNT},
        {"times", CELL_FIGURE, .heading = "their passes per frame"},
        {"time_change", CELL_FIGURE, .heading = ""},
        {0},
    };
    static const struct table_kind kind = {"statistic", .columns = columns};
    struct table table = {.kind = &kind};
    array_each (total, &summary->statistics) {
        if (!all && !total->lower && !total->higher)
            continue;
        json_t *row = JSON_OBJECT_OF({"statistic", json_text(total->name)},
                                     {"lower", json_count(total->lower)},
                                     {"higher", json_count(total->higher)});
        struct change time = time_of(total, criteria).change;
        add_sums(row, "total", total->all);
        if (total->lower || total->higher)
            add_sums(row, "affected", total->affected);
        if (total->passes.len)
            JSON_ADD(row,
                     {"times", json_text(words("%s → %s", describe_duration(time.ns[SIDE_A]),
                                               describe_duration(time.ns[SIDE_B])))},
                     {"time_change", json_text(describe_change(&time))});
        table_add_json(&table, row);
    }
    table_arrange(&table, NULL, FOR_PEOPLE);
    return table;
}

static json_t *sums_json(const double sums[SIDES])
{
    return JSON_OBJECT_OF({"a", json_number(sums[SIDE_A])}, {"b", json_number(sums[SIDE_B])});
}

json_t *json_shader_summary(const struct shader_summary *summary, const struct criteria *criteria)
{
    json_t *statistics = json_array();
    array_each (total, &summary->statistics) {
        struct total time = time_of(total, criteria);
        json_array_append_new(statistics, JSON_OBJECT_OF({"name", json_text(total->name)},
                                                         {"all", sums_json(total->all)},
                                                         {"affected", sums_json(total->affected)},
                                                         {"lower", json_count(total->lower)},
                                                         {"higher", json_count(total->higher)},
                                                         {"passes", json_total(&time)}));
    }
    return JSON_OBJECT_OF(
        {"compared", json_count(summary->shaders.len)},
        {"differing", json_count(summary->differing)}, {"lost", json_count(summary->alone[SIDE_A])},
        {"gained", json_count(summary->alone[SIDE_B])},
        {"not_available", json_text(summary->reason)}, {"statistics", statistics});
}

void list_inspection_notes(struct strings *notes, const struct result *result,
                           const struct comparison *comparison,
                           const struct shader_summary *summary)
{
    array_each (workload, &comparison->workloads) {
        const char *note = describe_counting(workload);
        if (workload->facts && !workload_is_inspected(workload))
            note = words("Of %s, only %s was inspected; run utc-gather --inspect.", workload->name,
                         workload->facts->aliases[SIDE_A] ? result->alias_a : comparison->alias_b);
        if (note)
            strings_add_once(notes, note);
    }
    if (summary->inspected && !summary->differing)
        strings_add(notes, describe_shader_counts(summary));
    if (summary->inspected)
        strings_addf(notes, "For all that is known of a pass, run utc-compare explain%s.",
                     summary->differing ? "; for all shaders, utc-compare shaders" : "");
}
