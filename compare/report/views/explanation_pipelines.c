/* The sections of an explanation on a pass's pipelines and their shaders. */
#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/inspect/reasons.h"
#include "compare/report/views/explanation.h"
#include "compare/report/views/fact_sentences.h"

enum { MOST_PIPELINES = 4, MOST_DIFF_LINES = 40 };

static char *path_of(const struct workload_facts *facts, enum side side, enum stored_kind kind,
                     struct stored_file file)
{
    return file.hash ? inspection_stored_path(facts->aliases[side]->folder, kind, file.hash) : NULL;
}

const struct file_diff *shader_diff(struct diff_cache *diffs, const struct shader_pair *shader,
                                    const struct workload_facts *facts)
{
    const struct inspected_disassembly *forms[SIDES];
    if (!shader_pair_last_forms(shader, forms) ||
        strcmp(forms[SIDE_A]->text.hash, forms[SIDE_B]->text.hash) == 0)
        return NULL;
    char *a = path_of(facts, SIDE_A, STORED_DISASSEMBLY, forms[SIDE_A]->text),
         *b = path_of(facts, SIDE_B, STORED_DISASSEMBLY, forms[SIDE_B]->text);
    const struct file_diff *diff = diff_cache_get(diffs, a, b, false);
    free(a);
    free(b);
    return diff;
}

const struct file_diff *stage_diff(struct diff_cache *diffs, const struct stage_pair *stage,
                                   const struct workload_facts *facts)
{
    if (!stage_was_edited(stage))
        return NULL;
    char *a = path_of(facts, SIDE_A, STORED_SHADER, stage->sides[SIDE_A]->spirv),
         *b = path_of(facts, SIDE_B, STORED_SHADER, stage->sides[SIDE_B]->spirv);
    const struct file_diff *diff = diff_cache_get(diffs, a, b, true);
    free(a);
    free(b);
    return diff;
}

/* ---- Shaders ---- */

/* The diff is NULL where the two are the same. */
static void add_diff(struct explanation_section *section, const char *what,
                     const struct file_diff *diff, bool all)
{
    size_t lines = diff ? diff->lines.len : 0,
           shown = all || lines < MOST_DIFF_LINES ? lines : MOST_DIFF_LINES;
    if (diff && diff->problem)
        strings_addf(&section->sentences, "Its %s is not available (%s).", what, diff->problem);
    else if (shown == lines)
        strings_addf(&section->sentences, "Its %s %s.", what,
                     lines ? "differs as below" : "is the same");
    else
        strings_addf(
            &section->sentences,
            "Its %s differs. Below are %zu of %zu lines; utc-compare explain --all has them all.",
            what, shown, lines);
    for (size_t i = 0; i < shown; i++)
        strings_add(&section->diff, diff->lines.items[i]);
}

static const struct inspected_disassembly *form_named(const struct inspected_executable *executable,
                                                      const char *name)
{
    for (size_t i = 0; executable && i < executable->disassembly.len; i++) {
        if (strcmp(executable->disassembly.items[i].name, name) == 0)
            return &executable->disassembly.items[i];
    }
    return NULL;
}

static void add_shader(struct explanation *explanation, const struct explained_pass *subject,
                       const char *pipeline, const struct shader_pair *shader,
                       struct diff_cache *diffs, bool all)
{
    const struct inspected_executable *a = shader->sides[SIDE_A], *b = shader->sides[SIDE_B];
    char *name = describe_shader_name(shader);
    struct explanation_section *section =
        explanation_add(explanation, "Pipeline %s: %s", pipeline, name);
    free(name);
    statistic_pairs statistics = shader_pair_statistics(shader);
    array_each (statistic, &statistics)
        explanation_add_amounts(section, statistic->name, statistic->values[SIDE_A],
                                statistic->values[SIDE_B]);
    array_finish(&statistics);
    explanation_add_amounts(section, "subgroup size",
                            a && a->subgroup_size ? (double)a->subgroup_size : NAN,
                            b && b->subgroup_size ? (double)b->subgroup_size : NAN);
    const struct inspected_executable *either = a ? a : b;
    for (size_t i = 0; either && i < either->disassembly.len; i++) {
        const struct inspected_disassembly *form = &either->disassembly.items[i];
        char *paths[SIDES];
        for (enum side side = SIDE_A; side < SIDES; side++) {
            const struct inspected_disassembly *own = form_named(shader->sides[side], form->name);
            paths[side] =
                own ? path_of(subject->workload->facts, side, STORED_DISASSEMBLY, own->text) : NULL;
        }
        explanation_add_files(section, subject, form->name, paths);
    }
    const struct inspected_disassembly *forms[SIDES];
    if (shader_pair_last_forms(shader, forms))
        add_diff(section, forms[SIDE_A]->name, shader_diff(diffs, shader, subject->workload->facts),
                 all);
    else if (a && b)
        strings_add(&section->sentences,
                    "Its disassembly is not available (the driver gave no text).");
}

/* ---- Pipelines ---- */

static void add_stage(struct explanation_section *section, const struct explained_pass *subject,
                      const struct stage_pair *stage)
{
    char *what = xasprintf("%s SPIR-V", stage->name),
         *label = xasprintf("%s " SPIRV_INSTRUCTIONS, stage->name), *paths[SIDES];
    double sizes[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_stage *own = stage->sides[side];
        sizes[side] = own && own->instructions ? (double)own->instructions : NAN;
        paths[side] =
            own ? path_of(subject->workload->facts, side, STORED_SHADER, own->spirv) : NULL;
        if (own && !paths[side])
            strings_addf(&section->sentences, "The %s of %s is not available (%s).", what,
                         explained_alias(subject, side), reason_in_words(own->spirv.reason));
    }
    explanation_add_amounts(section, label, sizes[SIDE_A], sizes[SIDE_B]);
    explanation_add_files(section, subject, what, paths);
    free(label);
    free(what);
}

static void add_stages(struct explanation *explanation, const struct explained_pass *subject,
                       const struct pipeline_pair *pair, const char *name, struct diff_cache *diffs,
                       bool all)
{
    stage_pairs stages = pipeline_pair_stages(pair);
    array_each (stage, &stages)
        add_stage(array_last(explanation), subject, stage);
    array_each (stage, &stages) {
        const struct file_diff *diff = stage_diff(diffs, stage, subject->workload->facts);
        if (diff)
            add_diff(explanation_add(explanation, "Pipeline %s: the edit to its %s shader", name,
                                     stage->name),
                     diff->form, diff, all);
    }
    array_finish(&stages);
}

static void add_pipeline(struct explanation *explanation, const struct explained_pass *subject,
                         const struct pipeline_pair *pair, struct diff_cache *diffs, bool all)
{
    static const struct work_done none = {NAN, {NAN, NAN, NAN, NAN}, NULL};
    const struct pipeline_side *a = &pair->sides[SIDE_A], *b = &pair->sides[SIDE_B];
    char *name = describe_pipeline(pair);
    struct explanation_section *section = explanation_add(explanation, "Pipeline %s", name);
    if (subject->pass->facts->pipelines.len > 1)
        explanation_add_counts(section, subject,
                               (const struct work_done *const[]){a->present ? &a->work : &none,
                                                                 b->present ? &b->work : &none});
    for (enum side side = SIDE_A; side < explained_sides(subject); side++) {
        const struct inspected_pipeline *own = pair->sides[side].pipeline;
        if (!pair->sides[side].present && !isnan(subject->pass->facts->sides[side].work.draws))
            strings_addf(&section->sentences, "Only %s uses it here.",
                         explained_alias(subject, !side));
        if (!own || !own->reason)
            continue;
        bool alike = explained_sides(subject) < SIDES ||
                     (a->pipeline && b->pipeline && a->pipeline->reason && b->pipeline->reason &&
                      strcmp(a->pipeline->reason, b->pipeline->reason) == 0);
        if (!alike || side == SIDE_A)
            strings_addf(&section->sentences, "Statistics%s%s are not available (%s).",
                         alike ? "" : " of ", alike ? "" : explained_alias(subject, side),
                         reason_in_words(own->reason));
    }
    add_stages(explanation, subject, pair, name, diffs, all);
    shader_pairs shaders = pipeline_pair_shaders(pair);
    array_each (shader, &shaders) {
        if (!shader->sides[shader->sides[SIDE_A] ? SIDE_A : SIDE_B]->spirv)
            add_shader(explanation, subject, name, shader, diffs, all);
    }
    array_finish(&shaders);
    free(name);
}

struct ranked_pipeline {
    const struct pipeline_pair *pair;
    bool differs;
    double invocations;
};

static struct ranked_pipeline rank_pipeline(const struct pipeline_pair *pair)
{
    const struct pipeline_side *a = &pair->sides[SIDE_A], *b = &pair->sides[SIDE_B];
    struct ranked_pipeline ranked = {pair, .differs = !a->present || !b->present};
    for (enum work_counter counter = 0; counter < COUNTERS; counter++) {
        ranked.differs |= islessgreater(a->work.counts[counter], b->work.counts[counter]);
        ranked.invocations += fmax(0, fmax(a->work.counts[counter], b->work.counts[counter]));
    }
    shader_pairs shaders = pipeline_pair_shaders(pair);
    array_each (shader, &shaders)
        ranked.differs |= shader_pair_differs(shader);
    array_finish(&shaders);
    return ranked;
}

static int most_telling_first(const void *left, const void *right)
{
    const struct ranked_pipeline *a = left, *b = right;
    int order = ORDER(b->differs, a->differs);
    order = order ? order : ORDER(b->invocations, a->invocations);
    return order ? order : ORDER(a->pair, b->pair);
}

void explanation_add_pipelines(struct explanation *explanation,
                               const struct explained_pass *subject, struct diff_cache *diffs,
                               bool all)
{
    if (!subject->pass->facts)
        return;
    ARRAY(struct ranked_pipeline) ranked = {0};
    array_each (pair, &subject->pass->facts->pipelines)
        array_add(&ranked, rank_pipeline(pair));
    array_sort(&ranked, most_telling_first);
    size_t shown = all || ranked.len < MOST_PIPELINES ? ranked.len : MOST_PIPELINES;
    for (size_t i = 0; i < shown; i++)
        add_pipeline(explanation, subject, ranked.items[i].pair, diffs, all);
    size_t rest = ranked.len - shown, differing = 0;
    for (size_t i = shown; i < ranked.len; i++)
        differing += ranked.items[i].differs;
    if (rest)
        strings_addf(&explanation_add(explanation, "%zu more pipeline%s", rest, text_plural(rest))
                          ->sentences,
                     "The work or the shaders of %zu differ. utc-compare explain --all shows them.",
                     differing);
    array_finish(&ranked);
}
