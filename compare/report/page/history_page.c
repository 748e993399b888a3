#include "compare/report/page/history_page.h"

#include <float.h>
#include <math.h>

#include "common/order.h"
#include "common/version.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/page/page.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/history_view.h"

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

static json_t *series_data(const struct history *history, const struct timeline *timeline)
{
    const struct series *series = &timeline->series;
    json_t *times = json_array(), *steps = json_array();
    for (size_t i = 0; i < history->folders.len; i++)
        json_array_append_new(times,
                              json_number(series->nights[i].runs ? series->nights[i].ns : NAN));
    array_each (step, &series->steps)
        json_array_append_new(steps, json_pack("{si ss ss}", "night", (int)step->night, "verdict",
                                               verdict_name(step->verdict), "change",
                                               describe_percent(step_percent(step))));
    return JSON_OBJECT_OF({"id", json_text(timeline_id(timeline))},
                          {"workload", json_text(words_printable(timeline->event.workload))},
                          {"name", json_text(words_printable(describe_timeline(timeline)))},
                          {"times", times}, {"steps", steps});
}

/* Infinite for those that always get a chart. */
static double weight_of(const struct history *history, const struct timeline *timeline)
{
    double longest = 0;
    for (size_t i = 0; i < history->folders.len; i++)
        longest = fmax(longest, timeline->series.nights[i].ns);
    return timeline->series.steps.len || !timeline->event.kind ? INFINITY
                                                               : longest * timeline->per_frame;
}

/* The weight up to which passes get no chart; below 0 if all get one. */
static double find_cut(const struct history *history)
{
    size_t room = POINT_BUDGET / history->folders.len;
    ARRAY(double) weights = {0};
    array_each (workload, &history->workloads) {
        array_each (timeline, &workload->timelines)
            array_add(&weights, weight_of(history, timeline));
    }
    sort_doubles(weights.items, weights.len);
    double cut = weights.len > room ? weights.items[weights.len - room - 1] : -1;
    array_finish(&weights);
    return fmin(cut, DBL_MAX);
}

void history_write_page(FILE *out, const struct history *history)
{
    double cut = find_cut(history);
    size_t omitted = 0;
    json_t *series = json_array();
    array_each (workload, &history->workloads) {
        array_each (timeline, &workload->timelines) {
            if (weight_of(history, timeline) > cut)
                json_array_append_new(series, series_data(history, timeline));
            else
                omitted++;
        }
    }
    struct output output;
    const struct report_options options = {.top = MOST_CHANGES_A_FOLDER};
    output_record(&output, &options);
    history_write(&output, history, options.top, 0);
    output_warnings(&output, &history->warnings);
    if (omitted)
        output_line(&output, BLOCK_ASIDE, "Left out %s without a lasting change.",
                    words_count(omitted, "short pass"));
    output_line(&output, BLOCK_ASIDE,
                "Each point is the median run of a folder. Written by utc-compare " UTC_VERSION
                ".");
    page_begin(out, body, output.blocks);
    json_stream_add(&(struct json_stream){.out = out}, NULL,
                    JSON_OBJECT_OF({"folders", json_texts(&history->folders)},
                                   {"report", output.blocks}, {"series", series}));
    page_end(out, script);
}
