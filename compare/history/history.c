#include "compare/history/history.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "compare/analysis/parallel.h"
#include "compare/filter/filter.h"
#include "compare/history/fixed_build.h"
#include "compare/history/reading.h"
#include "compare/match/align.h"

/* So many folders are read at a time. It bounds memory, and keeps every core busy. */
enum { BATCH = 32 };

struct reader {
    struct reading_source source;
    struct history *history;
    struct filter *filter;
    struct workload_history *workload;
    struct map places;     /* of passes, by key; MAP_SEVERAL for one that the filter leaves out */
    struct reading last;   /* of the latest folder with runs */
    uint32_t *last_places; /* beside its passes */
    struct reading readings[BATCH];
    struct notes notes; /* whose workloads are folders here */
};

static void read_folder(void *context, size_t number)
{
    struct reader *reader = context;
    reading_init(&reader->readings[number], &reader->source);
}

static uint32_t add_timeline(struct reader *reader, struct event event, double per_frame)
{
    struct night *nights = xcalloc(reader->history->folders.len, sizeof(*nights));
    event.workload = reader->workload->name;
    array_add(&reader->workload->timelines,
              (struct timeline){event, per_frame, {.nights = nights}});
    return (uint32_t)reader->workload->timelines.len - 1;
}

static uint32_t add_pass(struct reader *reader, const struct event *event, double per_frame)
{
    struct event_side side = event->sides[SIDE_A];
    struct filter_subject subject = {reader->workload->name, event->kind, side.index,
                                     event->frame,           side.params, side.params};
    if (reader->filter && !filter_keeps(reader->filter, &subject))
        return MAP_SEVERAL;
    side.params = xmemdup(side.params, params_size(side.params));
    return add_timeline(reader,
                        (struct event){.kind = event->kind,
                                       .key = event->key,
                                       .varying_parts = event->varying_parts,
                                       .naming_parts = event->naming_parts,
                                       .sides[SIDE_A] = side},
                        per_frame);
}

/* NULL for a pass that is left out, or has no place. */
static struct night *night_at(const struct reader *reader, uint32_t place, size_t folder)
{
    return place < MAP_SEVERAL ? &reader->workload->timelines.items[place].series.nights[folder]
                               : NULL;
}

/* A pass continues its partner in the folder before, as B's continues A's in a comparison. One that
 * was away for a while is known by its key. Returns the places of the reading's passes. */
static uint32_t *follow_passes(struct reader *reader, const struct reading *reading, size_t folder)
{
    const struct events *passes = &reading->table.passes;
    uint32_t *places = map_none_array(passes->len);
    struct alignment alignment;
    passes_align(&alignment, &reader->last.table.passes, SIDE_A, passes, SIDE_A);
    for (size_t i = 0; i < passes->len; i++) {
        if (alignment.partner[i] == MAP_NONE || !reading->passes[i].runs)
            continue;
        places[i] = reader->last_places[alignment.partner[i]];
        struct night *night = night_at(reader, places[i], folder);
        if (night) {
            *night = reading->passes[i];
            night->guessed = alignment.guessed[i];
        }
    }
    for (size_t i = 0; i < passes->len; i++) {
        if (places[i] != MAP_NONE || !reading->passes[i].runs)
            continue;
        uint32_t *known = map_slot(&reader->places, passes->items[i].key);
        if (*known == MAP_NONE || (*known != MAP_SEVERAL && night_at(reader, *known, folder)->runs))
            *known = add_pass(reader, &passes->items[i], reading->passes[i].per_frame);
        places[i] = *known;
        if (*known != MAP_SEVERAL)
            *night_at(reader, *known, folder) = reading->passes[i];
    }
    alignment_finish(&alignment);
    return places;
}

/* Takes both. */
static void keep_as_last(struct reader *reader, struct reading reading, uint32_t *places)
{
    reading_finish(&reader->last);
    free(reader->last_places);
    reader->last = reading;
    reader->last_places = places;
}

static void take_reading(struct reader *reader, struct reading *reading, size_t folder)
{
    *night_at(reader, 0, folder) = reading->gpu_time;
    reader->workload->records[folder] = reading->record;
    array_each (gap, &reading->gaps)
        array_add(&reader->notes,
                  (struct note){NOTE_WARNING, reading->folder, .text = words_copy(*gap)});
    words_add_all(&reader->history->warnings, &reading->warnings);
    if (reading->gpu_time.runs)
        keep_as_last(reader, *reading, follow_passes(reader, reading, folder));
    else
        reading_finish(reading);
}

/* Returns whether any folder has timed runs of it. */
static bool read_workload(struct reader *reader, const char *name)
{
    size_t folders = reader->history->folders.len;
    struct workload_history workload = {words_copy(name),
                                        .records = xcalloc(folders, sizeof(struct record))};
    reader->workload = array_push(&reader->history->workloads, workload);
    add_timeline(reader, (struct event){0}, 1);
    bool measured = false;
    for (size_t first = 0; first < folders; first += BATCH) {
        size_t count = folders - first < BATCH ? folders - first : BATCH;
        for (size_t i = 0; i < count; i++)
            reader->readings[i] =
                (struct reading){name, .folder = reader->history->folders.items[first + i]};
        parallel_for(count, read_folder, reader);
        for (size_t i = 0; i < count; i++) {
            measured |= reader->readings[i].gpu_time.runs > 0;
            take_reading(reader, &reader->readings[i], first + i);
        }
    }
    keep_as_last(reader, (struct reading){0}, NULL);
    map_finish(&reader->places);
    return measured;
}

static struct change_search search_of(const struct history *history)
{
    struct change_search search = {(uint32_t)history->folders.len, 0, history->fixed_alias != NULL,
                                   &history->criteria};
    array_each (workload, &history->workloads)
        search.series += workload->timelines.len;
    return search;
}

static void search_workload(void *context, size_t number)
{
    struct history *history = context;
    struct workload_history *workload = &history->workloads.items[number];
    struct change_search search = search_of(history);
    struct series *gpu_time = &workload->timelines.items->series;
    ARRAY(struct series *) passes = {0};
    for (size_t i = 1; i < workload->timelines.len; i++)
        series_remove_drift(*array_push(&passes, &workload->timelines.items[i].series), gpu_time,
                            search.nights);
    series_remove_drift(gpu_time, gpu_time, search.nights);
    changes_find(gpu_time, passes.items, passes.len, &search);
    array_finish(&passes);
}

/* If that build was not fixed after all, its changes hide those of the other. */
static void check_fixed_build(struct history *history, const struct workload_history *workload)
{
    struct change_search search = search_of(history);
    struct series own = {.nights = xcalloc(search.nights, sizeof(struct night))};
    for (uint32_t i = 0; i < search.nights; i++) {
        const struct night *night = &workload->timelines.items->series.nights[i];
        if (night->fixed_ns > 0)
            own.nights[i] = (struct night){night->runs, night->fixed_ns, .noise = night->noise};
    }
    search.drift_is_gone = false;
    changes_find(&own, NULL, 0, &search);
    array_each (step, &own.steps)
        strings_addf(&history->warnings,
                     "%s: The fixed build %s itself changes by %+.0f%% from %s on. That is taken "
                     "for the machine.",
                     workload->name, history->fixed_alias, step_percent(step),
                     history->folders.items[step->night]);
    series_finish(&own);
}

/* Where look-alikes change in number, what seems a step may be another pass, and is taken back.
 * Returns whether one was. */
static bool list_changes(struct history *history, struct timeline *timeline)
{
    struct series *series = &timeline->series;
    size_t count = series->steps.len;
    series->steps.len = 0;
    for (size_t i = 0; i < count; i++) {
        struct step step = series->steps.items[i];
        if (verdict_is_change(step.verdict) && series->nights[step.night].guessed)
            continue;
        step.frame_delta =
            (fmax(step.ns[SIDE_B], 0) - fmax(step.ns[SIDE_A], 0)) * timeline->per_frame;
        struct step *kept = array_push(&series->steps, step);
        array_add(&history->changes, (struct lasting_change){timeline, kept});
    }
    return series->steps.len < count;
}

static int by_folder_and_impact(const void *left, const void *right)
{
    const struct lasting_change *a = left, *b = right;
    int order = ORDER(a->step->night, b->step->night);
    order = order ? order : ORDER(!b->timeline->event.kind, !a->timeline->event.kind);
    order = order ? order : ORDER(fabs(b->step->frame_delta), fabs(a->step->frame_delta));
    order = order ? order : strcmp(a->timeline->event.workload, b->timeline->event.workload);
    return order ? order : ORDER(a->timeline, b->timeline);
}

static void find_changes(struct history *history)
{
    parallel_for(history->workloads.len, search_workload, history);
    array_each (workload, &history->workloads) {
        bool guessed = false;
        array_each (timeline, &workload->timelines)
            guessed |= list_changes(history, timeline);
        if (guessed)
            strings_addf(&history->warnings,
                         "%s: Passes that look alike change in number, so it is a guess which is "
                         "which from there on, and their steps are left out. Debug labels would "
                         "make it certain.",
                         workload->name);
        if (history->fixed_alias)
            check_fixed_build(history, workload);
    }
    array_sort(&history->changes, by_folder_and_impact);
}

static const char *read_history(struct reader *reader)
{
    const struct catalog *catalog = &reader->source.catalogs[SIDE_A];
    struct history *history = reader->history;
    const char *only = reader->source.options->workload;
    if (catalog->aliases.len < history->folders.len)
        return "a folder is named twice, and would pass for two nights; name each once";
    if (only)
        catalog_choose_workload(catalog, only);

    bool measured = false;
    array_each (name, &catalog->workloads) {
        if (!only || strcmp(*name, only) == 0)
            measured |= read_workload(reader, *name);
    }
    array_each (gap, &catalog->gaps) {
        if (!only || (gap->workload && strcmp(gap->workload, only) == 0))
            strings_addf(&history->warnings, "The gather is unfinished: %s.", gap->text);
    }
    notes_write(&reader->notes, NOTE_WARNING, history->folders.len, &history->warnings);
    if (!measured)
        return words("%s: no run has a timed span of the chosen events", catalog->where);
    const char *error = reader->filter ? words_take(filter_check(reader->filter)) : NULL;
    if (reader->filter && !error)
        filter_add_warnings(reader->filter, &history->warnings);
    return error;
}

static void list_runs(struct reading_source *source, struct history *history)
{
    const struct analysis_options *options = source->options;
    struct stat info;
    if (stat(options->operands->items[0], &info) == 0 && S_ISDIR(info.st_mode))
        fixed_build_find(history, options->operands, options->alias);
    struct operands operands = {options->operands, history->fixed_alias,
                                .aliases_b = &options->aliases_b};
    source->has_fixed_build = history->fixed_alias;
    if (history->fixed_alias)
        catalog_init_operands(&source->catalogs[SIDE_B], &operands, &history->folders,
                              &history->warnings);
    strings_finish(&history->folders);
    operands.alias = history->alias ? history->alias : options->alias;
    catalog_init_operands(&source->catalogs[SIDE_A], &operands, &history->folders,
                          &history->warnings);
}

const char *history_init(struct history *history, const struct analysis_options *options)
{
    *history = (struct history){.criteria = options->criteria};
    char *fault = NULL;
    struct reader reader = {.source.options = options,
                            .history = history,
                            .filter =
                                options->filter ? filter_create(options->filter, &fault) : NULL};
    if (fault)
        return words_take(fault);
    list_runs(&reader.source, history);
    const char *error = read_history(&reader);
    if (!error)
        find_changes(history);
    filter_destroy(reader.filter);
    array_finish(&reader.notes);
    catalog_finish(&reader.source.catalogs[SIDE_A]);
    catalog_finish(&reader.source.catalogs[SIDE_B]);
    return error;
}

void history_finish(struct history *history)
{
    array_each (workload, &history->workloads) {
        array_each (timeline, &workload->timelines) {
            event_finish(&timeline->event);
            series_finish(&timeline->series);
        }
        for (size_t i = 0; i < history->folders.len; i++)
            record_finish(&workload->records[i]);
        array_finish(&workload->timelines);
        free(workload->records);
    }
    array_finish(&history->workloads);
    array_finish(&history->changes);
    strings_finish(&history->folders);
    strings_finish(&history->warnings);
}
