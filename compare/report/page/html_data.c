#include "compare/report/page/html_data.h"

#include <string.h>

#include "common/map.h"
#include "common/version.h"
#include "compare/analysis/gate.h"
#include "compare/analysis/pictures.h"
#include "compare/report/page/page_facts.h"
#include "compare/report/page/page_samples.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/digest.h"
#include "compare/report/views/highlights.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/shader_tables.h"

/* The page's size is bounded by sharing POINT_BUDGET among the sides of all passes. */
enum { POINT_BUDGET = 600000, FEWEST_POINTS = 24, MOST_POINTS = 1000 };

/* The columns of the table of passes that the page has, as text. It knows them by these names. */
static const char *const pass_texts[] = {"key",      "name",     "event",          "shape",
                                         "outcome",  "evidence", "executions",     "a",
                                         "b",        "change",   "interval",       "frame_delta",
                                         "note",     "ks",       "verdict_pvalue", "detectable",
                                         "median_a", "median_b", "mean_a",         "mean_b",
                                         "parent"};

struct writer {
    struct json_stream stream;
    const struct result *result;
    uint32_t points;     /* the most samples, and the most runs, to write for one side */
    json_t *pairs;       /* each distinct [key, value], which passes refer to by position */
    struct map pair_ids; /* by the hash of a pair */
    struct page_facts facts;
};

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
                                  json_pack("[oo]", page_text(param.key), page_text(param.value)));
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
        json_array_append_new(array, json_pack("[ooo]", page_text(item->key), page_text(item->a),
                                               page_text(item->b)));
    array_finish(&list);
    return array;
}

static void put_estimate(json_t *object, const struct change *change)
{
    json_put(object, "percent", page_number(change->percent));
    json_put(object, "low", page_number(change->low_percent));
    json_put(object, "high", page_number(change->high_percent));
}

static json_t *pass_data(struct writer *writer, const struct change_row *row,
                         const struct column *columns)
{
    const struct finding *pass = row->finding;
    const struct event_side *own = &pass->event.sides[event_main_side(&pass->event)];
    json_t *object = json_object(), *texts = json_array();
    for (size_t i = 0; i < COUNT_OF(pass_texts); i++)
        json_array_append_new(
            texts, page_text_and_free(cell_format(&columns[i], &row->group.row, FOR_PEOPLE)));
    json_put(object, "texts", texts);
    json_put(object, "workload", json_integer(row->workload - row->comparison->workloads.items));
    json_put(object, "index", json_integer(own->index));
    json_put(object, "verdict", json_text(verdict_name(pass->verdict)));
    json_put(object, "frameDelta", page_number(finding_frame_delta(pass)));
    json_put(object, "params", pair_ids(writer, own->params));
    if (finding_is_matched(pass)) {
        put_estimate(object, &pass->change);
        json_put(object, "differences", differences(&pass->event));
    }
    if (pass->change.adjusted)
        json_put(object, "adjusted", json_true());
    page_put_samples(object, pass, writer->points);
    return object;
}

/* In the order of the text report under --all. */
static void write_passes(struct writer *writer, const struct comparison *comparison)
{
    struct table table;
    struct column columns[COUNT_OF(pass_texts)];
    highlights_passes(&table, writer->result, comparison, true);
    for (size_t i = 0; i < COUNT_OF(pass_texts); i++)
        columns[i] = table_find(&table, pass_texts[i], "--columns");
    json_stream_open(&writer->stream, "passes", '[');
    struct draw_index draws;
    draw_index_init(&draws, writer->result, comparison);
    array_each (item, &table.rows) {
        const struct change_row *row = (const void *)*item;
        json_t *object = pass_data(writer, row, columns);
        page_facts_put(
            &writer->facts, object,
            &(struct explained_pass){writer->result, comparison, row->workload, row->finding},
            &draws);
        json_stream_add(&writer->stream, NULL, object);
    }
    draw_index_finish(&draws);
    json_stream_close(&writer->stream, ']');
    table_finish(&table);
}

/* A table of workloads or of candidates, whose rows lead to one and draw its interval. Finishes it.
 */
static json_t *linked_table(struct table *table, const struct result *result)
{
    json_t *object = page_table(table);
    for (size_t i = 0; i < table->rows.len; i++) {
        const struct change_row *row = (const void *)table->rows.items[i];
        json_t *data = json_array_get(json_object_get(object, "rows"), i);
        json_put(data, "target",
                 json_integer(row->workload ? row->workload - row->comparison->workloads.items
                                            : row->comparison - result->comparisons.items));
        if (row->gpu_time)
            put_estimate(data, &row->gpu_time->change);
    }
    table_finish(table);
    return object;
}

static json_t *digest_data(const struct result *result, const struct comparison *comparison)
{
    struct digest digest;
    digest_init(&digest, result, comparison);
    json_t *object =
        json_pack("{so so so so so}", "answer", page_text(digest.answer), "facts",
                  page_texts(&digest.facts), "setup", page_texts(&digest.setup), "notes",
                  page_texts(&digest.notes), "warnings", page_texts(&digest.warnings));
    struct table statistics;
    shader_tables_statistics(&statistics, &digest.shaders, &result->criteria, false);
    json_put(object, "statistics", page_table(&statistics));
    table_finish(&statistics);
    digest_finish(&digest);
    return object;
}

static json_t *workload_data(const struct writer *writer, const struct workload *workload)
{
    const struct workload_facts *facts = workload->facts;
    return json_pack("{so ss ss ss? ss? so}", "name", page_text(workload->name), "unit",
                     workload->frameless ? "run" : "frame", "frameModel",
                     frame_model_name(workload->frame_model), "matchedBy", workload->matched_by,
                     "runSummary", workload->summary, "views",
                     facts ? page_pictures_views(&writer->facts.pictures, facts, &facts->presented)
                           : json_array());
}

static void write_comparison(struct writer *writer, const struct comparison *comparison)
{
    const struct result *result = writer->result;
    const struct finding *overall = &comparison->overall;
    struct json_stream *stream = &writer->stream;
    struct table table;
    json_stream_open(stream, NULL, '{');
    json_stream_add(stream, "alias", page_text(comparison->alias_b));
    json_stream_add(stream, "rank", json_number((double)gate_rank(result, comparison)));
    json_stream_add(stream, "unit", json_text(comparison_unit(comparison)));
    json_stream_add(stream, "digest", digest_data(result, comparison));
    json_stream_add(stream, "verdict",
                    json_text(finding_is_matched(overall) ? verdict_name(overall->verdict) : NULL));
    json_stream_add(stream, "change", json_text(describe_percent(overall->change.percent).text));
    json_stream_add(stream, "pictureDiffers", json_boolean(comparison_picture_differs(comparison)));
    json_stream_add(stream, "counts",
                    page_text_and_free(describe_pass_counts(comparison, result->criteria.margin)));
    if (comparison->workloads.len > 1) {
        highlights_workloads(&table, result, comparison);
        json_stream_add(stream, "workloadTable", linked_table(&table, result));
    }
    highlights_metrics(&table, result, comparison);
    json_stream_add(stream, "metricTable", page_table(&table));
    table_finish(&table);
    highlights_frames(&table, result, comparison);
    json_stream_add(stream, "frameTable", page_table(&table));
    table_finish(&table);

    json_stream_open(stream, "workloads", '[');
    array_each (workload, &comparison->workloads)
        json_stream_add(stream, NULL, workload_data(writer, workload));
    json_stream_close(stream, ']');
    write_passes(writer, comparison);
    json_stream_close(stream, '}');
}

static void write_candidates(struct writer *writer)
{
    struct table ranking, by_workload;
    highlights_candidates(&ranking, &by_workload, writer->result);
    json_stream_add(&writer->stream, "digest", digest_data(writer->result, NULL));
    json_stream_add(&writer->stream, "candidateTable", linked_table(&ranking, writer->result));
    table_finish(&by_workload);
}

static uint32_t points_for_each_side(const struct result *result)
{
    size_t passes = 1;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            passes += workload->passes.len;
    }
    size_t share = POINT_BUDGET / (passes * SIDES);
    return share < FEWEST_POINTS ? FEWEST_POINTS
           : share > MOST_POINTS ? MOST_POINTS
                                 : (uint32_t)share;
}

void html_data_write(FILE *out, const void *context)
{
    const struct result *result = context;
    struct writer writer = {
        {.out = out}, result, points_for_each_side(result), .pairs = json_array()};
    struct json_stream *stream = &writer.stream;
    page_facts_init(&writer.facts, result);
    json_t *names = json_array();
    for (size_t i = 0; i < COUNT_OF(pass_texts); i++)
        json_array_append_new(names, json_text(pass_texts[i]));
    json_stream_open(stream, NULL, '{');
    json_stream_add(stream, "version", json_text(UTC_VERSION));
    json_stream_add(stream, "alias", page_text(result->alias_a));
    json_stream_add(stream, "filter", page_text(result->filter));
    json_stream_add(stream, "mesa", json_boolean(result->criteria.frames_rule != NULL));
    json_stream_add(stream, "confidence", json_text(describe_confidence(&result->criteria).text));
    json_stream_add(stream, "margin", json_number(result->criteria.margin));
    json_stream_add(stream, "points", json_integer(writer.points));
    json_stream_add(stream, "missing", page_texts(&result->missing));
    json_stream_add(stream, "passTexts", names);
    if (result->comparisons.len > 1)
        write_candidates(&writer);
    json_stream_open(stream, "comparisons", '[');
    array_each (comparison, &result->comparisons)
        write_comparison(&writer, comparison);
    json_stream_close(stream, ']');
    json_stream_add(stream, "pairs", writer.pairs);
    page_facts_write(&writer.facts, stream);
    json_stream_close(stream, '}');
    map_finish(&writer.pair_ids);
}
