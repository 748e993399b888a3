#include "compare/report/page/history_page.h"

#include <math.h>

#include "common/order.h"
#include "common/version.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/page/page.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/history_tables.h"

/* This bounds the page's size. Beyond it, the shortest passes without a change get no chart. */
enum { POINT_BUDGET = 500000, MOST_CHANGES_A_FOLDER = 200 };

static const unsigned char body[] = {
#include "compare/report/page/history.html.inc"
    0};

/* clang-format off */
static const unsigned char script[] = {
#include "compare/report/page/address.js.inc"
#include "compare/report/page/history.js.inc"
    0};
/* clang-format on */

/* A pass's key, or a workload's name for its GPU time. */
static json_t *id_of(const struct workload_history *workload, const struct pass_history *pass)
{
    return pass ? json_text(words_printable(describe_key(&pass->event)))
                : json_text(words_printable(workload->name));
}

/* Its rows lead to their charts. Finishes the table. */
static json_t *linked_table(struct table *table, uint64_t top)
{
    table_arrange(table, &(struct report_options){.top = top}, FOR_PEOPLE);
    json_t *object = json_table(table);
    for (size_t i = 0; i < table->rows.len; i++) {
        const struct history_row *row = (const void *)table->rows.items[i];
        json_put(json_array_get(json_object_get(object, "rows"), i), "target",
                 id_of(row->workload, row->pass));
    }
    json_put(object, "omitted", json_integer((json_int_t)table->omitted));
    table_finish(table);
    return object;
}

static json_t *series_data(const struct history *history, const struct workload_history *workload,
                           const struct pass_history *pass)
{
    const struct series *series = pass ? &pass->series : &workload->gpu_time;
    json_t *times = json_array(), *texts = json_array(), *steps = json_array();
    for (size_t i = 0; i < history->folders.len; i++) {
        double ns = series->nights[i].runs ? series->nights[i].ns : NAN;
        json_array_append_new(times, json_number(ns));
        json_array_append_new(texts, json_text(describe_duration(ns)));
    }
    array_each (step, &series->steps)
        json_array_append_new(steps, json_pack("{si ss ss}", "night", (int)step->night, "verdict",
                                               verdict_name(step->verdict), "change",
                                               describe_percent(step_percent(step))));
    return json_pack("{so so so so so so}", "id", id_of(workload, pass), "workload",
                     json_text(words_printable(workload->name)), "name",
                     json_text(words_printable(describe_series(pass))), "times", times, "texts",
                     texts, "steps", steps);
}

static double weight_of(const struct history *history, const struct pass_history *pass)
{
    double longest = 0;
    for (size_t i = 0; i < history->folders.len; i++)
        longest = fmax(longest, pass->series.nights[i].ns);
    return pass->series.steps.len ? INFINITY : longest * pass->per_frame;
}

/* The weight up to which passes get no chart; below 0 if all get one. */
static double find_cut(const struct history *history)
{
    size_t room = POINT_BUDGET / history->folders.len;
    ARRAY(double) weights = {0};
    array_each (workload, &history->workloads) {
        array_each (pass, &workload->passes)
            array_add(&weights, weight_of(history, pass));
    }
    sort_doubles(weights.items, weights.len);
    double cut = weights.len > room ? weights.items[weights.len - room - 1] : -1;
    array_finish(&weights);
    return cut;
}

static void write_data(FILE *out, const void *context)
{
    const struct history *history = context;
    struct json_stream stream = {.out = out};
    struct table table;
    json_stream_open(&stream, NULL, '{');
    json_stream_add(&stream, "version", json_text(UTC_VERSION));
    json_stream_add(&stream, "answer",
                    json_text(words_printable(words_take(describe_history(history)))));
    json_stream_add(&stream, "folders", json_texts(&history->folders));
    json_stream_add(&stream, "warnings", json_texts(&history->warnings));
    history_changes(&table, history);
    json_stream_add(&stream, "changeTable", linked_table(&table, MOST_CHANGES_A_FOLDER));
    history_workloads(&table, history);
    json_stream_add(&stream, "workloadTable", linked_table(&table, 0));

    double cut = find_cut(history);
    json_int_t omitted = 0;
    json_stream_open(&stream, "series", '[');
    array_each (workload, &history->workloads) {
        json_stream_add(&stream, NULL, series_data(history, workload, NULL));
        array_each (pass, &workload->passes) {
            if (pass->series.steps.len || weight_of(history, pass) > cut)
                json_stream_add(&stream, NULL, series_data(history, workload, pass));
            else
                omitted++;
        }
    }
    json_stream_close(&stream, ']');
    json_stream_add(&stream, "omitted", json_integer(omitted));
    json_stream_close(&stream, '}');
}

void history_write_page(FILE *out, const struct history *history)
{
    struct strings sentences = {0};
    array_add(&sentences, describe_history(history));
    page_write(out, &(struct page){body, script, &sentences, write_data, history});
    strings_finish(&sentences);
}
