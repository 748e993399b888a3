#include "compare/report/views/json.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/json_facts.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"
#include "compare/report/views/tables.h"

static json_t *group_json(const struct table *table, const struct change_row *row)
{
    return json_pack("{sososo}", "key", json_group_key(table, &row->group.row), "total",
                     json_total(&row->total), "unmatched", json_count(row->unmatched));
}

static json_t *workload_side_json(const struct workload_side *side)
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

/* finding may be NULL. */
static json_t *quantity_json(const struct finding *finding)
{
    if (!finding)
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

static void rename_member(json_t *object, const char *from, const char *to)
{
    if (json_object_get(object, from)) {
        json_object_set(object, to, json_object_get(object, from));
        json_object_del(object, from);
    }
}

/* As a time is, but with a size in bytes. */
static json_t *memory_json(const struct finding *finding)
{
    json_t *object = quantity_json(finding), *change = json_object_get(object, "change");
    json_t *interval = json_object_get(change, "interval");
    json_t *amounts[] = {change, json_object_get(interval, "low"),
                         json_object_get(interval, "high")};
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        rename_member(amounts[i], "nanoseconds", "bytes");
    for (enum side side = 0; finding && side < SIDES; side++)
        json_put(object, json_side_key(side),
                 json_pack("{so}", "size", json_quantity("bytes", finding->change.ns[side])));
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

static void put_metrics(json_t *object, const struct workload *workload)
{
    json_put(object, "gpu_time", quantity_json(workload_metric(workload, METRIC_GPU_TIME)));
    json_put(object, "breakdown", shares_json(workload));
    json_put(object, "chosen_passes", quantity_json(workload_metric(workload, METRIC_SELECTED)));
    json_put(object, "frame_time", quantity_json(workload_metric(workload, METRIC_FRAME_TIME)));
    json_put(object, "frame_time_p99",
             quantity_json(workload_metric(workload, METRIC_FRAME_TIME_P99)));
    json_put(object, "cpu",
             json_pack("{sosososo}", "run_time",
                       quantity_json(workload_metric(workload, METRIC_RUN_TIME)), "cpu_time",
                       quantity_json(workload_metric(workload, METRIC_CPU_TIME)), "compile_time",
                       quantity_json(workload_metric(workload, METRIC_COMPILE_TIME)), "peak_memory",
                       memory_json(workload_metric(workload, METRIC_PEAK_MEMORY))));
}

static json_t *decision_json(const struct workload *workload)
{
    const struct look *look = &workload->look;
    const struct decision *decision = &workload->decision;
    if (!look->planned)
        return json_null();
    json_t *passes = json_array();
    array_each (pass, &decision->open_passes) {
        const struct event *event = &(*pass)->event;
        json_array_append_new(
            passes, json_pack("{soso}", "key",
                              json_text_and_free(xasprintf(PASS_KEY_FORMAT, PASS_KEY(event))),
                              "name", json_text_and_free(describe_pass(event))));
    }
    return json_pack("{sbsososos{sbso}}", "decided", decision->decided, "within",
                     json_quantity("percent", workload->design.margin), "loops",
                     json_count(look->loops), "pairs", json_count(look->pairs), "open", "gpu_time",
                     decision->gpu_time_is_open, "passes", passes);
}

static json_t *workload_json(const struct workload *workload)
{
    json_t *object = json_object();
    json_put(object, "name", json_text(workload->name));
    json_put(object, "error", json_text(workload->error));
    json_put(object, "frame_model",
             json_text(workload->error ? NULL : frame_model_name(workload->frame_model)));
    json_put(object, "matched_by", json_text(workload->matched_by));
    json_put(object, "run_summary", json_text(workload->summary));
    put_metrics(object, workload);
    json_put(object, "picture", json_workload_picture(workload));
    json_put(object, "decision", decision_json(workload));
    json_put(object, "total", json_total(&workload->total));
    for (enum side side = 0; side < SIDES; side++)
        json_put(object, json_side_key(side), workload_side_json(&workload->sides[side]));
    return object;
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
                     "text", json_text_and_free(describe_sensitivity(comparison, true)));
}

static json_t *criteria_json(const struct result *result)
{
    const struct criteria *criteria = &result->criteria;
    return json_pack(
        "{sososososb}", "filter", json_text(result->filter), "alpha", json_number(criteria->alpha),
        "threshold", json_quantity("percent", criteria->threshold), "margin",
        json_quantity("percent", criteria->margin), "mesa", criteria->frames_rule != NULL);
}

static json_t *gate_json(const struct gate *gate, const struct comparison *comparison)
{
    if (!gate_is_set(gate))
        return json_null();
    struct gate_report report;
    gate_report_init(&report, gate, comparison);
    json_t *object =
        json_pack("{sossso}", "limits", json_text_and_free(gate_describe_limits(gate)), "status",
                  gate_status_name(report.status), "not_judged", json_texts(&report.gaps));
    gate_report_finish(&report);
    return object;
}

struct document {
    struct json_stream stream;
    const struct result *result;
    const struct gate *gate;
    const struct table *table; /* events or groups, in the order that the flags ask for */
};

static void write_rows(struct document *document, const char *key, const struct table *table,
                       const struct comparison *comparison, bool unmatched)
{
    json_stream_open(&document->stream, key, '[');
    array_each (item, &table->rows) {
        const struct change_row *row = (const void *)*item;
        if (row->comparison != comparison || row->group.row.is_total ||
            (row->only_in && !row->of_passes) != unmatched)
            continue;
        json_t *object = !row->finding ? group_json(table, row)
                         : unmatched   ? json_unmatched(row)
                                       : json_finding(row);
        if (row->finding && row->of_passes)
            json_put_facts(object, row->finding, false);
        json_stream_add(&document->stream, NULL, object);
    }
    json_stream_close(&document->stream, ']');
}

/* --top and --sort act on the groups if there are any, or else on the rows that --rows names. */
static void write_findings(struct document *document, const struct comparison *comparison)
{
    const struct table *chosen = document->table;
    struct table whole;
    if (chosen->kind == &groups_kind || chosen->kind == &pass_groups_kind)
        write_rows(document, "groups", chosen, comparison, false);
    tables_findings(&whole, document->result, comparison, ROWS_PASSES, WITHOUT_TOTAL);
    write_rows(document, "passes", chosen->kind == &passes_kind ? chosen : &whole, comparison,
               false);
    table_finish(&whole);
    tables_findings(&whole, document->result, comparison, ROWS_EVENTS, WITHOUT_TOTAL);
    write_rows(document, "events", chosen->kind == &events_kind ? chosen : &whole, comparison,
               false);
    write_rows(document, "unmatched", &whole, comparison, true);
    table_finish(&whole);
}

static json_t *overall_json(const struct comparison *comparison)
{
    return quantity_json(finding_is_matched(&comparison->overall) ? &comparison->overall : NULL);
}

static void write_comparison(struct document *document, const struct comparison *comparison)
{
    struct json_stream *stream = &document->stream;
    json_stream_add(stream, "aliases",
                    json_pack("{soso}", "a", json_text(document->result->alias_a), "b",
                              json_text(comparison->alias_b)));
    struct strings differences = {0};
    setup_list_differences(&differences, comparison);
    json_stream_add(stream, "differences", json_texts(&differences));
    strings_finish(&differences);
    json_stream_add(stream, "evidence",
                    finding_is_matched(&comparison->overall)
                        ? json_text(evidence_name(comparison->overall.evidence))
                        : json_text(comparison->total.events
                                        ? evidence_name(comparison->total.evidence)
                                        : NULL));
    json_stream_add(stream, "turns", json_boolean(comparison->in_turns));
    json_stream_add(stream, "answer",
                    json_text_and_free(describe_answer(document->result, comparison)));
    json_stream_add(stream, "overall", overall_json(comparison));
    json_stream_add(stream, "picture", json_comparison_picture(comparison));
    struct shader_summary shaders;
    shader_summary_init(&shaders, comparison);
    json_stream_add(stream, "shaders", json_shader_summary(&shaders, &document->result->criteria));
    shader_summary_finish(&shaders);
    json_stream_add(stream, "total", json_total(&comparison->total));
    json_stream_add(stream, "sensitivity", sensitivity_json(comparison));
    json_stream_add(stream, "gate", gate_json(document->gate, comparison));
    json_stream_open(stream, "workloads", '[');
    array_each (workload, &comparison->workloads)
        json_stream_add(stream, NULL, workload_json(workload));
    json_stream_close(stream, ']');
    write_findings(document, comparison);
}

static void write_candidates(struct document *document)
{
    struct json_stream *stream = &document->stream;
    struct table table;
    tables_candidates(&table, document->result, document->gate);
    json_stream_open(stream, "candidates", '[');
    array_each (item, &table.rows) {
        const struct change_row *row = (const void *)*item;
        json_stream_add(
            stream, NULL,
            json_pack("{sosisbsssososo}", "alias", json_text(row->comparison->alias_b), "rank",
                      (int)row->rank, "meets_limits", strcmp(row->limits, "met") == 0, "limits",
                      row->limits, "overall", overall_json(row->comparison), "picture",
                      json_comparison_picture(row->comparison), "total", json_total(&row->total)));
    }
    json_stream_close(stream, ']');
    table_finish(&table);

    size_t count = document->result->comparisons.len;
    for (size_t i = 1; i < count; i++) {
        json_stream_begin_comparison(stream, i);
        write_comparison(document, &document->result->comparisons.items[i]);
        json_stream_end_comparison(stream, i, count);
    }
}

void json_write_result(struct output *output, const struct result *result,
                       const struct table *table)
{
    struct document document = {{.out = output->stream}, result, &result->gate, table};
    json_stream_begin(&document.stream);
    json_stream_add(&document.stream, "criteria", criteria_json(result));
    write_comparison(&document, result->comparisons.items);
    if (result->comparisons.len > 1)
        write_candidates(&document);
    json_stream_add(&document.stream, "notes", json_texts(&result->notes));
    json_stream_end(&document.stream, &result->warnings);
}
