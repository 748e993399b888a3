#include "compare/analysis/history.h"

#include <string.h>

#include "common/map.h"
#include "compare/analysis/notes.h"
#include "compare/analysis/parallel.h"
#include "compare/filter/filter.h"
#include "compare/match/shape.h"

/* So many folders are read at a time. It bounds memory, and keeps every core busy. */
enum { BATCH = 32 };

/* One workload in one folder. */
struct reading {
    struct matching matching;       /* empty if no run has samples */
    struct night gpu_time, *passes; /* the second beside the matching's */
    double *per_frame;
    struct provenance provenance;
    struct strings warnings;
};

struct reader {
    const struct analysis_options *options;
    const struct catalog *catalog;
    struct history *history;
    struct filter *filter;
    struct workload_history *workload;
    struct map places; /* of its passes, by key; MAP_SEVERAL for one that the filter leaves out */
    size_t first;      /* the folder of the first reading */
    struct reading readings[BATCH];
    struct notes notes; /* whose workloads are folders here */
};

/* With one run, both sides are that run. */
static struct night night_of_both(const struct samples *a, const struct samples *b, size_t runs)
{
    const struct samples *sides[SIDES] = {a, b};
    struct samples pooled;
    samples_init(&pooled, a->runs + b->runs, (size_t)a->len + b->len);
    for (uint32_t side = 0, first = 0; side < SIDES && side < runs; first += sides[side++]->runs) {
        for (uint32_t run = 0; run < sides[side]->runs; run++) {
            for (uint32_t i = sides[side]->run_start[run]; i < sides[side]->run_start[run + 1]; i++)
                samples_add(&pooled, first + run, sides[side]->ns[i]);
        }
    }
    samples_close(&pooled);
    struct night night = night_of(&pooled);
    samples_finish(&pooled);
    return night;
}

/* Keeps the passes, without the samples that take most of the memory. */
static void drop_samples(struct events *events)
{
    array_each (event, events) {
        for (int side = 0; side < SIDES; side++) {
            samples_finish(&event->sides[side].samples);
            event->sides[side].samples = (struct samples){0};
        }
    }
}

/* Half of the runs are matched with the other half, so passes are what a comparison takes them for.
 */
static void measure(struct reading *reading, const char *workload,
                    const struct trace *const *traces, uint32_t runs,
                    const struct match_options *options)
{
    uint32_t in_a = (runs + 1) / 2, first_b = runs > 1 ? in_a : 0;
    struct matching *matching = &reading->matching;
    matching_init(matching, &(struct match_input){workload,
                                                  {traces, traces + first_b},
                                                  {in_a, runs - first_b},
                                                  .options = *options});
    const struct frame_samples *frames = matching->frames;
    double frame_count = 0;
    for (uint32_t run = 0; run < in_a; run++)
        frame_count += frames[SIDE_A].run_frames[run];
    reading->gpu_time = night_of_both(&frames[SIDE_A].gpu_time, &frames[SIDE_B].gpu_time, runs);
    reading->passes = xcalloc(matching->passes.len, sizeof(*reading->passes));
    reading->per_frame = xcalloc(matching->passes.len, sizeof(*reading->per_frame));
    for (size_t i = 0; i < matching->passes.len; i++) {
        const struct event_side *sides = matching->passes.items[i].sides;
        if (!sides[SIDE_A].present)
            continue;
        reading->passes[i] = night_of_both(&sides[SIDE_A].samples, &sides[SIDE_B].samples, runs);
        reading->per_frame[i] = sides[SIDE_A].samples.len / frame_count;
    }
    drop_samples(&matching->passes);
    drop_samples(&matching->events);
}

static void read_folder(void *context, size_t number)
{
    struct reader *reader = context;
    struct reading *reading = &reader->readings[number];
    const char *workload = reader->workload->name;
    size_t count;
    const struct catalog_run *entries =
        catalog_find(&reader->catalog->runs, workload,
                     reader->history->folders.items[reader->first + number], &count);
    struct loaded_run *runs = xcalloc(count, sizeof(*runs));
    ARRAY(const struct trace *) traces = {0};
    *reading = (struct reading){0};
    for (size_t i = 0; i < count; i++) {
        loaded_run_init(&runs[i], &entries[i], &reader->options->selection);
        array_each (warning, &runs[i].trace.warnings)
            strings_add(&reading->warnings, *warning);
        if (runs[i].trace.error)
            strings_addf(&reading->warnings, "%s; that run is left out", runs[i].trace.error);
        if (!loaded_run_has_samples(&runs[i]))
            continue;
        if (!traces.len)
            provenance_init(&reading->provenance, &runs[i]);
        array_add(&traces, &runs[i].trace);
    }
    if (traces.len)
        measure(reading, workload, traces.items, (uint32_t)traces.len, &reader->options->match);
    for (size_t i = 0; i < count; i++)
        loaded_run_finish(&runs[i]);
    free(runs);
    array_finish(&traces);
}

static bool keeps(struct filter *filter, const struct event *event)
{
    const struct event_side *side = &event->sides[SIDE_A];
    return !filter ||
           filter_keeps(filter, &(struct filter_subject){event->workload, event->kind, side->index,
                                                         event->frame, side->params, side->params});
}

static const char *keep_name(struct strings *names, const char *name)
{
    strings_add_once(names, name);
    array_each (kept, names) {
        if (strcmp(*kept, name) == 0)
            name = *kept;
    }
    return name;
}

/* Takes the event of a pass that is new. NULL if the filter leaves it out. */
static struct pass_history *find_pass(struct reader *reader, struct event *event, double per_frame)
{
    struct workload_history *workload = reader->workload;
    uint32_t *place = map_slot(&reader->places, event->key);
    if (*place == MAP_NONE)
        *place = keeps(reader->filter, event) ? (uint32_t)workload->passes.len : MAP_SEVERAL;
    if (*place == workload->passes.len) {
        struct pass_history pass = {
            *event,
            per_frame,
            {.nights = xcalloc(reader->history->folders.len, sizeof(struct night))}};
        pass.event.kind = keep_name(&workload->names, event->kind);
        pass.event.start_event = NULL;
        array_add(&workload->passes, pass);
        *event = (struct event){0};
    }
    return *place == MAP_SEVERAL ? NULL : &workload->passes.items[*place];
}

static void note_gaps(struct reader *reader, const char *folder, bool measured)
{
    const char *workload = reader->workload->name;
    struct notes notes = {0};
    size_t count;
    const struct catalog_run *failed =
        catalog_find(&reader->catalog->failures, workload, folder, &count);
    for (size_t i = 0; i < count; i++) {
        struct record record;
        free(record_read(&record, failed[i].record_path));
        notes_add(&notes, NOTE_WARNING, "Runs of %s failed: %s", workload,
                  record.failure ? record.failure : "see their logs");
        record_finish(&record);
    }
    if (!measured && !count)
        notes_add(&notes, NOTE_WARNING, "%s has no timed runs.", workload);
    notes_merge(&reader->notes, &notes, folder);
    notes_finish(&notes);
}

static void take_reading(struct reader *reader, struct reading *reading, size_t folder)
{
    struct workload_history *workload = reader->workload;
    struct events *passes = &reading->matching.passes;
    workload->gpu_time.nights[folder] = reading->gpu_time;
    workload->provenances[folder] = reading->provenance;
    workload->frameless |= reading->matching.frameless;
    for (size_t i = 0; i < passes->len; i++) {
        struct pass_history *pass =
            reading->passes[i].runs ? find_pass(reader, &passes->items[i], reading->per_frame[i])
                                    : NULL;
        if (pass)
            pass->series.nights[folder] = reading->passes[i];
    }
    note_gaps(reader, reader->history->folders.items[folder], reading->gpu_time.runs > 0);
    array_each (warning, &reading->warnings)
        strings_add(&reader->history->warnings, *warning);
    strings_finish(&reading->warnings);
    matching_finish(&reading->matching);
    free(reading->passes);
    free(reading->per_frame);
}

/* Returns whether any folder has timed runs of it. */
static bool read_workload(struct reader *reader, const char *name)
{
    size_t folders = reader->history->folders.len;
    reader->workload =
        array_push(&reader->history->workloads,
                   (struct workload_history){
                       xstrdup(name), .gpu_time.nights = xcalloc(folders, sizeof(struct night)),
                       .provenances = xcalloc(folders, sizeof(struct provenance))});
    bool measured = false;
    for (reader->first = 0; reader->first < folders; reader->first += BATCH) {
        size_t count = folders - reader->first < BATCH ? folders - reader->first : BATCH;
        parallel_for(count, read_folder, reader);
        for (size_t i = 0; i < count; i++) {
            measured |= reader->readings[i].gpu_time.runs > 0;
            take_reading(reader, &reader->readings[i], reader->first + i);
        }
    }
    map_finish(&reader->places);
    reader->places = (struct map){0};
    return measured;
}

static uint64_t look_of(const struct pass_history *pass)
{
    struct shape shape = shape_of(pass->event.sides[SIDE_A].params);
    return hash_bytes(shape_key(&shape, BY_NAME | BY_FORM | BY_CODE), pass->event.kind,
                      strlen(pass->event.kind));
}

/* Passes that look alike are keyed by their order. Where one of them comes or goes, the keys of the
 * others may shift, and what seems a step is another pass. Returns how many steps it took back. */
static size_t doubt_look_alikes(struct workload_history *workload, uint32_t nights)
{
    struct map shifts = {0}; /* by look and night */
    array_each (pass, &workload->passes) {
        uint64_t look = look_of(pass);
        for (uint32_t night = 0, last = nights; night < nights; night++) {
            if (!workload->gpu_time.nights[night].runs)
                continue;
            if (last < nights &&
                !pass->series.nights[night].runs != !pass->series.nights[last].runs)
                *map_slot(&shifts, hash_number(look, night)) = 0;
            last = night;
        }
    }
    size_t doubted = 0;
    array_each (pass, &workload->passes) {
        size_t kept = 0;
        array_each (step, &pass->series.steps) {
            if (!verdict_is_change(step->verdict) ||
                map_get(&shifts, hash_number(look_of(pass), step->night)) == MAP_NONE)
                pass->series.steps.items[kept++] = *step;
        }
        doubted += pass->series.steps.len - kept;
        pass->series.steps.len = kept;
    }
    map_finish(&shifts);
    return doubted;
}

static void search_workload(void *context, size_t number)
{
    struct history *history = context;
    struct workload_history *workload = &history->workloads.items[number];
    ARRAY(struct series *) passes = {0};
    array_each (pass, &workload->passes)
        array_add(&passes, &pass->series);
    steps_find(&workload->gpu_time, passes.items, passes.len, (uint32_t)history->folders.len,
               &history->criteria);
    array_finish(&passes);
}

static void find_steps(struct history *history)
{
    parallel_for(history->workloads.len, search_workload, history);
    array_each (workload, &history->workloads) {
        if (doubt_look_alikes(workload, (uint32_t)history->folders.len))
            strings_addf(&history->warnings,
                         "%s: Passes that look alike change in number, so it is a guess which is "
                         "which from there on, and their steps are left out. Debug labels would "
                         "make it certain.",
                         workload->name);
    }
}

static char *read_history(struct reader *reader)
{
    const struct catalog *catalog = reader->catalog;
    struct history *history = reader->history;
    const char *only = reader->options->workload;
    if (catalog->aliases.len < history->folders.len)
        return xstrdup("a folder is named twice, and would pass for two nights; name each once");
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
        return xasprintf("%s: no run has a timed span of the chosen events", catalog->where);
    char *error = reader->filter ? filter_check(reader->filter) : NULL;
    if (reader->filter && !error)
        filter_add_warnings(reader->filter, &history->warnings);
    return error;
}

char *history_init(struct history *history, const struct analysis_options *options)
{
    *history = (struct history){.criteria = options->criteria};
    char *error = NULL;
    struct catalog catalog;
    struct reader reader = {options, &catalog, history,
                            .filter =
                                options->filter ? filter_create(options->filter, &error) : NULL};
    if (error)
        return error;
    catalog_init_operands(
        &catalog,
        &(struct operands){options->operands, options->alias, .aliases_b = &options->aliases_b},
        &history->folders, &history->warnings);
    error = read_history(&reader);
    if (!error)
        find_steps(history);
    if (reader.filter)
        filter_destroy(reader.filter);
    notes_finish(&reader.notes);
    catalog_finish(&catalog);
    return error;
}

void history_finish(struct history *history)
{
    array_each (workload, &history->workloads) {
        array_each (pass, &workload->passes) {
            event_finish(&pass->event);
            series_finish(&pass->series);
        }
        for (size_t i = 0; i < history->folders.len; i++)
            provenance_finish(&workload->provenances[i]);
        array_finish(&workload->passes);
        series_finish(&workload->gpu_time);
        strings_finish(&workload->names);
        free(workload->provenances);
        free(workload->name);
    }
    array_finish(&history->workloads);
    strings_finish(&history->folders);
    strings_finish(&history->warnings);
}
