#include "compare/report/page/html.h"

#include <math.h>
#include <string.h>

#include "common/diag.h"
#include "common/version.h"
#include "compare/analysis/draws.h"
#include "compare/analysis/pictures.h"
#include "compare/report/page/page.h"
#include "compare/report/page/page_pictures.h"
#include "compare/report/views/document.h"
#include "compare/report/views/highlights.h"
#include "compare/report/views/profile.h"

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
    json_t *report; /* the recording of the whole */
    size_t points;  /* the most samples to write for one side */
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
static json_t *side_json(const struct finding *pass, enum side side, size_t points)
{
    const struct samples *samples = &pass->event.sides[side].samples;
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
        json_array_append_new(run_ns,
                              json_number(round(pass->run_ns[side] ? pass->run_ns[side][r] : NAN)));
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
static void add_to_row(struct writer *writer, json_t *object, const struct change_row *row,
                       const struct findings *draws)
{
    const struct finding *pass = row->finding;
    JSON_ADD(object, {"workload", json_integer(row->workload - row->comparison->workloads.items)},
             {"paired", json_boolean(pass->evidence == EVIDENCE_PAIRED)},
             {"differs", json_boolean(describe_differences(&pass->event))},
             {"differsFirst", json_boolean(pass == row->workload->pictures.first_pass)},
             {"words", page_pool_add(&writer->words, search_json(&pass->event))},
             {"sides", json_pack("[oo]", side_json(pass, SIDE_A, writer->points),
                                 side_json(pass, SIDE_B, writer->points))});
    if (pass->facts) {
        JSON_ADD(object, {"thumbnail", page_pictures_thumbnail(&writer->pictures, pass)});
        JSON_ADD(object, {"picture", json_text(picture_verdict_name(pass_picture(pass).verdict))},
                 {"views", page_pictures_views(&writer->pictures, pass->facts->workload,
                                               &pass->facts->shots)});
    }
    if (writer->is_full)
        return;
    struct output output;
    output_record(&output, &(struct report_options){0});
    explanation_write(&output,
                      &(struct explained_pass){row->result, row->comparison, row->workload, pass},
                      draws);
    writer->is_full =
        json_object_set_new(object, "detail", page_pool_add(&writer->details, output.blocks)) != 0;
}

static bool has_finding(const void *row)
{
    return ((const struct change_row *)row)->finding != NULL;
}

static json_t *comparison_json(struct writer *writer, const struct comparison *comparison)
{
    const struct result *result = writer->result;
    const struct finding *overall = &comparison->overall;
    struct table table =
        comparison->alias_b ? highlights_passes(result, comparison, 0) : profile_ranking(result, 0);
    struct draw_index draws;
    table_keep_rows(&table, has_finding);
    draw_index_init(&draws, result, comparison);
    json_t *passes = json_table(&table), *workloads = json_array();
    for (size_t i = 0; i < table.rows.len; i++) {
        const struct change_row *row = (const void *)table.rows.items[i];
        add_to_row(writer, json_array_get(json_object_get(passes, "rows"), i), row,
                   draw_index_find(&draws, row->finding));
    }
    draw_index_finish(&draws);
    table_finish(&table);
    array_each (workload, &comparison->workloads) {
        const struct workload_facts *facts = workload->facts;
        json_t *views =
            facts ? page_pictures_views(&writer->pictures, facts, &facts->presented) : json_array();
        json_array_append_new(
            workloads, JSON_OBJECT_OF({"name", json_text(workload->name)}, {"views", views}));
    }
    return JSON_OBJECT_OF(
        {"alias", json_text(comparison->alias_b)},
        {"verdict", json_text(finding_is_matched(overall) ? verdict_name(overall->verdict) : NULL)},
        {"change", json_text(describe_percent(overall->change.percent))},
        {"pictureDiffers", json_boolean(comparison_picture_differs(comparison))},
        {"report", document_record(result, comparison, writer->options)}, {"workloads", workloads},
        {"table", passes});
}

static void write_data(FILE *out, const void *context)
{
    struct writer writer = *(const struct writer *)context;
    const struct result *result = writer.result;
    struct json_stream stream = {.out = out};
    page_pictures_init(&writer.pictures, result);
    page_pool_init(&writer.details, MOST_DETAIL_BYTES);
    page_pool_init(&writer.words, SIZE_MAX);
    json_stream_open(&stream, NULL, '{');
    json_stream_add(&stream, "version", json_text(UTC_VERSION));
    json_stream_add(&stream, "alias", json_text(result->alias_a));
    json_stream_add(&stream, "margin", json_number(result->criteria.margin));
    if (result->comparisons.len > 1)
        json_stream_add(&stream, "report", json_incref(writer.report));
    json_stream_open(&stream, "comparisons", '[');
    array_each (comparison, &result->comparisons)
        json_stream_add(&stream, NULL, comparison_json(&writer, comparison));
    json_stream_close(&stream, ']');
    json_stream_add(&stream, "leftOut", json_boolean(writer.is_full || writer.pictures.left_out));
    json_stream_add(&stream, "details", page_pool_take(&writer.details));
    json_stream_add(&stream, "words", page_pool_take(&writer.words));
    json_stream_add(&stream, "images", page_pictures_take(&writer.pictures));
    json_stream_close(&stream, '}');
}

void html_write_result(struct output *output, const struct result *result)
{
    if (table_flags_given(output->options))
        diag_warn("the table flags do not change an HTML report; sort and search in the page");
    size_t passes = 1;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            passes += workload->passes.len;
    }
    struct writer writer = {
        result, output->options, document_record(result, NULL, output->options),
        .points =
            (size_t)fmax(FEWEST_POINTS, fmin(MOST_POINTS, POINTS / (SIDES * (double)passes)))};
    struct strings sentences = {0};
    for (size_t i = 0; i < json_array_size(writer.report); i++)
        words_add(&sentences,
                  json_string_value(json_object_get(json_array_get(writer.report, i), "text")));
    page_write(output->stream, &(struct page){body, script, &sentences, write_data, &writer});
    strings_finish(&sentences);
    json_decref(writer.report);
}
