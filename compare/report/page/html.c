/* The data of the page of a comparison or a profile. */
#include <math.h>
#include <string.h>

#include "common/diag.h"
#include "common/version.h"
#include "compare/analysis/pictures.h"
#include "compare/report/page/page.h"
#include "compare/report/page/page_pictures.h"
#include "compare/report/page/page_pool.h"
#include "compare/report/views/document.h"
#include "compare/report/views/explanation.h"
#include "compare/report/views/profile.h"
#include "compare/report/views/tables.h"

static const unsigned char body[] = {
#include "compare/report/page/comparison.html.inc"
    0};

/* One script, in which a file may use those before it. */
/* clang-format off */
static const unsigned char script[] = {
#include "compare/report/page/scatter.js.inc"
#include "compare/report/page/pictures.js.inc"
#include "compare/report/page/table.js.inc"
#include "compare/report/page/distribution.js.inc"
#include "compare/report/page/detail.js.inc"
#include "compare/report/page/address.js.inc"
#include "compare/report/page/main.js.inc"
    0};
/* clang-format on */

/* These bound the page's size. The sides of all passes share the points. */
enum { POINTS = 600000, FEWEST_POINTS = 24, MOST_POINTS = 1000, MOST_DETAIL_BYTES = 12 << 20 };

struct writer {
    const struct result *result;
    const struct report_options *options;
    struct json_stream stream;
    size_t points; /* the most samples to write for one side */
    struct page_pictures pictures;
    struct page_pool details, words;
    bool is_full; /* of details */
};

static int compare_samples(const void *left, const void *right)
{
    const double *a = *(const double *const *)left, *b = *(const double *const *)right;
    return *a != *b ? ORDER(*a, *b) : ORDER(a, b);
}

/* The samples of each run, in frame order. Where there are too many, those at evenly spaced ranks
 * stand for the rest, which keeps the shape of the distribution and both its ends. */
static json_t *side_json(const struct samples *samples, size_t points)
{
    size_t count = samples->len;
    if (!count)
        return json_null();
    const double **ranked = xcalloc(count, sizeof(*ranked));
    bool *chosen = xcalloc(count, sizeof(*chosen));
    for (size_t i = 0; i < count; i++)
        ranked[i] = &samples->ns[i];
    qsort(ranked, count, sizeof(*ranked), compare_samples);
    for (uint64_t i = 0; i < points; i++)
        chosen[ranked[i * (count - 1) / (points - 1)] - samples->ns] = true;

    json_t *runs = json_array(), *run_ns = json_array(), *run = NULL;
    for (uint32_t r = 0; r < samples->runs; r++) {
        json_array_append_new(runs, run = json_array());
        json_array_append_new(run_ns, json_number(round(samples_run_mean(samples, r))));
        for (uint32_t i = samples->run_start[r]; i < samples->run_start[r + 1]; i++) {
            if (chosen[i])
                json_array_append_new(run, json_number(round(samples->ns[i])));
        }
    }
    free(ranked);
    free(chosen);
    return json_pack("{sososo}", "count", json_number((double)count), "runNs", run_ns, "samples",
                     runs);
}

/* What a search finds besides the cells of its row. */
static json_t *search_json(const struct event *pass)
{
    struct strings terms = {0};
    strings_add(&terms, pass->kind);
    strings_add(&terms, describe_shape(pass->sides[event_main_side(pass)].params));
    for (enum side side = SIDE_A; side < SIDES; side++) {
        params_each (param, pass->sides[side].params) {
            const char *in_a =
                side == SIDE_B ? params_get(pass->sides[SIDE_A].params, param.key) : NULL;
            if (!in_a || strcmp(in_a, param.value) != 0)
                strings_addf(&terms, "%s=%s", param.key, param.value);
        }
    }
    return json_pack("[o]", json_text(words_join(&terms, " ")));
}

/* The first passes get the room for details, so the important ones must come first. */
static void add_to_row(struct writer *writer, json_t *object, const struct change_row *row)
{
    const struct finding *pass = row->finding;
    JSON_ADD(
        object, {"workload", json_integer(row->workload - row->comparison->workloads.items)},
        {"paired", json_boolean(pass->evidence == EVIDENCE_PAIRED)},
        {"differs", json_boolean(describe_differences(&pass->event))},
        {"differsFirst", json_boolean(pass == row->workload->pictures.first_pass)},
        {"words", page_pool_add(&writer->words, search_json(&pass->event))},
        {"sides", json_pack("[oo]", side_json(&pass->event.sides[SIDE_A].samples, writer->points),
                            side_json(&pass->event.sides[SIDE_B].samples, writer->points))});
    page_pictures_add(&writer->pictures, object, row->workload, pass);
    if (writer->is_full)
        return;
    struct output output;
    output_record(&output, &(struct report_options){0});
    explanation_write(&output, row);
    writer->is_full =
        json_object_set_new(object, "detail", page_pool_add(&writer->details, output.blocks)) != 0;
}

static bool has_finding(const void *row)
{
    return ((const struct change_row *)row)->finding != NULL;
}

/* A row at a time, since together their samples are most of the page. */
static void write_passes(struct writer *writer, const struct comparison *comparison)
{
    const struct result *result = writer->result;
    struct table table =
        comparison->alias_b ? highlights_passes(result, comparison, 0) : profile_ranking(result, 0);
    table_keep_rows(&table, has_finding);
    json_stream_add(&writer->stream, "columns", record_columns(&table));
    json_stream_open(&writer->stream, "rows", '[');
    array_each (item, &table.rows) {
        const struct change_row *row = (const void *)*item;
        json_t *object = record_row(&table, *item);
        add_to_row(writer, object, row);
        json_stream_add(&writer->stream, NULL, object);
    }
    json_stream_close(&writer->stream, ']');
    table_finish(&table);
}

static void write_comparison(struct writer *writer, const struct comparison *comparison)
{
    const struct result *result = writer->result;
    const struct finding *overall = &comparison->overall;
    json_t *workloads = json_array();
    array_each (workload, &comparison->workloads) {
        json_t *object = JSON_OBJECT_OF({"name", json_text(workload->name)});
        json_array_append_new(workloads,
                              page_pictures_add(&writer->pictures, object, workload, NULL));
    }
    /* Where it is the only one, its report is that of the whole. */
    json_t *report =
        result->comparisons.len > 1 ? document_record(result, comparison, writer->options) : NULL;
    json_t *head = JSON_OBJECT_OF(
        {"alias", json_text(comparison->alias_b)},
        {"verdict", json_text(finding_is_matched(overall) ? verdict_name(overall->verdict) : NULL)},
        {"change", json_text(describe_percent(overall->change.percent))},
        {"pictureDiffers", json_boolean(comparison_picture_differs(comparison))},
        {"report", report}, {"workloads", workloads});
    json_stream_open(&writer->stream, NULL, '{');
    json_stream_members(&writer->stream, head);
    write_passes(writer, comparison);
    json_stream_close(&writer->stream, '}');
}

void html_write_result(FILE *out, const struct result *result, const struct report_options *options)
{
    if (table_flags_given(options))
        diag_warn("the table flags do not change an HTML report; sort and search in the page");
    double sides = SIDES;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            sides += SIDES * (double)workload->passes.len;
    }
    struct writer writer = {result,
                            options,
                            {.out = out},
                            .points =
                                (size_t)fmax(FEWEST_POINTS, fmin(MOST_POINTS, POINTS / sides))};
    page_pool_init(&writer.details, MOST_DETAIL_BYTES);
    page_pool_init(&writer.words, SIZE_MAX);

    json_t *report = document_record(result, NULL, options);
    struct json_stream *stream = &writer.stream;
    page_begin(out, body, report);
    json_stream_open(stream, NULL, '{');
    json_stream_members(stream, JSON_OBJECT_OF({"version", json_text(UTC_VERSION)},
                                               {"alias", json_text(result->alias_a)},
                                               {"margin", json_number(result->criteria.margin)},
                                               {"report", report}));
    json_stream_open(stream, "comparisons", '[');
    array_each (comparison, &result->comparisons)
        write_comparison(&writer, comparison);
    json_stream_close(stream, ']');
    bool left_out = page_pictures_write(&writer.pictures, stream);
    json_stream_add(stream, "leftOut", json_boolean(left_out || writer.is_full));
    page_pool_write(&writer.details, stream, "details");
    page_pool_write(&writer.words, stream, "words");
    json_stream_close(stream, '}');
    page_end(out, script);
}
