#include "compare/report/views/history_tables.h"

#include <math.h>

#include "common/text.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/setup.h"

const char *describe_series(const struct pass_history *pass)
{
    return pass ? describe_pass(&pass->event) : metric_title(METRIC_GPU_TIME);
}

double step_percent(const struct step *step)
{
    return 100 * (step->ns[SIDE_B] / step->ns[SIDE_A] - 1);
}

/* What a step adds to a frame. */
static double frame_delta(const struct history_row *row)
{
    const double *ns = row->step->ns;
    return (fmax(ns[SIDE_B], 0) - fmax(ns[SIDE_A], 0)) * (row->pass ? row->pass->per_frame : 1);
}

/* The first night that ran, or from the end the last; NULL if none did. */
static const struct night *outer_night(const struct history_row *row, bool from_end)
{
    size_t count = row->history->folders.len;
    for (size_t i = 0; i < count; i++) {
        const struct night *night = &row->series->nights[from_end ? count - 1 - i : i];
        if (night->runs)
            return night;
    }
    return NULL;
}

#define ROW_TYPE struct history_row
#define NIGHT (&row->series->nights[row->folder])
TEXT_GETTER(get_folder, true, row->history->folders.items[row->folder])
NUMBER_GETTER(get_number, true, row->folder)
TEXT_GETTER(get_workload, true, row->workload->name)
GETTER(get_name, true, cell_of_text(describe_series(row->pass)))
GETTER(get_key, row->pass, cell_of_text(describe_key(&row->pass->event)))
TEXT_GETTER(get_event, row->pass, row->pass->event.kind)
NUMBER_GETTER(get_time, NIGHT->runs, NIGHT->ns)
NUMBER_GETTER(get_runs, true, NIGHT->runs)
TEXT_GETTER(get_verdict, row->step, verdict_name(row->step->verdict))
NUMBER_GETTER(get_side, row->step, row->step->ns[column->which])
NUMBER_GETTER(get_change, row->step, step_percent(row->step))
NUMBER_GETTER(get_frame_delta, row->step, frame_delta(row))
NUMBER_GETTER(get_impact, row->step, row->pass ? fabs(frame_delta(row)) : INFINITY)
NUMBER_GETTER(get_outer_time, outer_night(row, column->which), outer_night(row, column->which)->ns)
NUMBER_GETTER(get_detectable, true, row->series->detectable_percent)
TEXT_GETTER(get_note, true, row->differences)
TEXT_GETTER(get_since, row->step, row->history->folders.items[row->folder])
TEXT_GETTER(get_until, row->step && row->step->last_night > row->step->night,
            row->history->folders.items[row->step->last_night])

/* A bar for each folder, or for the mean of several. Noise within the threshold stays low. */
static struct cell get_trend(const void *item, const struct column *column)
{
    enum { MOST_BARS = 24, HEIGHTS = 8 };
    static const char *const bars[HEIGHTS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    (void)column;
    const struct history_row *row = item;
    size_t folders = row->history->folders.len, count = folders < MOST_BARS ? folders : MOST_BARS;
    double sums[MOST_BARS] = {0}, nights[MOST_BARS] = {0}, low = INFINITY, high = 0;
    for (size_t i = 0; i < folders; i++) {
        const struct night *night = &row->series->nights[i];
        sums[i * count / folders] += night->runs ? night->ns : 0;
        nights[i * count / folders] += night->runs > 0;
    }
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, sums[i] / nights[i]);
        high = fmax(high, sums[i] / nights[i]);
    }
    double unit =
        fmax((high - low) / (HEIGHTS - 1), fmax(low * row->history->criteria.threshold / 100, 1));
    struct strings trend = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(&trend, nights[i] > 0 ? bars[lround((sums[i] / nights[i] - low) / unit)] : "·");
    return cell_of_text(words_join(&trend, ""));
}

static const struct column columns[] = {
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
    .noun = "change",
    .row_size = sizeof(struct history_row),
    .columns = columns,
    .has_params = true,
    .brief = "folder,workload,name,verdict,a,b,change,frame_delta,until,note",
    .full = "folder,number,workload,key,event,name,verdict,a,b,change,frame_delta,until",
};

static const struct table_kind workloads_kind = {
    .noun = "workload",
    .row_size = sizeof(struct history_row),
    .columns = columns,
    .has_params = true,
    .brief = "workload,first,last,trend,detectable,since",
    .full = "workload,first,last,detectable,since",
};

static const struct table_kind times_kind = {
    .noun = "row",
    .row_size = sizeof(struct history_row),
    .columns = columns,
    .has_params = true,
    .brief = "workload,name,folder,time,verdict,change",
    .full = "workload,key,event,name,folder,number,time,runs,verdict,change",
};

/* The row of a workload's GPU time where number is 0, and else of one of its passes. */
static struct history_row row_of(const struct history *history,
                                 const struct workload_history *workload, size_t number)
{
    const struct pass_history *pass = number ? &workload->passes.items[number - 1] : NULL;
    return (struct history_row){{.params = {pass ? pass->event.sides[SIDE_A].params : NULL}},
                                history,
                                workload,
                                pass,
                                .series = pass ? &pass->series : &workload->gpu_time};
}

static void add_row(struct table *table, struct history_row row, size_t folder,
                    const struct step *step)
{
    row.folder = folder;
    row.step = step;
    row.row.verdict = step ? step->verdict : VERDICT_INCONCLUSIVE;
    *(struct history_row *)table_add(table) = row;
}

static void begin(struct table *table, const struct table_kind *kind, const struct history *history)
{
    *table = (struct table){.kind = kind};
    if (history->workloads.len == 1 && kind != &workloads_kind)
        strings_add(&table->implied, "workload");
}

/* Against the last folder before it that ran each workload. */
static char *describe_arrival(const struct history *history, size_t folder)
{
    struct strings phrases = {0};
    array_each (workload, &history->workloads) {
        size_t before = folder - 1;
        while (before && !workload->gpu_time.nights[before].runs)
            before--;
        setup_compare(&phrases, &workload->provenances[before], &workload->provenances[folder]);
    }
    return strings_join_and_finish(&phrases, "; ");
}

void history_changes(struct table *table, const struct history *history)
{
    begin(table, &changes_kind, history);
    array_each (workload, &history->workloads) {
        for (size_t number = 0; number <= workload->passes.len; number++) {
            struct history_row row = row_of(history, workload, number);
            array_each (step, &row.series->steps)
                add_row(table, row, step->night, step);
        }
    }
    table_sort(table, "number,-impact", "--sort");
    size_t last = 0;
    array_each (item, &table->rows) {
        struct history_row *row = (struct history_row *)*item;
        if (row->folder != last)
            row->differences = *array_push(&table->owned, describe_arrival(history, row->folder));
        last = row->folder;
        /* So that one folder with many changes does not crowd out the later ones. */
        row->row.section = (uint16_t)row->folder;
    }
}

void history_workloads(struct table *table, const struct history *history)
{
    begin(table, &workloads_kind, history);
    array_each (workload, &history->workloads) {
        const struct step *first =
            workload->gpu_time.steps.len ? workload->gpu_time.steps.items : NULL;
        add_row(table, row_of(history, workload, 0), first ? first->night : 0, first);
    }
}

void history_times(struct table *table, const struct history *history)
{
    begin(table, &times_kind, history);
    array_each (workload, &history->workloads) {
        for (size_t number = 0; number <= workload->passes.len; number++) {
            struct history_row row = row_of(history, workload, number);
            for (size_t folder = 0, next = 0; folder < history->folders.len; folder++) {
                bool steps =
                    next < row.series->steps.len && row.series->steps.items[next].night == folder;
                add_row(table, row, folder, steps ? &row.series->steps.items[next++] : NULL);
            }
        }
    }
}

char *describe_step(const struct history_row *row)
{
    const struct step *step = row->step;
    const char *name = describe_series(row->pass);
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    fprintf(out, "%s of %s is %s", name, row->workload->name, verdict_name(step->verdict));
    if (verdict_is_change(step->verdict))
        fprintf(out, ", %s (%s → %s)", describe_percent(step_percent(step)),
                describe_duration(step->ns[SIDE_A]), describe_duration(step->ns[SIDE_B]));
    if (step->last_night > step->night)
        fprintf(out, ", creeping until %s", row->history->folders.items[step->last_night]);
    fclose(out);
    return text;
}

/* A loss that is still there comes before one that is gone, and then the larger. */
static bool is_worse_news(const struct history_row *row, const struct history_row *other)
{
    if (row->step->verdict != VERDICT_HURT || other->step->verdict != VERDICT_HURT)
        return row->step->verdict == VERDICT_HURT;
    if (row->step->remains != other->step->remains)
        return row->step->remains;
    if (row->folder == other->folder && row->workload == other->workload && !other->pass)
        return false;
    return frame_delta(row) > frame_delta(other);
}

static void write_changes(FILE *out, const struct table *table, const struct history *history)
{
    const struct history_row *first = (const void *)table->rows.items[0], *lead = first;
    size_t changed = 0, last = 0;
    array_each (item, &table->rows) {
        const struct history_row *row = (const void *)*item;
        lead = is_worse_news(row, lead) ? row : lead;
        changed += row->folder != last;
        last = row->folder;
    }
    char *step = describe_step(lead);
    fprintf(out, "The %s lasting change is at %s: %s.%s",
            lead->folder == first->folder ? "first" : "worst", history->folders.items[lead->folder],
            step, lead->step->remains ? "" : " It has since gone back.");
    if (changed > 1)
        fprintf(out, " There are others at %zu more of the %zu folders.", changed - 1,
                history->folders.len);
    free(step);
}

char *describe_history(const struct history *history)
{
    size_t folders = history->folders.len, length;
    if (folders < (size_t)2 * FEWEST_NIGHTS_A_SIDE)
        return xasprintf("%zu folder%s cannot show a lasting change, which takes %d.", folders,
                         text_plural(folders), 2 * FEWEST_NIGHTS_A_SIDE);
    struct table table;
    history_changes(&table, history);
    char *text;
    FILE *out = xmemstream(&text, &length);
    if (table.rows.len)
        write_changes(out, &table, history);
    else
        fprintf(out, "No lasting change shows in %zu folders, from %s to %s.", folders,
                history->folders.items[0], *array_last(&history->folders));
    if (history->fixed_alias)
        fprintf(out, " The times are those of %s, less the drift of the fixed build %s.",
                history->alias, history->fixed_alias);
    fclose(out);
    table_finish(&table);
    return text;
}
