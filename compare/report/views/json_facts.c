/* What an inspection found, as JSON. */
#include <math.h>

#include "compare/analysis/pictures.h"
#include "compare/report/views/diff.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/sentences.h"

static json_t *counts_json(const struct work_done *work)
{
    json_t *object = json_object();
    for (enum work_counter counter = 0; counter < COUNTERS; counter++) {
        double count = round(work->counts[counter]);
        json_put(object, counter_name(counter),
                 isnan(count) ? json_null() : json_quantity("count", count));
    }
    return JSON_ADD(object, {"not_available", json_text(work->reason)});
}

json_t *json_statistics(const struct shader_pair *shader, enum side side)
{
    json_t *object = json_object();
    array_each (statistic, &shader->statistics) {
        if (!isnan(statistic->values[side]))
            json_put(object, statistic->name, json_number(statistic->values[side]));
    }
    return object;
}

static void put_files(json_t *object, const struct pipeline_pair *pair, enum side side,
                      const struct workload_facts *facts)
{
    json_t *stages = json_array(), *disassembly = json_object();
    array_each (shader, pair->shaders) {
        const struct inspected_stage *stage = shader->sources[side];
        if (stage)
            json_array_append_new(
                stages,
                JSON_OBJECT_OF(
                    {"stage", json_text(stage->stage)},
                    {"instructions",
                     stage->instructions ? json_count(stage->instructions) : json_null()},
                    {"entry_point", json_text(stage->entry_point)},
                    {"file", json_text(form_path(shader, shader->forms.items, side, facts))},
                    {"not_available", json_text(stage->spirv.reason)}));
        if (!shader->compiled[side])
            continue;
        json_t *files = json_object();
        array_each (form, &shader->forms) {
            if (form->files[side])
                json_put(files, form->name, json_text(form_path(shader, form, side, facts)));
        }
        json_put(disassembly, shader->name, files);
    }
    JSON_ADD(object, {"stages", stages}, {"disassembly", disassembly});
}

/* facts is NULL unless the files are wanted. */
static json_t *pipeline_side_json(const struct pipeline_pair *pair, enum side side,
                                  const struct workload_facts *facts)
{
    const struct pipeline_side *own = &pair->sides[side];
    const struct inspected_pipeline *pipeline = own->pipeline;
    if (!own->present)
        return json_null();
    bool known = pipeline && pipeline->executables.len && !pipeline->reason;
    json_t *statistics = known ? json_object() : json_null();
    array_each (shader, pair->shaders) {
        if (known && shader->compiled[side])
            json_put(statistics, shader->name, json_statistics(shader, side));
    }
    json_t *object = JSON_OBJECT_OF({"shaders", json_text(pipeline ? pipeline->shaders : NULL)},
                                    {"draws", json_quantity("count", own->work.draws)},
                                    {"counts", counts_json(&own->work)}, {"statistics", statistics},
                                    {"not_available", json_text(pipeline_pair_reason(pair, side))});
    if (facts)
        put_files(object, pair, side, facts);
    return object;
}

void json_put_facts(json_t *object, const struct finding *pass, bool with_files)
{
    const struct pass_facts *facts = pass->facts;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (pass->event.sides[side].present)
            json_put(json_object_get(object, json_side_key(side)), "counts",
                     facts ? counts_json(&facts->sides[side].work) : json_null());
    }
    json_t *pipelines = facts ? json_array() : json_null();
    for (size_t i = 0; facts && i < facts->pipelines.len; i++) {
        const struct pipeline_pair *pair = &facts->pipelines.items[i];
        const struct inspected_pipeline *main = pipeline_pair_main(pair)->pipeline;
        const struct workload_facts *files = with_files ? facts->workload : NULL;
        json_array_append_new(pipelines,
                              JSON_OBJECT_OF({"name", json_text(pipeline_pair_main(pair)->name)},
                                             {"shaders", json_text(main ? main->shaders : NULL)},
                                             {"variant", json_text(main ? main->variant : NULL)},
                                             {"a", pipeline_side_json(pair, SIDE_A, files)},
                                             {"b", pipeline_side_json(pair, SIDE_B, files)}));
    }
    struct judgement picture = pass_picture(pass);
    JSON_ADD(object, {"pipelines", pipelines}, {"picture", json_judgement(&picture)},
             {"explanation", facts ? json_text(describe_pass_facts(pass)) : NULL});
}

json_t *json_judgement(const struct judgement *judgement)
{
    return JSON_OBJECT_OF(
        {"verdict", json_text(picture_verdict_name(judgement->verdict))},
        {"differing_pixels",
         judgement->verdict ? json_quantity("percent", judgement_percent(judgement)) : json_null()},
        {"reason", json_text(judgement->reason)});
}

json_t *json_workload_picture(const struct workload *workload)
{
    const struct picture_summary *pictures = &workload->pictures;
    struct judgement whole = workload_picture(workload);
    const struct shot *presented =
        workload_is_inspected(workload) ? shot_list_lead(&workload->facts->presented) : NULL;
    json_t *first = json_null();
    if (pictures->first)
        first = JSON_OBJECT_OF({"frame", json_number((double)pictures->first->output->frame)},
                               {"pass", json_pass_reference(pictures->first_pass)});
    return JSON_ADD(json_judgement(&whole),
                    {"presented", presented ? json_judgement(&presented->judgement) : json_null()},
                    {"first_different", first});
}

json_t *json_comparison_picture(const struct comparison *comparison)
{
    json_t *differing = json_array();
    array_each (workload, &comparison->workloads) {
        if (workload->pictures.first)
            json_array_append_new(differing, json_text(workload->name));
    }
    return JSON_OBJECT_OF(
        {"verdict", json_text(picture_verdict_name(comparison_picture_verdict(comparison)))},
        {"differs_in", differing});
}
