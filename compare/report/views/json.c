#include "compare/report/views/json.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"
#include "compare/report/views/tables.h"

static const char *const side_keys[SIDES] = {"a", "b"};

/* Takes the text. */
static json_t *sentence_json(char *sentence)
{
    json_t *value = json_text(sentence);
    free(sentence);
    return value;
}

static json_t *amount_json(double percent, double ns)
{
    json_t *object = json_quantity("percent", percent);
    json_put(object, "nanoseconds", json_number(ns));
    return object;
}

static json_t *change_json(const struct change *change)
{
    json_t *object = amount_json(change->percent, change->delta_ns);
    bool has_interval = !isnan(change->low_percent) || !isnan(change->low_ns);
    json_put(object, "interval",
             has_interval
                 ? json_pack("{soso}", "low", amount_json(change->low_percent, change->low_ns),
                             "high", amount_json(change->high_percent, change->high_ns))
                 : json_null());
    return object;
}

static json_t *evidence_json(const struct total *total)
{
    return json_text(total->events ? evidence_name(total->evidence) : NULL);
}

static json_t *total_json(const struct total *total)
{
    if (!total->events)
        return json_null();
    json_t *object = json_pack("{so}", "evidence", evidence_json(total));
    for (int side = 0; side < SIDES; side++)
        json_put(object, side_keys[side],
                 json_pack("{so}", "duration", json_duration(total->change.ns[side])));
    json_put(object, "change", change_json(&total->change));
    json_put(object, "events", json_count(total->events));
    for (enum verdict verdict = 0; verdict <= VERDICT_HURT; verdict++)
        json_put(object, verdict_name(verdict), json_count(total->verdicts[verdict]));
    return object;
}

static json_t *identity_json(const struct change_row *row)
{
    const struct event *event = &row->finding->event;
    json_t *object = json_object();
    json_put(object, "workload", json_text(row->workload->name));
    if (row->of_passes)
        json_put(object, "key", sentence_json(xasprintf(PASS_KEY_FORMAT, PASS_KEY(event))));
    else if (row->workload->frame_model != FRAMES_REPEATED)
        json_put(object, row->workload->frame_model == FRAMES_REPLAY ? "frame" : "first_frame",
                 json_integer(event->frame));
    if (event->context)
        json_put(object, "ctx", json_integer(event->context));
    json_put(object, "index", json_integer(event->sides[event_main_side(event)].index));
    json_put(object, "event", json_text(event->kind));
    json_put(object, "name",
             sentence_json(row->of_passes
                               ? describe_pass(event)
                               : describe_title(row_params(&row->group.row), event->kind)));
    return object;
}

static json_t *side_json(const struct change_row *row, enum side side)
{
    const struct finding *finding = row->finding;
    if (!finding->event.sides[side].present)
        return json_null();
    json_t *object = json_object();
    json_put(object, "index", json_integer(finding->event.sides[side].index));
    json_put(object, "duration", json_duration(finding->change.ns[side]));
    json_put(object, "mean", json_duration(finding->mean_ns[side]));
    json_put(object, "median", json_duration(finding->median_ns[side]));
    json_put(object, "samples", json_count(finding->event.sides[side].samples.len));
    json_put(object, "runs", json_count(finding->runs[side]));
    if (row->of_passes)
        json_put(object, "per_frame", json_quantity("count", finding_per_frame(finding, side)));
    return object;
}

static json_t *differences_json(const struct finding *finding)
{
    json_t *object = json_object();
    if (!finding_is_matched(finding))
        return object;
    difference_list list = describe_find_differences(&finding->event);
    array_each (item, &list)
        json_put(object, item->key,
                 json_pack("{soso}", "a", json_text(item->a), "b", json_text(item->b)));
    array_finish(&list);
    return object;
}

static json_t *event_json(const struct change_row *row)
{
    const struct finding *finding = row->finding;
    json_t *object = identity_json(row);
    json_put(object, "verdict", json_text(verdict_name(finding->verdict)));
    json_put(object, "evidence", json_text(evidence_name(finding->evidence)));
    for (enum side side = SIDE_A; side < SIDES; side++)
        json_put(object, side_keys[side], side_json(row, side));
    json_put(object, "change", row->only_in ? json_null() : change_json(&finding->change));
    if (row->of_passes) {
        json_put(object, "frame_change", json_duration(finding_frame_delta(finding)));
        json_put(object, "count_changed", json_boolean(finding->count_changed));
    }
    json_put(object, "adjusted", json_boolean(finding->change.adjusted));
    json_put(object, "guessed", json_boolean(finding->event.guessed));
    json_put(object, "ks",
             row->only_in ? json_null()
                          : json_pack("{sososs}", "statistic", json_number(finding->ks.statistic),
                                      "pvalue", json_number(finding->ks.pvalue), "of",
                                      finding->ks_of_runs ? "runs" : "frames"));
    json_put(object, "between_runs", json_quantity("pvalue", finding->run_pvalue));
    json_put(object, "detectable", json_quantity("percent", finding->detectable_percent));
    json_put(object, "params", json_params(row_params(&row->group.row)));
    json_put(object, "differences", differences_json(finding));
    return object;
}

static json_t *unmatched_json(const struct change_row *row)
{
    enum side side = event_main_side(&row->finding->event);
    json_t *object = identity_json(row);
    json_put(object, "alias", json_text(row->only_in));
    json_put(object, "duration", json_duration(row->total.change.ns[side]));
    json_put(object, "samples", json_count(row->finding->event.sides[side].samples.len));
    json_put(object, "params", json_params(row->group.row.params[side]));
    return object;
}

static json_t *group_json(const struct table *table, const struct change_row *row)
{
    return json_pack("{sososo}", "key", json_group_key(table, &row->group.row), "total",
                     total_json(&row->total), "unmatched", json_count(row->unmatched));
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
    for (int side = 0; side < SIDES; side++)
        json_put(object, side_keys[side],
                 json_pack("{so}", "duration", json_duration(finding->change.ns[side])));
    json_put(object, "change", change_json(&finding->change));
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
    for (int side = 0; finding && side < SIDES; side++)
        json_put(object, side_keys[side],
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
        json_put(object, keys[share], amount_json(100 * ns / gpu_time->change.ns[SIDE_A], ns));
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
        json_array_append_new(passes,
                              json_pack("{soso}", "key",
                                        sentence_json(xasprintf(PASS_KEY_FORMAT, PASS_KEY(event))),
                                        "name", sentence_json(describe_pass(event))));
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
    json_put(object, "decision", decision_json(workload));
    json_put(object, "total", total_json(&workload->total));
    for (int side = 0; side < SIDES; side++)
        json_put(object, side_keys[side], workload_side_json(&workload->sides[side]));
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
                     "text", sentence_json(describe_sensitivity(comparison, true)));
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
        json_pack("{sossso}", "limits", sentence_json(gate_describe_limits(gate)), "status",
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
        json_stream_add(&document->stream, NULL,
                        !row->finding ? group_json(table, row)
                        : unmatched   ? unmatched_json(row)
                                      : event_json(row));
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
                        : evidence_json(&comparison->total));
    json_stream_add(stream, "turns", json_boolean(comparison->in_turns));
    json_stream_add(stream, "overall", overall_json(comparison));
    json_stream_add(stream, "total", total_json(&comparison->total));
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
        json_stream_add(stream, NULL,
                        json_pack("{sosisbsssoso}", "alias", json_text(row->comparison->alias_b),
                                  "rank", (int)row->rank, "meets_limits",
                                  strcmp(row->limits, "met") == 0, "limits", row->limits, "overall",
                                  overall_json(row->comparison), "total", total_json(&row->total)));
    }
    json_stream_close(stream, ']');
    table_finish(&table);

    json_stream_open(stream, "other_comparisons", '[');
    for (size_t i = 1; i < document->result->comparisons.len; i++) {
        json_stream_open(stream, NULL, '{');
        write_comparison(document, &document->result->comparisons.items[i]);
        json_stream_close(stream, '}');
    }
    json_stream_close(stream, ']');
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
