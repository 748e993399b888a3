/* What differs in the work and the shaders. */
#include <math.h>
#include <string.h>

#include "compare/inspect/reasons.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/picture_sentences.h"
#include "compare/report/views/sentences.h"

/* If a side's own two runs count differently, the sides must be this many times as far apart. */
#define BEYOND_OWN_SPREAD 3
enum { MOST_SHADERS_NAMED = 2, MOST_STATISTICS_NAMED = 3 };

/* ---- Work ---- */

static const char *describe_count_change(enum work_counter counter, double a, double b)
{
    static const char *const nouns[COUNTERS] = {"vertices", "primitives", "fragments",
                                                "compute invocations"};
    if (a == 0 || b == 0)
        return words("%s %s → %s", nouns[counter], describe_amount(a), describe_amount(b));
    if (b >= 2 * a)
        return words("%s times the %s", describe_count(b / a), nouns[counter]);
    return words("%s %s %s", describe_share(100 * fabs(b - a) / a), b > a ? "more" : "fewer",
                 nouns[counter]);
}

static const char *describe_work_change(const struct pass_facts *facts)
{
    const struct pass_side_facts *a = &facts->sides[SIDE_A], *b = &facts->sides[SIDE_B];
    struct strings parts = {0};
    const char *reason = a->work.reason ? a->work.reason : b->work.reason;
    bool known = false, varies = false;
    for (enum work_counter counter = 0; counter < COUNTERS; counter++) {
        double in_a = a->work.counts[counter], in_b = b->work.counts[counter];
        double spread = fmax(
            0, fmax(fabs(in_a - a->again.counts[counter]), fabs(in_b - b->again.counts[counter])));
        if (isnan(in_a) || isnan(in_b))
            continue;
        if (facts->workload->counts_each_tile && in_a != in_b &&
            (counter == COUNTER_VERTICES || counter == COUNTER_PRIMITIVES)) {
            reason = REASON_EACH_TILE;
            continue;
        }
        known = true;
        if (fabs(in_b - in_a) > BEYOND_OWN_SPREAD * spread)
            words_add(&parts, describe_count_change(counter, in_a, in_b));
        else
            varies |= spread > 0;
    }
    if (parts.len && facts->workload->drivers_differ)
        strings_add(&parts, "as two different drivers count them");
    else if (!parts.len && varies)
        strings_add(&parts, "its work varies from run to run");
    else if (!parts.len && known)
        strings_add(&parts, reason ? "same work as far as counted" : "same work");
    if (reason)
        strings_addf(&parts, "%scounts not available (%s)", known ? "other " : "",
                     reason_in_words(reason));
    return words_join(&parts, ", ");
}

const char *describe_counting(const struct workload *workload)
{
    if (workload->facts && workload->facts->counts_each_tile)
        return "Turnip counts vertices and primitives again for each tile, so they also change "
               "with the size of its tiles.";
    if (workload->facts && workload->facts->drivers_differ)
        return "The sides ran on different drivers, which may count the same work differently.";
    return NULL;
}

/* ---- Shaders ---- */

/* Drivers name their statistics freely. Those with these words, in this order, say most. */
static size_t statistic_rank(const struct statistic_pair *statistic)
{
    static const char *const telling[] = {"spill", "gpr", "reg", "instruction"};
    size_t rank = 0;
    while (rank < COUNT_OF(telling) && !strcasestr(statistic->name, telling[rank]))
        rank++;
    /* RADV also gives its registers before scheduling. */
    return strcasestr(statistic->name, "pre-") ? COUNT_OF(telling) + 1 : rank;
}

/* The most telling of A's statistics, or of those that differ, in the driver's order. */
static const char *describe_statistics(const struct shader_pair *shader, bool changes, size_t most)
{
    struct strings parts = {0};
    size_t count = 0;
    array_each (statistic, &shader->statistics) {
        if (changes && !statistic_differs(statistic))
            continue;
        size_t before = 0;
        array_each (other, &shader->statistics) {
            int order = ORDER(statistic_rank(other), statistic_rank(statistic));
            before +=
                (!changes || statistic_differs(other)) && (order ? order < 0 : other < statistic);
        }
        count++;
        if (before < most)
            strings_addf(&parts, "%s %s%s%s", statistic->name,
                         describe_amount(statistic->values[SIDE_A]), changes ? " → " : "",
                         changes ? describe_amount(statistic->values[SIDE_B]) : "");
    }
    if (changes && count > most)
        strings_addf(&parts, "and %zu more", count - most);
    return words_join(&parts, ", ");
}

const char *describe_shader_statistics(const struct shader_pair *shader)
{
    return describe_statistics(shader, false, MOST_STATISTICS_NAMED);
}

const char *describe_shader_change(const struct shader_pair *shader, size_t most)
{
    const char *change = describe_statistics(shader, true, most);
    return !change && shader->differs ? "other code with the same statistics" : change;
}

const char *describe_shader(const struct shader_pair *shader)
{
    return shader->named_by_stages ? words("%s shader", shader->name) : shader->name;
}

/* Some programs name each pipeline after a stage, which tells none from another. */
static const char *debug_name(const struct pipeline_pair *pair)
{
    const char *name = pipeline_pair_main(pair)->name;
    array_each (shader, pair->shaders)
        name = name && strcmp(name, shader->name) == 0 ? NULL : name;
    return name;
}

const char *describe_pipeline(const struct pipeline_pair *pair)
{
    const struct inspected_pipeline *pipeline = pipeline_pair_main(pair)->pipeline;
    const char *name = debug_name(pair);
    if (name || !pipeline || !pipeline->shaders)
        return name ? name : "(unknown)";
    return words("%.8s%s%.4s", pipeline->shaders, pipeline->variant ? "/" : "",
                 pipeline->variant ? pipeline->variant : "");
}

/* "fragment shader of sky edited (20 → 35 SPIR-V instructions)", once for each edit. */
static void list_edits(struct strings *edits, const pipeline_pairs *pipelines)
{
    struct map seen = {0};
    array_each (pipeline, pipelines) {
        array_each (shader, pipeline->shaders) {
            const struct inspected_stage *a = shader->sources[SIDE_A], *b = shader->sources[SIDE_B];
            if (!a || !b || !shader->other_code ||
                ++*map_slot(&seen, hash_name(hash_name(0, a->spirv.hash), b->spirv.hash)))
                continue;
            const char *name = debug_name(pipeline);
            strings_addf(
                edits, "%s shader %s edited%s", shader->name,
                name ? words("of %s", name)
                     : words("%.8s", a->replaces ? a->replaces : a->spirv.hash),
                a->instructions && b->instructions
                    ? words(" (%zu → %zu " SPIRV_INSTRUCTIONS ")", a->instructions, b->instructions)
                    : "");
        }
    }
    map_finish(&seen);
}

const char *describe_edited_shaders(const struct comparison *comparison)
{
    struct strings edits = {0};
    array_each (workload, &comparison->workloads) {
        if (workload->facts)
            list_edits(&edits, &workload->facts->pipelines);
    }
    return words_some(&edits, MOST_SHADERS_NAMED, ", ");
}

struct changed_shader {
    const struct pipeline_pair *pipeline;
    const struct shader_pair *pair;
};

static double invocations_of(const struct changed_shader *shader)
{
    const char *stages = shader->pair->compiled[SIDE_A]->stages;
    enum work_counter counter = strstr(stages, "fragment")  ? COUNTER_FRAGMENTS
                                : strstr(stages, "compute") ? COUNTER_COMPUTE
                                                            : COUNTER_VERTICES;
    return fmax(0, shader->pipeline->sides[SIDE_A].work.counts[counter]);
}

static int busiest_first(const void *left, const void *right)
{
    const struct changed_shader *a = left, *b = right;
    int order = ORDER(invocations_of(b), invocations_of(a));
    order = order ? order : ORDER(a->pipeline, b->pipeline);
    return order ? order : strcmp(a->pair->name, b->pair->name);
}

static void list_compiled_changes(struct strings *parts, const pipeline_pairs *pipelines)
{
    ARRAY(struct changed_shader) changed = {0};
    bool all_compared = pipelines->len;
    array_each (pipeline, pipelines) {
        all_compared &= pipeline->shaders->len && !array_last(pipeline->shaders)->is_source &&
                        !pipeline_pair_reason(pipeline, SIDE_A) &&
                        !pipeline_pair_reason(pipeline, SIDE_B);
        array_each (shader, pipeline->shaders) {
            all_compared &= !shader->compiled[SIDE_A] == !shader->compiled[SIDE_B];
            if (!shader->is_source && shader->differs)
                array_add(&changed, (struct changed_shader){pipeline, shader});
        }
    }
    array_sort(&changed, busiest_first);
    for (size_t i = 0; i < changed.len && i < MOST_SHADERS_NAMED; i++) {
        const struct changed_shader *shader = &changed.items[i];
        strings_addf(parts, "%s%s: %s", describe_shader(shader->pair),
                     pipelines->len > 1 ? words(" of %s", describe_pipeline(shader->pipeline)) : "",
                     describe_shader_change(shader->pair, MOST_STATISTICS_NAMED));
    }
    if (changed.len > MOST_SHADERS_NAMED)
        strings_addf(parts, "%zu more shader%s", changed.len - MOST_SHADERS_NAMED,
                     changed.len == MOST_SHADERS_NAMED + 1 ? " differs" : "s differ");
    if (!changed.len && all_compared)
        strings_add(parts, "same shader statistics");
    array_finish(&changed);
}

/* ---- The line under a pass ---- */

const char *describe_pass_facts(const struct finding *pass)
{
    const struct pass_facts *facts = pass->facts;
    if (!facts || !workload_facts_have_both(facts->workload) || !finding_is_matched(pass))
        return NULL;
    struct strings parts = {0}, edits = {0};
    words_add(&parts, describe_work_change(facts));
    list_edits(&edits, &facts->pipelines);
    words_add(&parts, words_some(&edits, MOST_SHADERS_NAMED, ", "));
    list_compiled_changes(&parts, &facts->pipelines);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        size_t alone = 0;
        array_each (pipeline, &facts->pipelines)
            alone += !pipeline->sides[!side].present;
        if (alone && !isnan(facts->sides[!side].work.draws))
            strings_addf(&parts, "%s %s", words_count(alone, "pipeline"),
                         side == SIDE_A ? "no longer used" : "newly used");
    }
    /* That the others are as they were is said once, for the whole workload. */
    struct judgement judgement = pass_picture(pass);
    if (judgement_fails(&judgement))
        strings_addf(&parts, "picture %s", describe_judgement(&judgement));
    return words_join(&parts, "; ");
}
