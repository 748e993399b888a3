/* A history as JSON. */
#include <math.h>

#include "compare/report/formats/json_value.h"
#include "compare/report/views/history_view.h"
#include "compare/report/views/json_findings.h"

static json_t *identity_json(const struct timeline *timeline)
{
    const struct event *event = &timeline->event;
    return JSON_OBJECT_OF({"workload", json_text(event->workload)},
                          {"key", json_text(event->kind ? timeline_id(timeline) : NULL)},
                          {"event", json_text(event->kind)},
                          {"name", json_text(describe_timeline(timeline))});
}

static json_t *side_json(double ns)
{
    return isnan(ns) ? json_null() : JSON_OBJECT_OF({"duration", json_duration(ns)});
}

static json_t *change_json(const struct lasting_change *change, char *const *folders)
{
    const struct step *step = change->step;
    double delta = step->ns[SIDE_B] - step->ns[SIDE_A];
    return JSON_ADD(identity_json(change->timeline), {"folder", json_text(folders[step->night])},
                    {"creeps_until",
                     json_text(step->last_night > step->night ? folders[step->last_night] : NULL)},
                    {"remains", json_boolean(step->remains)},
                    {"verdict", json_text(verdict_name(step->verdict))},
                    {"a", side_json(step->ns[SIDE_A])}, {"b", side_json(step->ns[SIDE_B])},
                    {"change", isnan(delta) ? json_null() : json_amount(step_percent(step), delta)},
                    {"adjusted", json_boolean(step->adjusted)});
}

static json_t *timeline_json(const struct timeline *timeline, const struct strings *folders)
{
    const struct series *series = &timeline->series;
    json_t *times = json_array();
    for (const struct night *night = series->nights; night < series->nights + folders->len; night++)
        json_array_append_new(times, night->runs ? json_duration(round(night->ns)) : json_null());
    return JSON_ADD(
        timeline->event.kind ? identity_json(timeline)
                             : JSON_OBJECT_OF({"name", json_text(timeline->event.workload)}),
        {"first_change",
         json_text(series->steps.len ? folders->items[series->steps.items->night] : NULL)},
        {"detectable", json_percent(series->detectable_percent)}, {"durations", times});
}

void history_write_json(FILE *out, const struct history *history)
{
    const struct strings *folders = &history->folders;
    const struct lasting_change *first = history->changes.items;
    struct json_stream stream = {.out = out};
    json_stream_begin(&stream);
    json_stream_members(
        &stream, JSON_OBJECT_OF(
                     {"folders", json_texts(folders)},
                     {"first_change", json_text(first ? folders->items[first->step->night] : NULL)},
                     {"fixed_alias", json_text(history->fixed_alias)}));
    json_stream_open(&stream, "changes", '[');
    array_each (change, &history->changes)
        json_stream_add(&stream, NULL, change_json(change, folders->items));
    json_stream_close(&stream, ']');
    json_stream_open(&stream, "workloads", '[');
    array_each (workload, &history->workloads)
        json_stream_add(&stream, NULL, timeline_json(workload->timelines.items, folders));
    json_stream_close(&stream, ']');
    json_stream_open(&stream, "passes", '[');
    array_each (workload, &history->workloads) {
        for (size_t i = 1; i < workload->timelines.len; i++)
            json_stream_add(&stream, NULL, timeline_json(&workload->timelines.items[i], folders));
    }
    json_stream_close(&stream, ']');
    json_stream_end(&stream, &history->warnings);
}
