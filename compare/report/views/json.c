#include "compare/report/views/json.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/document.h"
#include "compare/report/views/json_facts.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"
#include "compare/report/views/shaders.h"

json_t *json_sum_row(const void *item)
{
    const struct change_row *row = item;
    return json_pack("{sososo*}", "total", json_total(row->total), "unmatched",
                     json_count(row->unmatched), "frame_change",
                     row->of_passes ? json_duration(row->total->change.delta_ns) : NULL);
}

json_t *json_workload_side(const struct workload_side *side)
{
    const struct provenance *provenance = &side->provenance;
    json_t *object = json_object();
    json_put(object, "runs", json_count(side->runs));
    json_put(object, "frames", json_count(side->frames));
    json_put(object, "warmup_frames", json_count(side->warmup_frames));
    json_put(object, "device", json_text(provenance->device));
    json_put(object, "driver", json_text(provenance->driver));
    json_put(object, "driver_path", json_text(provenance->driver_path));
    json_put(object, "driver_build_id", json_text(provenance->driver_build_id));
    json_put(object, "host", json_text(provenance->host));
    json_put(object, "shader_cache", json_text(side->shader_cache));
    json_put(object, "failures", json_texts(&side->failures));
    json_t *set_aside = json_array();
    array_each (loop, &side->set_aside)
        json_array_append_new(set_aside, json_integer(*loop));
    json_put(object, "loops_set_aside", set_aside);
    return object;
}

static json_t *quantity_json(const struct finding *finding)
{
    if (!finding_is_matched(finding))
        return json_null();
    json_t *object = json_pack("{ssss}", "verdict", verdict_name(finding->verdict), "evidence",
                               evidence_name(finding->evidence));
    for (enum side side = 0; side < SIDES; side++)
        json_put(object, json_side_key(side),
                 json_pack("{so}", "duration", json_duration(finding->change.ns[side])));
    json_put(object, "change", json_change(&finding->change));
    json_put(object, "between_runs", json_quantity("pvalue", finding->run_pvalue));
    json_put(object, "detectable", json_quantity("percent", finding->detectable_percent));
    return object;
}

/* As a time is, but with another unit. */
static json_t *amount_json(const struct finding *finding, const char *name, const char *unit)
{
    json_t *object = quantity_json(finding), *change = json_object_get(object, "change");
    json_t *interval = json_object_get(change, "interval");
    json_t *amounts[] = {change, json_object_get(interval, "low"),
                         json_object_get(interval, "high")};
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        json_object_set(amounts[i], unit, json_object_get(amounts[i], "nanoseconds"));
        json_object_del(amounts[i], "nanoseconds");
    }
    for (enum side side = 0; change && side < SIDES; side++)
        json_put(object, json_side_key(side),
                 json_pack("{so}", name, json_quantity(unit, finding->change.ns[side])));
    return object;
}

json_t *json_metric_row(const void *item)
{
    const struct change_row *row = item;
    json_t *object = quantity_json(row->finding);
    json_put(object, "workload", json_text(row->workload->name));
    json_put(object, "title",
             json_text(metric_title((enum metric)(row->finding - row->workload->metrics))));
    return object;
}

static json_t *shares_json(const struct workload *workload)
{
    static const char *const keys[SHARES] = {
        [SHARE_CHANGED] = "changed_passes", [SHARE_ADDED] = "added_passes",
        [SHARE_REMOVED] = "removed_passes", [SHARE_FREQUENCY] = "frequency",
        [SHARE_UNTIMED] = "untimed_gaps",   [SHARE_REST] = "rest"};
    const struct finding *gpu_time = workload_metric(workload, METRIC_GPU_TIME);
    if (!gpu_time)
        return json_null();
    json_t *object = json_object();
    for (enum share share = 0; share < SHARES; share++) {
        double ns = workload->shares_ns[share];
        json_put(object, keys[share], json_amount(100 * ns / gpu_time->change.ns[SIDE_A], ns));
    }
    return object;
}

static json_t *verdicts_json(const size_t counts[VERDICTS])
{
    json_t *object = json_object();
    for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
        json_put(object, verdict_name(verdict), json_count(counts[verdict]));
    return object;
}

static json_t *decision_json(const struct workload *workload)
{
    const struct look *look = &workload->look;
    const struct decision *decision = &workload->decision;
    if (!look->planned)
        return json_null();
    json_t *passes = json_array();
    array_each (pass, &decision->open_passes)
        json_array_append_new(passes, json_pass_reference(*pass));
    return json_pack("{sbsososos{sbso}}", "decided", decision->decided, "within",
                     json_quantity("percent", workload->design.margin), "loops",
                     json_count(look->loops), "pairs", json_count(look->pairs), "open", "gpu_time",
                     decision->gpu_time_is_open, "passes", passes);
}

json_t *json_workload_row(const void *item)
{
    const struct workload *workload = ((const struct change_row *)item)->workload;
    const struct finding *metrics = workload->metrics;
    size_t verdicts[VERDICTS] = {0};
    array_each (pass, &workload->passes)
        verdicts[(*pass)->verdict]++;
    json_t *object = json_object();
    json_put(object, "name", json_text(workload->name));
    json_put(object, "error", json_text(workload->error));
    json_put(object, "frame_model",
             json_text(workload->error ? NULL : frame_model_name(workload->frame_model)));
    json_put(object, "matched_by", json_text(workload->matched_by));
    json_put(object, "run_summary", json_text(workload->summary));
    json_put(object, "gpu_time", quantity_json(&metrics[METRIC_GPU_TIME]));
    json_put(object, "breakdown", shares_json(workload));
    json_put(object, "chosen_passes", quantity_json(&metrics[METRIC_SELECTED]));
    json_put(object, "frame_time", quantity_json(&metrics[METRIC_FRAME_TIME]));
    json_put(object, "frame_time_p99", quantity_json(&metrics[METRIC_FRAME_TIME_P99]));
    json_put(object, "energy", amount_json(&metrics[METRIC_ENERGY], "energy", "nanojoules"));
    json_put(object, "caveats", json_texts(&workload->caveats));
    json_put(object, "cpu",
             json_pack("{sosososo}", "run_time", quantity_json(&metrics[METRIC_RUN_TIME]),
                       "cpu_time", quantity_json(&metrics[METRIC_CPU_TIME]), "compile_time",
                       quantity_json(&metrics[METRIC_COMPILE_TIME]), "peak_memory",
                       amount_json(&metrics[METRIC_PEAK_MEMORY], "size", "bytes")));
    json_put(object, "picture", json_workload_picture(workload));
    json_put(object, "decision", decision_json(workload));
    json_put(object, "total", json_total(&workload->total));
    json_put(object, "unmatched", json_count(workload->unmatched.len));
    json_put(object, "pass_verdicts", verdicts_json(verdicts));
    for (enum side side = 0; side < SIDES; side++)
        json_put(object, json_side_key(side), json_workload_side(&workload->sides[side]));
    return object;
}

json_t *json_candidate_row(const void *item)
{
    const struct change_row *row = item;
    const struct comparison *comparison = row->comparison;
    const char *limits = gate_mark(&row->result->gate, comparison);
    size_t unmatched = 0;
    array_each (workload, &comparison->workloads)
        unmatched += workload->unmatched.len;
    return json_pack(
        "{sosisbsssososososo}", "alias", json_text(comparison->alias_b), "rank",
        (int)gate_rank(row->result, comparison), "meets_limits", strcmp(limits, "met") == 0,
        "limits", limits, "overall", quantity_json(&comparison->overall), "picture",
        json_comparison_picture(comparison), "total", json_total(&comparison->total), "unmatched",
        json_count(unmatched), "pass_verdicts", verdicts_json(comparison->pass_verdicts));
}

static json_t *sensitivity_json(const struct comparison *comparison)
{
    const struct sensitivity *sensitivity = &comparison->sensitivity;
    if (!isfinite(sensitivity->detectable_percent) &&
        (!comparison->passes || comparison->overall.evidence == EVIDENCE_FRAMES))
        return json_null();
    json_t *smaller = json_null();
    if (sensitivity->loops_needed)
        smaller =
            json_pack("{soso}", "change", json_quantity("percent", sensitivity->smaller_percent),
                      "loops", json_count(sensitivity->loops_needed));
    return json_pack("{sososo}", "detectable",
                     json_quantity("percent", sensitivity->detectable_percent), "smaller", smaller,
                     "text", json_text_and_free(describe_sensitivity(comparison)));
}

static json_t *criteria_json(const struct result *result, bool mesa)
{
    const struct criteria *criteria = &result->criteria;
    return json_pack("{sososososb}", "filter", json_text(result->filter), "alpha",
                     json_number(criteria->alpha), "threshold",
                     json_quantity("percent", criteria->threshold), "margin",
                     json_quantity("percent", criteria->margin), "mesa", mesa);
}

static json_t *gate_json(const struct gate *gate, const struct comparison *comparison)
{
    if (!gate_is_set(gate))
        return json_null();
    struct gate_report report;
    gate_report_init(&report, gate, comparison);
    json_t *object =
        json_pack("{sosssosbso}", "limits", json_text_and_free(gate_describe_limits(gate)),
                  "status", gate_status_name(report.status), "not_judged", json_texts(&report.gaps),
                  "decided", report.decided, "loops_needed",
                  report.loops_needed ? json_count(report.loops_needed) : json_null());
    gate_report_finish(&report);
    return object;
}

/* comparison is NULL for every row. Events that one side lacks have a list of their own. */
static void write_rows(struct json_stream *stream, const char *key, const struct table *table,
                       const struct comparison *comparison)
{
    json_stream_open(stream, key, '[');
    array_each (item, &table->rows) {
        const struct change_row *row = (const void *)*item;
        bool unmatched = row->finding && !row->of_passes && !finding_is_matched(row->finding);
        if ((comparison && row->comparison != comparison) || (*item)->is_total ||
            unmatched != (strcmp(key, "unmatched") == 0))
            continue;
        json_t *object = row->finding ? json_finding(row) : (*item)->json(row);
        if (row->finding && row->of_passes)
            json_put_facts(object, row->finding, false);
        if (table->keys.len)
            json_put(object, "key", json_group_key(table, *item));
        json_stream_add(stream, NULL, object);
    }
    json_stream_close(stream, ']');
}

static void write_comparison(struct json_stream *stream, const struct result *result,
                             const struct comparison *comparison, const struct table *chosen)
{
    const struct finding *overall = &comparison->overall;
    json_stream_add(
        stream, "aliases",
        json_pack("{soso}", "a", json_text(result->alias_a), "b", json_text(comparison->alias_b)));
    struct strings differences = {0};
    setup_list_differences(&differences, comparison);
    json_stream_add(stream, "differences", json_texts(&differences));
    strings_finish(&differences);
    json_stream_add(stream, "evidence",
                    json_text(finding_is_matched(overall) ? evidence_name(overall->evidence)
                              : comparison->total.events ? evidence_name(comparison->total.evidence)
                                                         : NULL));
    json_stream_add(stream, "turns", json_boolean(comparison->in_turns));
    json_stream_add(stream, "answer", json_text_and_free(describe_answer(result, comparison)));
    json_stream_add(stream, "caveats", json_texts(&comparison->caveats));
    json_stream_add(stream, "overall", quantity_json(overall));
    json_stream_add(stream, "picture", json_comparison_picture(comparison));
    struct shader_summary shaders;
    shader_summary_init(&shaders, comparison);
    json_stream_add(stream, "shaders", json_shader_summary(&shaders, &result->criteria));
    shader_summary_finish(&shaders);
    json_stream_add(stream, "total", json_total(&comparison->total));
    json_stream_add(stream, "sensitivity", sensitivity_json(comparison));
    json_stream_add(stream, "gate", gate_json(&result->gate, comparison));

    struct table whole;
    tables_workloads(&whole, result, NULL);
    write_rows(stream, "workloads", &whole, comparison);
    table_finish(&whole);
    if (chosen->keys.len)
        write_rows(stream, "groups", chosen, comparison);
    tables_findings(&whole, result, comparison, ROWS_PASSES);
    write_rows(stream, "passes", chosen->kind == &passes_kind ? chosen : &whole, comparison);
    table_finish(&whole);
    tables_findings(&whole, result, comparison, ROWS_EVENTS);
    write_rows(stream, "events", chosen->kind == &events_kind ? chosen : &whole, comparison);
    write_rows(stream, "unmatched", &whole, comparison);
    table_finish(&whole);
}

void json_write_result(struct output *output, const struct result *result,
                       const struct table *chosen)
{
    size_t count = result->comparisons.len;
    struct json_stream stream = {.out = output->stream};
    json_stream_begin(&stream);
    json_stream_add(&stream, "criteria", criteria_json(result, output->options->mesa));
    for (size_t i = 0; i < count; i++) {
        json_stream_begin_comparison(&stream, i);
        write_comparison(&stream, result, &result->comparisons.items[i], chosen);
        json_stream_end_comparison(&stream, i, count);
    }
    if (count > 1) {
        struct table candidates;
        tables_candidates(&candidates, result);
        write_rows(&stream, "candidates", &candidates, NULL);
        table_finish(&candidates);
    }
    json_stream_add(&stream, "best", json_text(result->best));
    json_stream_add(&stream, "report", document_record(result, NULL, output->options));
    json_stream_add(&stream, "notes", json_texts(&result->notes));
    struct strings warnings = {0};
    list_warnings(&warnings, result);
    json_stream_end(&stream, &warnings);
    strings_finish(&warnings);
}
