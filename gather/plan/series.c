#include "gather/plan/series.h"

#include <math.h>
#include <string.h>

#include "gather/base/path.h"
#include "gather/base/words.h"

#include "gather/plan/replayer.h"

static void add_replayer_flags(const struct series *series, struct strings *command)
{
    replayer_add_flags(command, series->working_folder, alias_search_path(series->alias),
                       series->workload->measuring.source == SOURCE_LAYER);
}

void series_init(struct series *series, const struct workload *workload, const struct alias *alias,
                 const struct record *model, const struct settings *settings)
{

    char *results = path_absolute(settings->results);
    *series = (struct series){
        .workload = workload,
        .alias = alias,
        .folder = path_join(results, workload->name),
        .capture = model ? model->capture : workload->capture,
        .working_folder = model && model->folder ? model->folder : workload->folder,

    };
    free(results);
    series_fit_loops(series);
    if (model)
        repeat_command(&series->command_template, model, settings);
    else
        words_append(&series->command_template, &workload->command);

    /* A capture's name may have braces of its own. */
    struct strings launcher = series->command_template;
    launcher.len -= series->capture != NULL;
    words_substitute(&series->command, &launcher, &alias->vars);
    if (series->capture)
        strings_add(&series->command, series->capture);
    add_replayer_flags(series, &series->command);
}

void series_finish(struct series *series)
{
    free(series->folder);
    strings_finish(&series->command_template);
    strings_finish(&series->command);
    free(series->gather_id);
    strings_finish(&series->aliases);
    free(series->finished);
    free(series->driver_path);
    free(series->driver_build_id);
    record_inputs_finish(&series->inputs);
    free(series->kept_build);
    mirror_finish(&series->mirror);
}

bool series_continue_command(struct series *series, const struct strings *earlier)
{
    struct strings today = {0};
    words_append(&today, earlier);
    add_replayer_flags(series, &today);
    bool same = strings_equal(&today, &series->command);
    strings_finish(&today);
    if (same) {
        strings_finish(&series->command);
        words_append(&series->command, earlier);
    }
    return same;
}

bool series_is_complete(const struct series *series)
{
    return !memchr(series->finished, false, (size_t)series->workload->measuring.loops);
}

bool series_needs_inspecting(const struct series *series)
{
    return memchr(series->needs_inspection, true, INSPECTION_RUNS);
}

bool series_gave_up(const struct series *series)
{
    return series->failures_in_a_row >= MOST_FAILURES_IN_A_ROW;
}

void series_fit_loops(struct series *series)
{
    free(series->finished);
    series->known = (size_t)series->workload->measuring.loops;
    series->finished = xcalloc(series->known, sizeof(bool));
}

bool series_note_run(struct series *series, const struct record *record)
{
    series->longest_seconds = fmax(series->longest_seconds, (double)record->duration_ns / 1e9);
    if (!series->knows_inputs) {
        record_inputs_append(&series->inputs, &record->inputs);
        series->kept_build = xstrdup_or_null(record->kept_build);
        series->knows_inputs = true;
    }
    if (series->driver_build_id || !record->driver_build_id)
        return false;
    series->driver_build_id = xstrdup(record->driver_build_id);
    series->driver_path = xstrdup(record->driver_path ? record->driver_path : "");
    return true;
}
