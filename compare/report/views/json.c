#include "compare/report/views/json.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/report/views/document.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"
#include "compare/report/views/shaders.h"

json_t *json_workload_side(const struct workload_side *side)
{
    const struct record *setup = &side->record;
    json_t *set_aside = json_array();
    array_each (loop, &side->set_aside)
        json_array_append_new(set_aside, json_integer(*loop));
    return JSON_OBJECT_OF(
        {"runs", json_count(side->runs)}, {"frames", json_count(side->frames)},
        {"warmup_frames", json_count(side->warmup_frames)}, {"device", json_text(setup->device)},
        {"driver", json_text(setup_driver(setup))}, {"driver_path", json_text(setup->driver_path)},
        {"driver_build_id", json_text(setup->driver_build_id)}, {"host", json_text(setup->host)},
        {"shader_cache", json_text(side->shader_cache)}, {"failures", json_texts(&side->failures)},
        {"loops_set_aside", set_aside});
}

/* As a time is, but with another unit. */
static json_t *amount_json(const struct finding *finding, const char *name, const char *unit)
{
    json_t *object = json_metric(finding), *change = json_object_get(object, "change");
    json_t *interval = json_object_get(change, "interval");
    json_t *amounts[] = {change, json_object_get(interval, "low"),
                         json_object_get(interval, "high")};
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        json_object_set(amounts[i], unit, json_object_get(amounts[i], "nanoseconds"));
        json_object_del(amounts[i], "nanoseconds");
    }
    for (enum side side = 0; change && side < SIDES; side++)
        json_put(object, json_side_key(side),
                 JSON_OBJECT_OF({name, json_quantity(unit, finding->change.ns[side])}));
    return object;
}

static json_t *shares_json(const struct workload *workload)
{
    static const char *const keys[SHARES] = {
        [SHARE_CHANGED] = "changed_passes", [SHARE_ADDED] = "added_passes",
        [SHARE_REMOVED] = "removed_passes", [SHARE_FREQUENCY] = "frequency",
        [SHARE_UNTIMED] = "untimed_gaps",   [SHARE_REST] = "rest"};
    const struct finding *gpu_time = workload_metric(workload, METRIC_GPU_TIME);
    json_t *object = gpu_time ? json_object() : json_null();
    for (enum share share = 0; gpu_time && share < SHARES; share++) {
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
    const struct decision *decision = &workload->decision;
    if (!workload->look.planned)
        return json_null();
    json_t *passes = json_array();
    array_each (pass, &decision->open_passes)
        json_array_append_new(passes, json_pass_reference(*pass));
    return JSON_OBJECT_OF(
        {"decided", json_boolean(decision->decided)},
        {"within", json_percent(workload->design.margin)},
        {"loops", json_count(workload->look.loops)}, {"pairs", json_count(workload->look.pairs)},
        {"open", json_pack("{sb so}", "gpu_time", decision->gpu_time_is_open, "passes", passes)});
}

json_t *json_workload(const struct workload *workload)
{
    const struct finding *metrics = workload->metrics;
    size_t verdicts[VERDICTS] = {0};
    array_each (pass, &workload->passes)
        verdicts[(*pass)->verdict]++;
    json_t *cpu =
        JSON_OBJECT_OF({"run_time", json_metric(&metrics[METRIC_RUN_TIME])},
                       {"cpu_time", json_metric(&metrics[METRIC_CPU_TIME])},
                       {"compile_time", json_metric(&metrics[METRIC_COMPILE_TIME])},
                       {"peak_memory", amount_json(&metrics[METRIC_PEAK_MEMORY], "size", "bytes")});
    return JSON_OBJECT_OF(
        {"name", json_text(workload->name)}, {"error", json_text(workload->error)},
        {"frame_model",
         json_text(workload->error ? NULL : frame_model_name(workload->frame_model))},
        {"matched_by", json_text(workload->matched_by)}, {"run_summary", json_text("mean")},
        {"gpu_time", json_metric(&metrics[METRIC_GPU_TIME])}, {"breakdown", shares_json(workload)},
        {"chosen_passes", json_metric(&metrics[METRIC_SELECTED])},
        {"frame_time", json_metric(&metrics[METRIC_FRAME_TIME])},
        {"frame_time_p99", json_metric(&metrics[METRIC_FRAME_TIME_P99])},
        {"energy", amount_json(&metrics[METRIC_ENERGY], "energy", "nanojoules")},
        {"caveats", json_texts(&workload->caveats)}, {"cpu", cpu},
        {"picture", json_workload_picture(workload)}, {"decision", decision_json(workload)},
        {"total", json_total(&workload->total)}, {"unmatched", json_count(workload->unmatched.len)},
        {"pass_verdicts", verdicts_json(verdicts)},
        {"a", json_workload_side(&workload->sides[SIDE_A])},
        {"b", json_workload_side(&workload->sides[SIDE_B])});
}

json_t *json_candidate(const struct result *result, const struct comparison *comparison)
{
    const char *limits = gate_mark(&comparison->gate);
    size_t unmatched = 0;
    array_each (workload, &comparison->workloads)
        unmatched += workload->unmatched.len;
    return JSON_OBJECT_OF(
        {"alias", json_text(comparison->alias_b)},
        {"rank", json_integer((json_int_t)gate_rank(result, comparison))},
        {"meets_limits", json_boolean(strcmp(limits, "met") == 0)}, {"limits", json_text(limits)},
        {"overall", json_metric(&comparison->overall)},
        {"picture", json_comparison_picture(comparison)}, {"total", json_total(&comparison->total)},
        {"unmatched", json_count(unmatched)},
        {"pass_verdicts", verdicts_json(comparison->pass_verdicts)});
}

static json_t *sensitivity_json(const struct comparison *comparison)
{
    const struct sensitivity *sensitivity = &comparison->sensitivity;
    if (!isfinite(sensitivity->detectable_percent) &&
        (!comparison->passes || comparison->overall.evidence == EVIDENCE_FRAMES))
        return json_null();
    json_t *smaller = json_null();
    if (sensitivity->loops_needed)
        smaller = JSON_OBJECT_OF({"change", json_percent(sensitivity->smaller_percent)},
                                 {"loops", json_count(sensitivity->loops_needed)});
    return JSON_OBJECT_OF({"detectable", json_percent(sensitivity->detectable_percent)},
                          {"smaller", smaller},
                          {"text", json_text(describe_sensitivity(comparison))});
}

static json_t *gate_json(const struct gate_report *report)
{
    return JSON_OBJECT_OF(
        {"limits", json_text(report->limits)},
        {"status", json_text(gate_status_name(report->status))},
        {"not_judged", json_texts(&report->gaps)}, {"decided", json_boolean(report->decided)},
        {"loops_needed", report->loops_needed ? json_count(report->loops_needed) : json_null()});
}

/* All but its lists of passes and events, which may be too long to hold. */
static json_t *comparison_json(const struct result *result, const struct comparison *comparison)
{
    const struct finding *overall = &comparison->overall;
    const char *evidence = finding_is_matched(overall) ? evidence_name(overall->evidence)
                           : comparison->total.events  ? evidence_name(comparison->total.evidence)
                                                       : NULL;
    struct strings differences = setup_list_differences(comparison);
    struct shader_summary shaders;
    shader_summary_init(&shaders, comparison);
    json_t *object = JSON_OBJECT_OF(
        {"aliases", json_aliases(result, comparison)}, {"differences", json_texts(&differences)},
        {"evidence", json_text(evidence)}, {"turns", json_boolean(comparison->in_turns)},
        {"answer", json_text(describe_answer(result, comparison))},
        {"caveats", json_texts(&comparison->caveats)}, {"overall", json_metric(overall)},
        {"picture", json_comparison_picture(comparison)},
        {"shaders", json_shader_summary(&shaders, &result->criteria)},
        {"total", json_total(&comparison->total)}, {"sensitivity", sensitivity_json(comparison)},
        {"gate", gate_is_set(&result->gate) ? gate_json(&comparison->gate) : json_null()});
    shader_summary_finish(&shaders);
    strings_finish(&differences);
    return object;
}

/* Events that one side lacks have a list of their own. */
static bool is_listed(const void *item)
{
    const struct change_row *row = item;
    return !row->finding || row->of_passes || finding_is_matched(row->finding);
}

static void write_lists(struct json_stream *stream, const struct result *result, size_t number,
                        const struct table *chosen)
{
    static const char *const keys[] = {"passes", "events", "unmatched"};
    struct table lists[] = {{.kind = &passes_kind}, {.kind = &events_kind}, {.kind = &events_kind}};
    const struct comparison *comparison = &result->comparisons.items[number];
    json_stream_open(stream, "workloads", '[');
    array_each (workload, &comparison->workloads) {
        json_stream_add(stream, NULL, json_workload(workload));
        tables_add(&lists[0], result, comparison, workload, &workload->passes);
        tables_add(&lists[1], result, comparison, workload, &workload->events);
        tables_add(&lists[2], result, comparison, workload, &workload->unmatched);
    }
    json_stream_close(stream, ']');
    if (chosen->keys.len)
        json_stream_section(stream, "groups", chosen, number);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        bool is_chosen = chosen->kind == lists[i].kind && strcmp(keys[i], "unmatched") != 0;
        json_stream_section(stream, keys[i], is_chosen ? chosen : &lists[i], number);
        table_finish(&lists[i]);
    }
}

void json_write_result(struct output *output, const struct result *result, struct table *chosen)
{
    const struct criteria *criteria = &result->criteria;
    size_t count = result->comparisons.len;
    struct json_stream stream = {.out = output->stream};
    table_keep_rows(chosen, is_listed);
    json_stream_begin(&stream);
    json_stream_add(&stream, "criteria",
                    JSON_OBJECT_OF({"filter", json_text(result->filter)},
                                   {"alpha", json_number(criteria->alpha)},
                                   {"threshold", json_percent(criteria->threshold)},
                                   {"margin", json_percent(criteria->margin)},
                                   {"mesa", json_boolean(output->options->mesa)}));
    for (size_t i = 0; i < count; i++) {
        json_stream_begin_comparison(&stream, i);
        json_stream_members(&stream, comparison_json(result, &result->comparisons.items[i]));
        write_lists(&stream, result, i, chosen);
        json_stream_end_comparison(&stream, i, count);
    }
    if (count > 1) {
        struct table candidates = exports_candidates(result);
        json_stream_rows(&stream, "candidates", &candidates);
        table_finish(&candidates);
    }
    json_stream_add(&stream, "best", json_text(result->best));
    json_stream_add(&stream, "report", document_record(result, NULL, output->options));
    json_stream_add(&stream, "notes", json_texts(&result->notes));
    struct strings warnings = list_warnings(result);
    json_stream_end(&stream, &warnings);
    strings_finish(&warnings);
}
