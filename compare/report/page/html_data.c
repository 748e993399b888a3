#include "compare/report/page/html_data.h"

#include <math.h>
#include <string.h>

#include "common/map.h"
#include "common/text.h"
#include "common/version.h"
#include "compare/analysis/gate.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/table/describe.h"

/* The page's size is bounded by sharing POINT_BUDGET among the sides of all events. */
enum { POINT_BUDGET = 600000, FEWEST_POINTS = 24, MOST_POINTS = 1000 };

struct writer {
    struct json_stream stream;
    uint32_t points;     /* the most samples, and the most runs, to write for one side */
    json_t *pairs;       /* each distinct [key, value], which events refer to by position */
    struct map pair_ids; /* by the hash of a pair */
};

/* Control and direction characters would be invisible, or would reorder their neighbours. */
static json_t *visible(const char *text)
{
    char *printable = text ? text_printable(text) : NULL;
    json_t *value = json_text(printable);
    free(printable);
    return value;
}

static json_t *visible_and_free(char *text)
{
    json_t *value = visible(text);
    free(text);
    return value;
}

static json_t *whole(double ns)
{
    return json_number(round(ns));
}

static json_t *brief(double number)
{
    char text[32];
    snprintf(text, sizeof(text), "%.5g", number);
    return json_number(strtod(text, NULL));
}

static json_t *pair_ids(struct writer *writer, const struct params *params)
{
    json_t *ids = json_array();
    params_each (param, params) {
        uint64_t hash = hash_bytes(0, param.key, strlen(param.key));
        uint32_t *id =
            map_slot(&writer->pair_ids, hash_bytes(hash, param.value, strlen(param.value)));
        if (*id == MAP_NONE) {
            *id = (uint32_t)json_array_size(writer->pairs);
            json_array_append_new(writer->pairs,
                                  json_pack("[oo]", visible(param.key), visible(param.value)));
        }
        json_array_append_new(ids, json_integer(*id));
    }
    return ids;
}

static json_t *differences(const struct event *event)
{
    json_t *array = json_array();
    difference_list list = describe_find_differences(event);
    array_each (item, &list)
        json_array_append_new(
            array, json_pack("[ooo]", visible(item->key), visible(item->a), visible(item->b)));
    array_finish(&list);
    return array;
}

struct ranked {
    double ns;
    uint32_t position;
};

static int compare_ranked(const void *a, const void *b)
{
    const struct ranked *x = a, *y = b;
    return x->ns != y->ns ? ORDER(x->ns, y->ns) : ORDER(x->position, y->position);
}

static struct ranked *rank_samples(const struct samples *samples)
{
    struct ranked *ranked = xcalloc(samples->len, sizeof(*ranked));
    for (uint32_t i = 0; i < samples->len; i++)
        ranked[i] = (struct ranked){samples->ns[i], i};
    qsort(ranked, samples->len, sizeof(*ranked), compare_ranked);
    return ranked;
}

/* An array for each run, in frame order. Where there are too many samples, those at evenly spaced
 * ranks stand for the rest, which keeps the shape of the distribution and both its ends. */
static json_t *thinned_samples(const struct samples *samples, const struct ranked *ranked,
                               uint32_t points)
{
    bool *chosen = xcalloc(samples->len, sizeof(*chosen));
    for (uint64_t i = 0; samples->len && i < points; i++)
        chosen[ranked[samples->len > points ? i * (samples->len - 1) / (points - 1)
                                            : i % samples->len]
                   .position] = true;

    /* Runs beyond the limit count in the distribution only, so they share one last array. */
    json_t *runs = json_array(), *run = NULL;
    for (uint32_t r = 0; r < samples->runs; r++) {
        if (r <= points)
            json_array_append_new(runs, run = json_array());
        for (uint32_t i = samples->run_start[r]; i < samples->run_start[r + 1]; i++) {
            if (chosen[i])
                json_array_append_new(run, whole(samples->ns[i]));
        }
    }
    free(chosen);
    return runs;
}

/* Where the two cumulative distributions are furthest apart: [duration, A's share, B's share]. */
static json_t *widest_gap(const struct ranked *a, size_t a_len, const struct ranked *b,
                          size_t b_len)
{
    double at = NAN, a_share = 0, b_share = 0;
    for (size_t i = 0, j = 0; i < a_len && j < b_len;) {
        double ns = fmin(a[i].ns, b[j].ns);
        while (i < a_len && a[i].ns == ns)
            i++;
        while (j < b_len && b[j].ns == ns)
            j++;
        double x = (double)i / (double)a_len, y = (double)j / (double)b_len;
        if (isnan(at) || fabs(x - y) > fabs(a_share - b_share)) {
            /* The gap holds up to the next sample, and is best seen halfway there. */
            double next = fmin(i < a_len ? a[i].ns : NAN, j < b_len ? b[j].ns : NAN);
            at = isnan(next) ? ns : (ns + next) / 2;
            a_share = x;
            b_share = y;
        }
    }
    return json_pack("[ooo]", json_number(at), brief(a_share), brief(b_share));
}

/* finding is NULL for an unmatched event. */
static json_t *side_data(const struct writer *writer, const struct event *event,
                         const struct finding *finding, enum side side, const struct ranked *ranked)
{
    const struct samples *samples = &event->sides[side].samples;
    if (!event->sides[side].present)
        return json_null();
    json_t *run_ns = json_array();
    for (uint32_t r = 0; finding && finding->run_ns[side] && r < samples->runs; r++) {
        if (r < writer->points)
            json_array_append_new(run_ns, whole(finding->run_ns[side][r]));
    }
    double median =
        samples->len ? (ranked[(samples->len - 1) / 2].ns + ranked[samples->len / 2].ns) / 2 : NAN;
    return json_pack("{so so so so so so so}", "ns",
                     whole(finding ? finding->change.ns[side] : median), "median", whole(median),
                     "mean", whole(finding ? finding->mean_ns[side] : NAN), "count",
                     json_integer(samples->len), "runs", json_integer(samples->runs), "runNs",
                     run_ns, "samples", thinned_samples(samples, ranked, writer->points));
}

static void put_change(json_t *object, const struct change *change)
{
    json_put(object, "percent", brief(change->percent));
    json_put(object, "low", brief(change->low_percent));
    json_put(object, "high", brief(change->high_percent));
    json_put(object, "delta", whole(change->delta_ns));
}

static void put_finding(json_t *object, const struct finding *finding)
{
    json_put(object, "verdict", json_text(verdict_name(finding->verdict)));
    json_put(object, "evidence", json_text(evidence_name(finding->evidence)));
    put_change(object, &finding->change);
    if (finding->change.adjusted)
        json_put(object, "adjusted", json_true());
    json_put(object, "ks", brief(finding->ks.statistic));
    json_put(object, "ksP", brief(finding->ks.pvalue));
    json_put(object, "runP", brief(finding->run_pvalue));
    json_put(object, "detectable", brief(finding->detectable_percent));
    json_put(object, "differences", differences(&finding->event));
}

static void write_event(struct writer *writer, const struct event *event,
                        const struct finding *finding)
{
    const struct event_side *own = &event->sides[event_main_side(event)];
    const struct samples *a = &event->sides[SIDE_A].samples, *b = &event->sides[SIDE_B].samples;
    struct ranked *a_ranked = rank_samples(a), *b_ranked = rank_samples(b);

    json_t *object = json_object();
    json_put(object, "kind", visible(event->kind));
    json_put(object, "index", json_integer(own->index));
    json_put(object, "frame", json_integer(event->frame));
    json_put(object, "title", visible_and_free(describe_pass(event)));
    if (params_label(own->params))
        json_put(object, "shape", visible_and_free(describe_shape(own->params)));
    json_put(object, "params", pair_ids(writer, own->params));
    json_put(object, "a", side_data(writer, event, finding, SIDE_A, a_ranked));
    json_put(object, "b", side_data(writer, event, finding, SIDE_B, b_ranked));
    if (finding) {
        put_finding(object, finding);
        json_put(object, "gap", widest_gap(a_ranked, a->len, b_ranked, b->len));
    }
    json_stream_add(&writer->stream, NULL, object);
    free(a_ranked);
    free(b_ranked);
}

/* gpu_time is NULL where it was not measured. */
static json_t *total_data(const struct finding *gpu_time, const size_t verdicts[VERDICTS])
{
    static const struct finding unmeasured = {
        .change = {{NAN, NAN}, NAN, NAN, NAN, .delta_ns = NAN}};
    const struct finding *whole_frame = gpu_time ? gpu_time : &unmeasured;
    json_t *object = json_object();
    double passes = 0;
    json_put(object, "evidence", json_text(evidence_name(whole_frame->evidence)));
    json_put(object, "a", whole(whole_frame->change.ns[SIDE_A]));
    json_put(object, "b", whole(whole_frame->change.ns[SIDE_B]));
    put_change(object, &whole_frame->change);
    for (enum verdict verdict = 0; verdict < VERDICTS; verdict++) {
        json_put(object, verdict_name(verdict), json_number((double)verdicts[verdict]));
        passes += (double)verdicts[verdict];
    }
    json_put(object, "events", json_number(passes));
    return object;
}

static void write_workload(struct writer *writer, const struct workload *workload)
{
    struct json_stream *stream = &writer->stream;
    json_stream_open(stream, NULL, '{');
    json_stream_add(stream, "name", visible(workload->name));
    json_stream_add(stream, "error", json_text(workload->error));
    json_stream_add(stream, "frameModel", json_text(frame_model_name(workload->frame_model)));
    json_stream_add(stream, "matchedBy", json_text(workload->matched_by));
    json_stream_add(stream, "runSummary", json_text(workload->summary));
    size_t verdicts[VERDICTS] = {0};
    array_each (pass, &workload->passes)
        verdicts[(*pass)->verdict]++;
    json_stream_add(stream, "total",
                    total_data(workload_metric(workload, METRIC_GPU_TIME), verdicts));
    json_stream_open(stream, "drivers", '[');
    for (enum side side = 0; side < SIDES; side++)
        json_stream_add(stream, NULL,
                        visible_and_free(describe_provenance(&workload->sides[side].provenance)));
    json_stream_close(stream, ']');

    json_stream_open(stream, "events", '[');
    array_each (pass, &workload->passes)
        write_event(writer, &(*pass)->event, finding_is_matched(*pass) ? *pass : NULL);
    json_stream_close(stream, ']');
    json_stream_close(stream, '}');
}

static void write_comparison(struct writer *writer, const struct result *result,
                             const struct comparison *comparison, const struct gate *gate)
{
    struct json_stream *stream = &writer->stream;
    json_stream_open(stream, NULL, '{');
    json_stream_add(stream, "alias", visible(comparison->alias_b));
    json_stream_add(stream, "rank", json_number((double)gate_rank(result, comparison)));
    json_stream_add(stream, "gate", json_text(gate_status_name(gate_judge(gate, comparison))));
    json_stream_add(stream, "answer", visible_and_free(describe_answer(result, comparison)));
    json_stream_add(stream, "evidence", json_text(describe_evidence(comparison->overall.evidence)));
    json_stream_add(stream, "sensitivity", visible_and_free(describe_sensitivity(comparison)));
    json_stream_add(
        stream, "total",
        total_data(finding_is_matched(&comparison->overall) ? &comparison->overall : NULL,
                   comparison->pass_verdicts));
    json_stream_open(stream, "workloads", '[');
    array_each (workload, &comparison->workloads)
        write_workload(writer, workload);
    json_stream_close(stream, ']');
    json_stream_close(stream, '}');
}

static uint32_t points_for_each_side(const struct result *result)
{
    size_t events = 1;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            events += workload->passes.len;
    }
    size_t share = POINT_BUDGET / (events * SIDES);
    return share < FEWEST_POINTS ? FEWEST_POINTS
           : share > MOST_POINTS ? MOST_POINTS
                                 : (uint32_t)share;
}

void html_data_write(FILE *out, const struct result *result, const struct gate *gate)
{
    struct writer writer = {
        .stream.out = out, .points = points_for_each_side(result), .pairs = json_array()};
    struct json_stream *stream = &writer.stream;
    json_stream_open(stream, NULL, '{');
    json_stream_add(stream, "version", json_text(UTC_VERSION));
    json_stream_add(stream, "alias", visible(result->alias_a));
    json_stream_add(stream, "filter", visible(result->filter));
    json_stream_add(stream, "mesa", json_boolean(result->criteria.frames_rule != NULL));
    json_stream_add(stream, "confidence", json_text(describe_confidence(&result->criteria).text));
    json_stream_add(stream, "margin", json_number(result->criteria.margin));
    json_stream_add(stream, "marginText", visible_and_free(describe_margin(&result->criteria)));
    json_stream_add(stream, "points", json_integer(writer.points));
    json_stream_add(stream, "gated", json_boolean(gate_is_set(gate)));
    json_stream_add(stream, "limits", visible_and_free(gate_describe_limits(gate)));
    json_stream_add(stream, "notes", json_texts(&result->notes));
    json_stream_add(stream, "warnings", json_texts(&result->warnings));
    json_stream_open(stream, "comparisons", '[');
    array_each (comparison, &result->comparisons)
        write_comparison(&writer, result, comparison, gate);
    json_stream_close(stream, ']');
    json_stream_add(stream, "pairs", writer.pairs);
    json_stream_close(stream, '}');
    map_finish(&writer.pair_ids);
}
