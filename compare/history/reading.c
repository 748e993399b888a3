#include "compare/history/reading.h"

#include "compare/analysis/workload.h"

/* Frees the samples, which take most of the memory. */
static void reduce(struct reading *reading, uint32_t runs)
{
    struct matching *table = &reading->table;
    double frames = 0;
    for (uint32_t run = 0; run < runs; run++)
        frames += table->frames[SIDE_A].run_frames[run];
    reading->gpu_time = night_of(&table->frames[SIDE_A].gpu_time, &table->frames[SIDE_B].gpu_time);
    reading->passes = xcalloc(table->passes.len, sizeof(*reading->passes));
    array_each (pass, &table->passes) {
        struct night *night = &reading->passes[pass - table->passes.items];
        *night = night_of(&pass->sides[SIDE_A].samples, &pass->sides[SIDE_B].samples);
        night->per_frame = pass->sides[SIDE_A].samples.len / frames;
        for (enum side side = SIDE_A; side < SIDES; side++) {
            samples_finish(&pass->sides[side].samples);
            pass->sides[side].samples = (struct samples){0};
        }
    }
    array_each (event, &table->events)
        event_finish(event);
    array_finish(&table->events);
}

void reading_init(struct reading *reading, const struct reading_source *source)
{
    const struct analysis_options *options = source->options;
    struct alias_runs runs[SIDES] = {0};
    for (enum side side = SIDE_A; side < (source->has_fixed_build ? SIDES : SIDE_B); side++) {
        alias_runs_init(&runs[side], &source->catalogs[side], reading->workload, reading->folder);
        array_each (run, &runs[side]) {
            loaded_run_init(run, run->entry, &options->selection);
            words_add_all(&reading->warnings, &run->trace.warnings);
            if (run->trace.error)
                strings_addf(&reading->warnings, "%s; that run is left out", run->trace.error);
        }
    }
    struct run_pairs pairs;
    run_pairs_init(&pairs, &runs[SIDE_A], &runs[SIDE_B], false);
    if (pairs.runs[SIDE_A].len && (!source->has_fixed_build || pairs.runs[SIDE_B].len)) {
        struct workload scratch = {.name = reading->workload,
                                   .design.margin = options->criteria.margin};
        tabulate(&reading->table, &scratch, &pairs, options);
        reduce(reading, (uint32_t)pairs.runs[SIDE_A].len);
        reading->record = record_copy(&run_pairs_first(&pairs, SIDE_A)->record);
        if (scratch.doubts & DOUBT_GPU_TIME)
            strings_addf(&reading->warnings, "%s, %s: %s", reading->folder, reading->workload,
                         scratch.caveats.items[0]);
        workload_finish(&scratch);
    }
    array_each (failed, &runs[SIDE_A].failures)
        strings_addf(&reading->gaps, "Runs of %s failed: %s", reading->workload, failed->cause);
    if (!reading->gpu_time.runs && !reading->gaps.len)
        strings_addf(&reading->gaps, "%s has no timed runs%s.", reading->workload,
                     source->has_fixed_build ? " of both builds" : "");
    run_pairs_finish(&pairs);
    alias_runs_finish(&runs[SIDE_A]);
    alias_runs_finish(&runs[SIDE_B]);
}

void reading_finish(struct reading *reading)
{
    strings_finish(&reading->warnings);
    strings_finish(&reading->gaps);
    matching_finish(&reading->table);
    free(reading->passes);
}
