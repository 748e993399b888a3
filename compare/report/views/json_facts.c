#include "compare/report/views/json_facts.h"

#include <math.h>

#include "compare/analysis/pictures.h"
#include "compare/inspect/fact_params.h"
#include "compare/report/table/naming.h"
#include "compare/report/views/fact_sentences.h"
#include "compare/report/views/json_findings.h"

static json_t *path_json(const struct inspected_alias *alias, enum stored_kind kind,
                         struct stored_file file)
{
    return json_text_and_free(file.hash ? inspection_stored_path(alias->folder, kind, file.hash)
                                        : NULL);
}

static json_t *counts_json(const struct work_done *work)
{
    json_t *object = json_object();
    for (enum work_counter counter = 0; counter < COUNTERS; counter++)
        json_put(object, counter_name(counter),
                 isnan(work->counts[counter])
                     ? json_null()
                     : json_quantity("count", round(work->counts[counter])));
    json_put(object, "not_available", json_text(work->reason));
    return object;
}

/* ---- Pipelines ---- */

json_t *json_statistics(const struct inspected_executable *executable)
{
    json_t *object = json_object();
    statistic_pairs statistics =
        shader_pair_statistics(&(struct shader_pair){.sides = {executable}});
    array_each (statistic, &statistics)
        json_put(object, statistic->name, json_number(statistic->values[SIDE_A]));
    array_finish(&statistics);
    return object;
}

static json_t *disassembly_json(const struct inspected_executable *executable,
                                const struct inspected_alias *alias)
{
    json_t *object = json_object();
    array_each (form, &executable->disassembly)
        json_put(object, form->name, path_json(alias, STORED_DISASSEMBLY, form->text));
    return object;
}

static void put_files(json_t *object, const struct inspected_pipeline *pipeline,
                      const shader_pairs *shaders, enum side side,
                      const struct inspected_alias *alias)
{
    json_t *stages = json_array(), *disassembly = json_object();
    for (size_t i = 0; pipeline && i < pipeline->stages.len; i++) {
        const struct inspected_stage *stage = &pipeline->stages.items[i];
        json_array_append_new(
            stages, json_pack("{sososososo}", "stage", json_text(stage->stage), "instructions",
                              stage->instructions ? json_count(stage->instructions) : json_null(),
                              "entry_point", json_text(stage->entry_point), "file",
                              path_json(alias, STORED_SHADER, stage->spirv), "not_available",
                              json_text(stage->spirv.reason)));
    }
    array_each (shader, shaders) {
        if (shader->sides[side] && pipeline && !pipeline->reason)
            json_put(disassembly, shader->name, disassembly_json(shader->sides[side], alias));
    }
    json_put(object, "stages", stages);
    json_put(object, "disassembly", disassembly);
}

/* alias is NULL unless the files are wanted. */
static json_t *pipeline_side_json(const struct pipeline_pair *pair, const shader_pairs *shaders,
                                  enum side side, const struct inspected_alias *alias)
{
    const struct pipeline_side *own = &pair->sides[side];
    const struct inspected_pipeline *pipeline = own->pipeline;
    if (!own->present)
        return json_null();
    json_t *statistics =
        pipeline && pipeline->executables.len && !pipeline->reason ? json_object() : json_null();
    array_each (shader, shaders) {
        if (shader->sides[side] && pipeline && !pipeline->reason)
            json_put(statistics, shader->name, json_statistics(shader->sides[side]));
    }
    json_t *object = json_pack(
        "{sososososo}", "shaders", json_text(pipeline ? pipeline->shaders : NULL), "draws",
        json_quantity("count", own->work.draws), "counts", counts_json(&own->work), "statistics",
        statistics, "not_available", json_text(pipeline ? pipeline->reason : NULL));
    if (alias)
        put_files(object, pipeline, shaders, side, alias);
    return object;
}

static json_t *pipelines_json(const struct pass_facts *facts, bool with_files)
{
    json_t *array = json_array();
    array_each (pair, &facts->pipelines) {
        const struct pipeline_side *main = pipeline_pair_main(pair);
        json_t *object =
            json_pack("{sososo}", "name", json_text(main->name), "shaders",
                      json_text(main->pipeline ? main->pipeline->shaders : NULL), "variant",
                      json_text(main->pipeline ? main->pipeline->variant : NULL));
        shader_pairs shaders = pipeline_pair_shaders(pair);
        for (enum side side = SIDE_A; side < SIDES; side++)
            json_put(object, json_side_key(side),
                     pipeline_side_json(pair, &shaders, side,
                                        with_files ? facts->workload->aliases[side] : NULL));
        array_finish(&shaders);
        json_array_append_new(array, object);
    }
    return array;
}

/* ---- Pictures ---- */

static json_t *judgement_json(const struct judgement *judgement)
{
    json_t *object = json_object();
    json_put(object, "verdict", json_text(picture_verdict_name(judgement->verdict)));
    json_put(object, "differing_pixels",
             judgement->verdict ? json_quantity("percent", judgement_percent(judgement))
                                : json_null());
    json_put(object, "reason", json_text(judgement->reason));
    return object;
}

/* JSON has no NaN or infinity, so those are text. */
static json_t *value_json(double value)
{
    return isfinite(value) ? json_number(value) : json_text_and_free(xasprintf("%g", value));
}

static json_t *gap_json(const struct shot *shot, const struct gap *gap)
{
    const struct output_difference *difference = &shot->judgement.difference;
    if (!difference->differing)
        return json_null();
    json_t *object = difference->of_buffer
                         ? json_pack("{sI}", "element", (json_int_t)gap->x)
                         : json_pack("{sIsIsi}", "x", (json_int_t)gap->x, "y", (json_int_t)gap->y,
                                     "channel", (int)gap->channel);
    for (enum side side = SIDE_A; side < SIDES; side++)
        json_put(object, json_side_key(side), value_json(gap->values[side]));
    return object;
}

static json_t *output_json(const struct inspected_output *output,
                           const struct workload_facts *facts)
{
    if (!output || !output->checksum)
        return json_null();
    json_t *file =
        json_text_and_free(stored_output_path(facts->aliases, output->kind, output->checksum));
    if (output->kind == OUTPUT_BUFFER)
        return json_pack("{sosIsI}", "file", file, "offset", (json_int_t)output->offset, "size",
                         (json_int_t)output->size);
    return json_pack("{sosIsIso}", "file", file, "width", (json_int_t)output->width, "height",
                     (json_int_t)output->height, "format", json_text(output->format));
}

json_t *json_shots(const struct shot_list *shots, const struct workload_facts *facts)
{
    json_t *array = json_array();
    array_each (item, shots) {
        const struct shot *shot = *item;
        const struct inspected_output *any = shot_any_output(shot);
        const struct output_difference *difference = &shot->judgement.difference;
        json_t *object = judgement_json(&shot->judgement);
        json_put(object, "name", json_text_and_free(shot_name(shot)));
        json_put(object, "frame", json_number((double)any->frame));
        json_put(object, "attachment", json_integer(any->attachment));
        json_put(object, "layer", json_integer(any->layer));
        json_put(object, "worst_at",
                 difference->differing && !difference->of_buffer
                     ? json_pack("{sisi}", "x", (int)difference->x, "y", (int)difference->y)
                     : json_null());
        json_put(object, "first_gap", gap_json(shot, &difference->first));
        json_put(object, "largest_gap", gap_json(shot, &difference->largest));
        for (enum side side = SIDE_A; side < SIDES; side++)
            json_put(object, json_side_key(side), output_json(shot_output(shot, side), facts));
        json_array_append_new(array, object);
    }
    return array;
}

json_t *json_workload_picture(const struct workload *workload)
{
    const struct picture_summary *pictures = &workload->pictures;
    struct judgement whole = workload_picture(workload);
    const struct shot *presented =
        workload_is_inspected(workload) ? shot_list_lead(&workload->facts->presented) : NULL;
    json_t *object = judgement_json(&whole);
    json_put(object, "presented", presented ? judgement_json(&presented->judgement) : json_null());
    json_put(object, "first_different",
             pictures->first
                 ? json_pack("{soso}", "frame",
                             json_number((double)shot_any_output(pictures->first)->frame), "pass",
                             json_pass_reference(pictures->first_pass))
                 : json_null());
    return object;
}

json_t *json_comparison_picture(const struct comparison *comparison)
{
    json_t *differing = json_array();
    array_each (workload, &comparison->workloads) {
        if (workload->pictures.first)
            json_array_append_new(differing, json_text(workload->name));
    }
    return json_pack("{ssso}", "verdict",
                     picture_verdict_name(comparison_picture_verdict(comparison)), "differs_in",
                     differing);
}

void json_put_facts(json_t *object, const struct finding *pass, bool with_files)
{
    const struct pass_facts *facts = pass->facts;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (pass->event.sides[side].present)
            json_put(json_object_get(object, json_side_key(side)), "counts",
                     facts ? counts_json(&facts->sides[side].work) : json_null());
    }
    struct judgement picture = pass_picture(pass);
    json_put(object, "pipelines", facts ? pipelines_json(facts, with_files) : json_null());
    json_put(object, "picture", judgement_json(&picture));
    if (facts)
        json_put(object, "explanation", json_text_and_free(describe_pass_facts(pass)));
}

/* ---- All shaders ---- */

static json_t *sums_json(const double sums[SIDES])
{
    return json_pack("{soso}", "a", json_number(sums[SIDE_A]), "b", json_number(sums[SIDE_B]));
}

json_t *json_shader_summary(const struct shader_summary *summary, const struct criteria *criteria)
{
    json_t *statistics = json_array();
    array_each (total, &summary->statistics) {
        struct total time = {0};
        if (total->passes.len)
            time = total_of(&total->passes, SUM_PER_FRAME, criteria);
        json_array_append_new(
            statistics, json_pack("{sosososososo}", "name", json_text(total->name), "all",
                                  sums_json(total->all), "affected", sums_json(total->affected),
                                  "lower", json_count(total->lower), "higher",
                                  json_count(total->higher), "passes", json_total(&time)));
    }
    return json_pack("{sosososososo}", "compared", json_count(summary->shaders.len), "differing",
                     json_count(summary->differing), "lost", json_count(summary->alone[SIDE_A]),
                     "gained", json_count(summary->alone[SIDE_B]), "not_available",
                     json_text(summary->reason), "statistics", statistics);
}
