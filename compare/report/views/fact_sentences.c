#include "compare/report/views/fact_sentences.h"

#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/inspect/reasons.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/picture_sentences.h"

/* If a side's own two runs count differently, the sides must be this many times as far apart. */
#define BEYOND_OWN_SPREAD 3
enum { MOST_SHADERS_NAMED = 2, MOST_STATISTICS_NAMED = 3 };

/* ---- Work ---- */

static char *describe_count_change(enum work_counter counter, double a, double b)
{
    static const char *const nouns[COUNTERS] = {"vertices", "primitives", "fragments",
                                                "compute invocations"};
    if (a == 0 || b == 0)
        return xasprintf("%s %s → %s", nouns[counter], describe_amount(a).text,
                         describe_amount(b).text);
    if (b >= 2 * a)
        return xasprintf("%s times the %s", describe_count(b / a).text, nouns[counter]);
    return xasprintf("%s %s %s", describe_share(100 * fabs(b - a) / a).text,
                     b > a ? "more" : "fewer", nouns[counter]);
}

static char *describe_work_change(const struct pass_facts *facts)
{
    const struct pass_side_facts *a = &facts->sides[SIDE_A], *b = &facts->sides[SIDE_B];
    struct strings parts = {0};
    const char *reason = a->work.reason ? a->work.reason : b->work.reason;
    bool known = false, varies = false;
    for (enum work_counter counter = 0; counter < COUNTERS; counter++) {
        double in_a = a->work.counts[counter], in_b = b->work.counts[counter];
        double spread =
            fmax(0, fmax(fabs(in_a - a->again[counter]), fabs(in_b - b->again[counter])));
        if (isnan(in_a) || isnan(in_b))
            continue;
        if (facts->workload->counts_each_tile && in_a != in_b &&
            (counter == COUNTER_VERTICES || counter == COUNTER_PRIMITIVES)) {
            reason = REASON_EACH_TILE;
            continue;
        }
        known = true;
        if (fabs(in_b - in_a) > BEYOND_OWN_SPREAD * spread)
            array_add(&parts, describe_count_change(counter, in_a, in_b));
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
    return strings_join_or_null(&parts, ", ");
}

/* ---- Shaders ---- */

/* Drivers name their statistics freely. Those with these words, in this order, say most. */
static size_t statistic_rank(const struct statistic_pair *statistic)
{
    static const char *const words[] = {"spill", "gpr", "reg", "instruction"};
    size_t rank = 0;
    while (rank < COUNT_OF(words) && !strcasestr(statistic->name, words[rank]))
        rank++;
    /* RADV also gives its registers before scheduling. */
    return strcasestr(statistic->name, "pre-") ? COUNT_OF(words) + 1 : rank;
}

/* The most telling of its statistics, or of those that differ. Returns how many there are. */
static size_t list_statistics(struct strings *parts, const struct shader_pair *shader, bool changes,
                              size_t most)
{
    statistic_pairs statistics = shader_pair_statistics(shader);
    size_t count = 0;
    array_each (statistic, &statistics) {
        if (changes && !statistic_differs(statistic))
            continue;
        size_t before = 0;
        array_each (other, &statistics) {
            int order = ORDER(statistic_rank(other), statistic_rank(statistic));
            before +=
                (!changes || statistic_differs(other)) && (order ? order < 0 : other < statistic);
        }
        count++;
        if (before < most)
            strings_addf(parts, "%s %s%s%s", statistic->name,
                         describe_amount(statistic->values[SIDE_A]).text, changes ? " → " : "",
                         changes ? describe_amount(statistic->values[SIDE_B]).text : "");
    }
    array_finish(&statistics);
    return count;
}

char *describe_shader_statistics(const struct shader_pair *shader)
{
    struct strings parts = {0};
    list_statistics(&parts, shader, false, MOST_STATISTICS_NAMED);
    return strings_join_or_null(&parts, ", ");
}

char *describe_shader_change(const struct shader_pair *shader, size_t most)
{
    struct strings parts = {0};
    size_t differing = list_statistics(&parts, shader, true, most);
    if (differing > parts.len)
        strings_addf(&parts, "and %zu more", differing - parts.len);
    if (!differing && shader_pair_differs(shader))
        strings_add(&parts, "other code with the same statistics");
    return strings_join_or_null(&parts, ", ");
}

char *describe_shader_name(const struct shader_pair *shader)
{
    return xasprintf("%s%s", shader->name, shader->named_by_stages ? " shader" : "");
}

char *describe_pipeline(const struct pipeline_pair *pair)
{
    const struct pipeline_side *main = pipeline_pair_main(pair);
    const struct inspected_pipeline *pipeline = main->pipeline;
    if (main->name || !pipeline || !pipeline->shaders)
        return xstrdup(main->name ? main->name : "(unknown)");
    return xasprintf("%.8s%s%.4s", pipeline->shaders, pipeline->variant ? "/" : "",
                     pipeline->variant ? pipeline->variant : "");
}

struct changed_shader {
    const struct pipeline_pair *pipeline;
    struct shader_pair pair;
    double invocations;
};

static int busiest_first(const void *left, const void *right)
{
    const struct changed_shader *a = left, *b = right;
    int order = ORDER(b->invocations, a->invocations);
    order = order ? order : ORDER(a->pipeline, b->pipeline);
    return order ? order : strcmp(a->pair.name, b->pair.name);
}

static double invocations_of(const struct pipeline_pair *pipeline, const struct shader_pair *shader)
{
    const char *stages = shader->sides[SIDE_A]->stages;
    enum work_counter counter = strstr(stages, "fragment")  ? COUNTER_FRAGMENTS
                                : strstr(stages, "compute") ? COUNTER_COMPUTE
                                                            : COUNTER_VERTICES;
    return fmax(0, pipeline->sides[SIDE_A].work.counts[counter]);
}

static void add_changed_shader(struct strings *parts, const struct changed_shader *shader,
                               bool with_pipeline)
{
    char *name = describe_shader_name(&shader->pair),
         *pipeline = describe_pipeline(shader->pipeline);
    char *change = describe_shader_change(&shader->pair, MOST_STATISTICS_NAMED);
    strings_addf(parts, "%s%s%s: %s", name, with_pipeline ? " of " : "",
                 with_pipeline ? pipeline : "", change);
    free(change);
    free(pipeline);
    free(name);
}

/* "fragment shader of sky edited (20 → 35 SPIR-V instructions)", once for each edit. */
static void list_edits(struct strings *edits, const struct pipeline_pairs *pipelines)
{
    struct map seen = {0};
    array_each (pipeline, pipelines) {
        stage_pairs stages = pipeline_pair_stages(pipeline);
        array_each (stage, &stages) {
            const struct inspected_stage *a = stage->sides[SIDE_A], *b = stage->sides[SIDE_B];
            if (!stage_was_edited(stage) ||
                ++*map_slot(&seen, hash_name(hash_name(0, a->spirv.hash), b->spirv.hash)))
                continue;
            const char *name = pipeline_pair_main(pipeline)->name;
            char *which = name ? xasprintf(" of %s", name)
                               : xasprintf(" %.8s", a->replaces ? a->replaces : a->spirv.hash);
            char *size = a->instructions && b->instructions
                             ? xasprintf(" (%zu → %zu " SPIRV_INSTRUCTIONS ")", a->instructions,
                                         b->instructions)
                             : xstrdup("");
            strings_addf(edits, "%s shader%s edited%s", stage->name, which, size);
            free(size);
            free(which);
        }
        array_finish(&stages);
    }
    map_finish(&seen);
}

/* Finishes the list. */
static char *describe_edits(struct strings *edits)
{
    struct strings parts = {0};
    for (size_t i = 0; i < edits->len && i < MOST_SHADERS_NAMED; i++)
        strings_add(&parts, edits->items[i]);
    if (edits->len > parts.len)
        strings_addf(&parts, "and %zu more", edits->len - parts.len);
    strings_finish(edits);
    return strings_join_or_null(&parts, ", ");
}

char *describe_edited_shaders(const struct comparison *comparison)
{
    struct strings edits = {0};
    array_each (workload, &comparison->workloads) {
        if (workload->facts)
            list_edits(&edits, &workload->facts->pipelines);
    }
    return describe_edits(&edits);
}

static void add_shader_changes(struct strings *parts, const struct pass_facts *facts)
{
    ARRAY(struct changed_shader) changed = {0};
    size_t compared = 0, alone[SIDES] = {0};
    bool all_compared = true;
    struct strings edits = {0};
    list_edits(&edits, &facts->pipelines);
    strings_take(parts, describe_edits(&edits));
    array_each (pipeline, &facts->pipelines) {
        for (enum side side = SIDE_A; side < SIDES; side++)
            alone[side] += !pipeline->sides[!side].present;
        shader_pairs shaders = pipeline_pair_shaders(pipeline);
        all_compared &= shaders.len > 0;
        array_each (shader, &shaders) {
            const struct inspected_executable *a = shader->sides[SIDE_A],
                                              *b = shader->sides[SIDE_B];
            bool both = a && b && !a->spirv && !b->spirv;
            compared += both;
            all_compared &= both;
            if (both && shader_pair_differs(shader))
                array_add(&changed, (struct changed_shader){pipeline, *shader,
                                                            invocations_of(pipeline, shader)});
        }
        array_finish(&shaders);
    }
    array_sort(&changed, busiest_first);
    for (size_t i = 0; i < changed.len && i < MOST_SHADERS_NAMED; i++)
        add_changed_shader(parts, &changed.items[i], facts->pipelines.len > 1);
    if (changed.len > MOST_SHADERS_NAMED)
        strings_addf(parts, "%zu more shader%s", changed.len - MOST_SHADERS_NAMED,
                     changed.len == MOST_SHADERS_NAMED + 1 ? " differs" : "s differ");
    if (!changed.len && compared && all_compared)
        strings_add(parts, "same shader statistics");
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (alone[side] && !isnan(facts->sides[!side].work.draws))
            strings_addf(parts, "%zu pipeline%s %s", alone[side], text_plural(alone[side]),
                         side == SIDE_A ? "no longer used" : "newly used");
    }
    array_finish(&changed);
}

/* ---- The line under a pass ---- */

char *describe_pass_facts(const struct finding *pass)
{
    const struct pass_facts *facts = pass->facts;
    if (!facts || !workload_facts_have_both(facts->workload) || !finding_is_matched(pass))
        return NULL;
    struct strings parts = {0};
    strings_take(&parts, describe_work_change(facts));
    add_shader_changes(&parts, facts);
    /* That the others are as they were is said once, for the whole workload. */
    struct judgement judgement = pass_picture(pass);
    if (judgement_fails(&judgement)) {
        char *picture = describe_judgement(&judgement);
        strings_addf(&parts, "picture %s", picture);
        free(picture);
    }
    return strings_join_or_null(&parts, "; ");
}
