#include "compare/report/views/history_json.h"

#include <math.h>

#include "compare/report/formats/json_value.h"
#include "compare/report/table/naming.h"
#include "compare/report/views/history_tables.h"

static json_t *identity_json(const struct workload_history *workload,
                             const struct pass_history *pass)
{
    return JSON_OBJECT_OF({"workload", json_text(workload->name)},
                          {"key", json_text(pass ? describe_key(&pass->event) : NULL)},
                          {"event", json_text(pass ? pass->event.kind : NULL)},
                          {"name", json_text(describe_series(pass))});
}

static json_t *side_json(double ns)
{
    return isnan(ns) ? json_null() : json_pack("{so}", "duration", json_duration(ns));
}

static json_t *change_json(const struct history_row *row)
{
    const struct step *change = row->step;
    double delta_ns = change->ns[SIDE_B] - change->ns[SIDE_A];
    json_t *object = identity_json(row->workload, row->pass);
    json_put(object, "folder", json_text(row->history->folders.items[row->folder]));
    json_put(object, "creeps_until",
             json_text(change->last_night > change->night
                           ? row->history->folders.items[change->last_night]
                           : NULL));
    json_put(object, "remains", json_boolean(change->remains));
    json_put(object, "verdict", json_text(verdict_name(row->step->verdict)));
    json_put(object, "a", side_json(change->ns[SIDE_A]));
    json_put(object, "b", side_json(change->ns[SIDE_B]));
    json_put(object, "change",
             isnan(delta_ns) ? json_null()
                             : json_pack("{soso}", "percent", json_number(step_percent(change)),
                                         "nanoseconds", json_number(delta_ns)));
    json_put(object, "adjusted", json_boolean(change->adjusted));
    return object;
}

/* Takes the object. */
static json_t *with_series(json_t *object, const struct series *series,
                           const struct strings *folders)
{
    json_t *times = json_array();
    for (size_t i = 0; i < folders->len; i++)
        json_array_append_new(times, series->nights[i].runs
                                         ? json_duration(round(series->nights[i].ns))
                                         : json_null());
    json_put(object, "first_change",
             json_text(series->steps.len ? folders->items[series->steps.items[0].night] : NULL));
    json_put(object, "detectable", json_quantity("percent", series->detectable_percent));
    json_put(object, "durations", times);
    return object;
}

void history_write_json(FILE *out, const struct history *history)
{
    const struct strings *folders = &history->folders;
    struct json_stream stream = {.out = out};
    struct table changes;
    history_changes(&changes, history);
    json_stream_begin(&stream);
    json_stream_add(&stream, "folders", json_texts(folders));
    json_stream_add(
        &stream, "first_change",
        json_text(changes.rows.len
                      ? folders->items[((const struct history_row *)*changes.rows.items)->folder]
                      : NULL));
    json_stream_add(&stream, "fixed_alias", json_text(history->fixed_alias));
    json_stream_open(&stream, "changes", '[');
    array_each (row, &changes.rows)
        json_stream_add(&stream, NULL, change_json((const void *)*row));
    json_stream_close(&stream, ']');
    table_finish(&changes);

    json_stream_open(&stream, "workloads", '[');
    array_each (workload, &history->workloads)
        json_stream_add(&stream, NULL,
                        with_series(json_pack("{so}", "name", json_text(workload->name)),
                                    &workload->gpu_time, folders));
    json_stream_close(&stream, ']');
    json_stream_open(&stream, "passes", '[');
    array_each (workload, &history->workloads) {
        array_each (pass, &workload->passes)
            json_stream_add(&stream, NULL,
                            with_series(identity_json(workload, pass), &pass->series, folders));
    }
    json_stream_close(&stream, ']');
    json_stream_end(&stream, &history->warnings);
}
