#include "compare/report/views/history_view.h"

#include <math.h>

#include "compare/report/views/setup.h"

/* ---- Words ---- */

const char *timeline_id(const struct timeline *timeline)
{
    const struct event *event = &timeline->event;
    return event->kind ? describe_key(event) : event->workload;
}

const char *describe_timeline(const struct timeline *timeline)
{
    return timeline->event.kind ? describe_pass(&timeline->event) : metric_title(METRIC_GPU_TIME);
}

const char *describe_lasting_change(const struct history *history,
                                    const struct lasting_change *change)
{
    const struct step *step = change->step;
    const char *size =
        words("%s (%s → %s)", describe_percent(step_percent(step)),
              describe_duration(step->ns[SIDE_A]), describe_duration(step->ns[SIDE_B]));
    const char *creep = words("creeping until %s", history->folders.items[step->last_night]);
    return WORDS_OF(", ",
                    words("%s of %s is %s", describe_timeline(change->timeline),
                          change->timeline->event.workload, verdict_name(step->verdict)),
                    verdict_is_change(step->verdict) ? size : NULL,
                    step->last_night > step->night ? creep : NULL);
}

/* A loss that is still there comes before one that is gone, and then the larger. */
static bool is_worse_news(const struct lasting_change *one, const struct lasting_change *other)
{
    if (one->step->verdict != VERDICT_HURT || other->step->verdict != VERDICT_HURT)
        return one->step->verdict == VERDICT_HURT;
    if (one->step->remains != other->step->remains)
        return one->step->remains;
    if (one->step->night == other->step->night && !other->timeline->event.kind &&
        one->timeline->event.workload == other->timeline->event.workload)
        return false;
    return one->step->frame_delta > other->step->frame_delta;
}

static bool opens_folder(const struct history *history, const struct lasting_change *change)
{
    return change == history->changes.items || change->step->night != change[-1].step->night;
}

static const char *describe_history(const struct history *history)
{
    const struct strings *folders = &history->folders;
    const struct lasting_change *first = history->changes.items, *lead = first;
    if (folders->len < (size_t)2 * FEWEST_NIGHTS_A_SIDE)
        return words("%s cannot show a lasting change, which takes %d.",
                     words_count(folders->len, "folder"), 2 * FEWEST_NIGHTS_A_SIDE);
    if (!first)
        return words("No lasting change shows in %zu folders, from %s to %s.", folders->len,
                     folders->items[0], *array_last(folders));
    size_t others = 0;
    array_each (change, &history->changes) {
        lead = is_worse_news(change, lead) ? change : lead;
        others += change > first && opens_folder(history, change);
    }
    return words(
        "The %s lasting change is at %s: %s.%s%s",
        lead->step->night == first->step->night ? "first" : "worst",
        folders->items[lead->step->night], describe_lasting_change(history, lead),
        lead->step->remains ? "" : " It has since gone back.",
        others ? words(" There are others at %zu more of the %zu folders.", others, folders->len)
               : "");
}

/* Against the last folder before it that ran each workload. */
static const char *describe_arrival(const struct history *history, size_t folder)
{
    struct strings phrases = {0};
    array_each (workload, &history->workloads) {
        size_t before = folder - 1;
        while (before && !workload->timelines.items->series.nights[before].runs)
            before--;
        setup_compare(&phrases, &workload->records[before], &workload->records[folder]);
    }
    return words_join(&phrases, "; ");
}

/* A bar for each folder, or for the mean of several. Noise within the threshold stays low. */
static const char *describe_trend(const struct history *history, const struct series *series)
{
    enum { MOST_BARS = 24, HEIGHTS = 8 };
    static const char *const bars[HEIGHTS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t folders = history->folders.len, count = folders < MOST_BARS ? folders : MOST_BARS;
    double sums[MOST_BARS] = {0}, nights[MOST_BARS] = {0}, low = INFINITY, high = 0;
    for (size_t i = 0; i < folders; i++) {
        sums[i * count / folders] += series->nights[i].runs ? series->nights[i].ns : 0;
        nights[i * count / folders] += series->nights[i].runs > 0;
    }
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, sums[i] / nights[i]);
        high = fmax(high, sums[i] / nights[i]);
    }
    double unit =
        fmax((high - low) / (HEIGHTS - 1), fmax(low * history->criteria.threshold / 100, 1));
    struct strings trend = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(&trend, nights[i] > 0 ? bars[lround((sums[i] / nights[i] - low) / unit)] : "·");
    return words_join(&trend, "");
}

/* ---- Tables ---- */

/* A timeline in one folder. */
struct history_row {
    struct table_row row;
    const struct history *history;
    const struct timeline *timeline;
    size_t folder;
    const struct step *step; /* NULL where the folder has none */
    const char *note;        /* what is new in the folder; on the first row of its changes */
};

/* The time of the first night that ran, or from the end of the last; NAN if none did. */
static double outer_time(const struct history_row *row, bool from_end)
{
    size_t count = row->history->folders.len;
    for (size_t i = 0; i < count; i++) {
        const struct night *night = &row->timeline->series.nights[from_end ? count - 1 - i : i];
        if (night->runs)
            return night->ns;
    }
    return NAN;
}

#define ROW_TYPE struct history_row
#define EVENT (&row->timeline->event)
#define NIGHT (&row->timeline->series.nights[row->folder])
TEXT_GETTER(get_id, true, timeline_id(row->timeline))
TEXT_GETTER(get_folder, true, row->history->folders.items[row->folder])
NUMBER_GETTER(get_number, true, row->folder)
TEXT_GETTER(get_workload, true, EVENT->workload)
TEXT_GETTER(get_name, true, describe_timeline(row->timeline))
TEXT_GETTER(get_key, EVENT->kind, timeline_id(row->timeline))
TEXT_GETTER(get_event, true, EVENT->kind)
NUMBER_GETTER(get_time, NIGHT->runs, NIGHT->ns)
NUMBER_GETTER(get_runs, true, NIGHT->runs)
TEXT_GETTER(get_verdict, row->step, verdict_name(row->step->verdict))
NUMBER_GETTER(get_side, row->step, row->step->ns[column->which])
NUMBER_GETTER(get_change, row->step, step_percent(row->step))
NUMBER_GETTER(get_frame_delta, row->step, row->step->frame_delta)
NUMBER_GETTER(get_impact, row->step, EVENT->kind ? fabs(row->step->frame_delta) : INFINITY)
NUMBER_GETTER(get_outer_time, true, outer_time(row, column->which))
TEXT_GETTER(get_trend, true, describe_trend(row->history, &row->timeline->series))
NUMBER_GETTER(get_detectable, true, row->timeline->series.detectable_percent)
TEXT_GETTER(get_since, row->step, row->history->folders.items[row->folder])
TEXT_GETTER(get_until, row->step && row->step->last_night > row->step->night,
            row->history->folders.items[row->step->last_night])
TEXT_GETTER(get_note, true, row->note)

static const struct column columns[] = {
    {"id", CELL_TEXT, .get = get_id},
    {"folder", CELL_TEXT, .get = get_folder},
    {"number", CELL_NUMBER, .get = get_number},
    {"workload", CELL_TEXT, .get = get_workload},
    {"key", CELL_TEXT, .get = get_key},
    {"event", CELL_TEXT, .get = get_event, .also = "kind"},
    {"name", CELL_TITLE, .get = get_name},
    {"time", CELL_DURATION, .get = get_time},
    {"runs", CELL_COUNT, .get = get_runs},
    {"verdict", CELL_TEXT, .get = get_verdict},
    {"a", CELL_DURATION, .which = SIDE_A, .get = get_side, .heading = "before"},
    {"b", CELL_DURATION, .which = SIDE_B, .get = get_side, .heading = "after"},
    {"change", CELL_CHANGE, .get = get_change},
    {"frame_delta", CELL_DELTA, .get = get_frame_delta, .heading = "per frame"},
    {"impact", CELL_DURATION, .get = get_impact},
    {"first", CELL_DURATION, .which = false, .get = get_outer_time},
    {"last", CELL_DURATION, .which = true, .get = get_outer_time},
    {"trend", CELL_TEXT, .get = get_trend},
    {"detectable", CELL_SHARE, .get = get_detectable},
    {"since", CELL_TEXT, .get = get_since, .heading = "changed at"},
    {"until", CELL_TEXT, .get = get_until, .heading = "creeps until"},
    {"note", CELL_NOTE, .get = get_note},
    {0},
};

static const struct table_kind changes_kind = {
    "change",
    sizeof(struct history_row),
    columns,
    .has_params = true,
    .id = "id",
    .brief = "folder,workload,name,verdict,a,b,change,frame_delta,until,note",
    .full = "folder,number,workload,key,event,name,verdict,a,b,change,frame_delta,until"};

static const struct table_kind workloads_kind = {
    "workload", sizeof(struct history_row),
    columns,    .has_params = true,
    .id = "id", .brief = "workload,first,last,trend,detectable,since"};

static const struct table_kind times_kind = {
    "row",
    sizeof(struct history_row),
    columns,
    .has_params = true,
    .brief = "workload,name,folder,time,verdict,change",
    .full = "workload,key,event,name,folder,number,time,runs,verdict,change"};

static struct history_row *add_row(struct table *table, const struct history *history,
                                   const struct timeline *timeline, size_t folder,
                                   const struct step *step)
{
    struct history_row *row = table_add(table);
    *row = (struct history_row){.history = history, timeline, folder, step};
    row->row.params[SIDE_A] = timeline->event.sides[SIDE_A].params;
    row->row.verdict = step ? step->verdict : VERDICT_INCONCLUSIVE;
    if (history->workloads.len == 1 && table->kind != &workloads_kind)
        strings_add_once(&table->implied, "workload");
    return row;
}

struct table history_changes(const struct history *history)
{
    struct table table = {.kind = &changes_kind};
    array_each (change, &history->changes) {
        uint32_t folder = change->step->night;
        struct history_row *row = add_row(&table, history, change->timeline, folder, change->step);
        row->note = opens_folder(history, change) ? describe_arrival(history, folder) : NULL;
        /* So that one folder with many changes does not crowd out the later ones. */
        row->row.section = (uint16_t)folder;
    }
    return table;
}

struct table history_times(const struct history *history)
{
    struct table table = {.kind = &times_kind};
    array_each (workload, &history->workloads) {
        array_each (timeline, &workload->timelines) {
            const struct series *series = &timeline->series;
            for (size_t folder = 0, next = 0; folder < history->folders.len; folder++) {
                bool steps = next < series->steps.len && series->steps.items[next].night == folder;
                add_row(&table, history, timeline, folder,
                        steps ? &series->steps.items[next++] : NULL);
            }
        }
    }
    return table;
}

static void write_part(struct output *output, const char *heading, struct table *table,
                       const struct report_options *arrangement)
{
    table_arrange(table, arrangement, FOR_PEOPLE);
    output_text(output, BLOCK_HEADING, table->rows.len ? heading : NULL);
    output_section(output, table);
    table_finish(table);
}

void history_write(struct output *output, const struct history *history, uint64_t most_changes,
                   uint64_t most_workloads)
{
    output_line(output, BLOCK_ANSWER, "%s%s", describe_history(history),
                history->fixed_alias
                    ? words(" The times are those of %s, less the drift of the fixed build %s.",
                            history->alias, history->fixed_alias)
                    : "");
    struct table table = history_changes(history);
    write_part(output, "Lasting changes", &table, &(struct report_options){.top = most_changes});
    table = (struct table){.kind = &workloads_kind};
    array_each (workload, &history->workloads) {
        const struct series *series = &workload->timelines.items->series;
        const struct step *first = series->steps.len ? series->steps.items : NULL;
        add_row(&table, history, workload->timelines.items, first ? first->night : 0, first);
    }
    write_part(output, "GPU time per frame", &table,
               &(struct report_options){.top = most_workloads, .sort = "since"});
}
