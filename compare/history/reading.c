#include "compare/history/reading.h"

#include "compare/analysis/workload.h"

static void read_runs(struct alias_runs *runs, struct reading *reading,
                      const struct catalog *catalog, const char *workload, const char *folder,
                      const struct trace_selection *selection)
{
    const struct catalog_run *entries = catalog_find(&catalog->runs, workload, folder, &runs->len);
    runs->alias = folder;
    runs->items = xcalloc(runs->len, sizeof(*runs->items));
    for (size_t i = 0; i < runs->len; i++) {
        struct loaded_run *run = &runs->items[i];
        loaded_run_init(run, &entries[i], selection);
        array_each (warning, &run->trace.warnings)
            strings_add(&reading->warnings, *warning);
        if (run->trace.error)
            strings_addf(&reading->warnings, "%s; that run is left out", run->trace.error);
    }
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

static void measure(struct reading *reading, uint32_t runs)
{
    struct matching *table = &reading->table;
    double frames = 0;
    for (uint32_t run = 0; run < runs; run++)
        frames += table->frames[SIDE_A].run_frames[run];
    reading->gpu_time = night_of(&table->frames[SIDE_A].gpu_time, &table->frames[SIDE_B].gpu_time);
    reading->passes = xcalloc(table->passes.len, sizeof(*reading->passes));
    reading->per_frame = xcalloc(table->passes.len, sizeof(*reading->per_frame));
    for (size_t i = 0; i < table->passes.len; i++) {
        const struct event_side *sides = table->passes.items[i].sides;
        reading->passes[i] = night_of(&sides[SIDE_A].samples, &sides[SIDE_B].samples);
        reading->per_frame[i] = sides[SIDE_A].samples.len / frames;
    }
    drop_samples(&table->passes);
    drop_samples(&table->events);
}

void reading_init(struct reading *reading, const struct catalog *catalog,
                  const struct catalog *fixed, const char *workload, const char *folder,
                  const struct analysis_options *options)
{
    *reading = (struct reading){0};
    struct alias_runs runs[SIDES] = {0};
    read_runs(&runs[SIDE_A], reading, catalog, workload, folder, &options->selection);
    if (fixed)
        read_runs(&runs[SIDE_B], reading, fixed, workload, folder, &options->selection);
    struct run_pairs pairs;
    run_pairs_init(&pairs, &runs[SIDE_A], &runs[SIDE_B], false);
    if (pairs.runs[SIDE_A].len && (!fixed || pairs.runs[SIDE_B].len)) {
        struct workload scratch = {.name = xstrdup(workload),
                                   .design.margin = options->criteria.margin};
        tabulate(&reading->table, &scratch, &pairs, options);
        array_each (pass, &reading->table.passes)
            pass->workload = workload;
        measure(reading, (uint32_t)pairs.runs[SIDE_A].len);
        reading->record = record_copy(&run_pairs_first(&pairs, SIDE_A)->record);
        if (scratch.doubts & DOUBT_GPU_TIME)
            strings_addf(&reading->warnings, "%s, %s: %s", folder, workload,
                         scratch.caveats.items[0]);
        workload_finish(&scratch);
    }
    run_pairs_finish(&pairs);
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < runs[side].len; i++)
            loaded_run_finish(&runs[side].items[i]);
        free(runs[side].items);
    }
}

void reading_finish(struct reading *reading)
{
    strings_finish(&reading->warnings);
    matching_finish(&reading->table);
    free(reading->passes);
    free(reading->per_frame);
}
