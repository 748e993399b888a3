#include "gather/plan/resume.h"

#include <string.h>
#include <sys/stat.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/base/words.h"
#include "gather/host/library.h"
#include "gather/plan/inputs.h"
#include "gather/results/store.h"

/* After a machine hangs, a file can have its name and yet lack its contents. */
static bool is_whole(const char *trace, const struct record *record)
{
    struct stat info;
    return !text_ends_with(trace, ".csv") || !record->trace_bytes ||
           (stat(trace, &info) == 0 && (uint64_t)info.st_size == record->trace_bytes);
}

static void mark_finished(struct series *series, uint32_t loop)
{
    if (loop >= series->known) {
        series->finished = xreallocarray(series->finished, loop + 1, sizeof(bool));
        memset(series->finished + series->known, 0, loop + 1 - series->known);
        series->known = loop + 1;
    }
    series->finished[loop] = true;
}

/* Leaves the record of one finished run in sample, if there is any. */
static size_t find_finished(const struct plan *plan, struct series *series, struct record *sample)
{
    const char *workload = series->workload->name, *alias = series->alias->name;
    struct store_files files = {0};
    store_list(&files, series->folder, workload, alias);
    size_t count = 0;
    array_each (file, &files) {
        if (file->kind != RESULTS_TRACE || file->loop >= MOST_RUNS)
            continue;
        char *path = results_path(plan->results, workload, alias, file->loop, RESULTS_RECORD);
        struct record record;
        free(record_read(&record, path));
        free(path);
        bool finished = record.succeeded && record.gather_id && is_whole(file->path, &record);
        if (finished)
            mark_finished(series, file->loop);
        if (finished && count++ == 0)
            *sample = record;
        else
            record_finish(&record);
    }
    store_files_finish(&files);
    return count;
}

static bool differ(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") != 0;
}

static const char *first_not_in(const struct strings *list, const struct strings *other)
{
    array_each (item, list) {
        if (!strings_has(other, *item))
            return *item;
    }
    return NULL;
}

static char *environment_change(const struct series *series, const struct record *then)
{
    struct strings now = {0};
    alias_recorded_environment(series->alias, &series->workload->measuring, &now);
    const char *lost = first_not_in(&then->environment, &now);
    const char *gained = first_not_in(&now, &then->environment);
    char *change = lost     ? xasprintf("with %s", lost)
                   : gained ? xasprintf("without %s", gained)
                            : NULL;
    strings_finish(&now);
    return change;
}

char *resume_find_driver_change(const struct series *series, const struct record *then)
{
    /* Behind a wrapper, the path may be another machine's. */
    if (series->alias->wrapper.len || !then->driver_path || !then->driver_build_id)
        return NULL;
    char *id = library_build_id(mirror_resolve(&series->mirror, then->driver_path));
    bool rebuilt = id && differ(id, then->driver_build_id);
    free(id);
    return rebuilt ? xasprintf("on an earlier build of %s", then->driver_path) : NULL;
}

/* These three return NULL if the remaining runs would be made as the finished ones were. Otherwise
 * they return the end of the sentence "its finished runs ran ...". */
static char *find_workload_change(struct series *series, const struct record *then)
{
    const struct workload *workload = series->workload;
    if (!series_continue_command(series, &then->command))
        return xasprintf("as: %s", words_quote(&then->command));
    if (!series->capture && then->folder && differ(then->folder, series->working_folder))
        return xasprintf("in %s", then->folder);
    if (differ(then->source, source_name(workload->measuring.source)))
        return xstrdup("with another --source");
    if (then->stop_after != workload->measuring.stop_after)
        return xstrdup("with another --stop-after");
    if (then->wants_turns != workload->measuring.turns)
        return xstrdup(then->wants_turns ? "with --turns" : "without --turns");
    if (then->until_decided != workload->measuring.until_decided)
        return then->until_decided > 0 ? xasprintf("with --until-decided %g", then->until_decided)
                                       : xstrdup("without --until-decided");
    return NULL;
}

char *resume_find_input_change(const struct series *series, const struct record *then)
{
    struct record_inputs inputs = {0};
    if (then->inputs.len)
        series_find_inputs(series, &then->inputs, &inputs);
    const struct record_input *changed = record_inputs_changed(&then->inputs, &inputs);
    record_inputs_finish(&inputs);
    return changed ? xasprintf("on an earlier version of %s", changed->path) : NULL;
}

static char *find_alias_change(const struct series *series, const struct record *then)
{
    if (differ(then->icd, series->alias->icd))
        return then->icd ? xasprintf("with --icd %s", then->icd) : xstrdup("without --icd");
    if (!strings_equal(&then->wrapper, &series->alias->wrapper))
        return xasprintf("with --wrapper \"%s\"", words_quote(&then->wrapper));
    char *change = resume_find_driver_change(series, then);
    return change ? change : environment_change(series, then);
}

static void join_gather(struct series *series, const struct record *record)
{
    free(series->gather_id);
    series->gather_id = xstrdup(record->gather_id);
    strings_finish(&series->aliases);
    words_append(&series->aliases, &record->aliases);
}

/* Runs that are complete must still match those of the job's other aliases, and an alias must mean
 * one driver in all workloads. So a series is checked if its job or its alias has runs to make. */
static void resume_series(struct series *series, const struct record *sample, bool job_is_open,
                          const struct strings *open_aliases)
{
    char *change = series_is_complete(series) ? NULL : find_workload_change(series, sample);
    if (!change && job_is_open)
        change = resume_find_input_change(series, sample);
    if (!change && strings_has(open_aliases, series->alias->name))
        change = find_alias_change(series, sample);
    if (change)
        diag_fatal("cannot resume workload %s, alias %s: its finished runs ran %s\n"
                   "resume with the same settings, or leave out --resume to start again",
                   series->workload->name, series->alias->name, change);
    join_gather(series, sample);
    series_note_run(series, sample);
    series->has_worked = true;
    series->has_runs = memchr(series->finished, true, series->known);
}

/* Samples has a record for each of the job's series, empty where no run is finished. */
static void resume_job(struct job *job, const struct record *samples,
                       const struct strings *open_aliases)
{
    bool open = false;
    array_each (series, &job->series)
        open = open || !series_is_complete(series);
    struct series *series = job->series.items;
    for (size_t i = 0; i < job->series.len; i++) {
        if (samples[i].gather_id) {
            resume_series(&series[i], &samples[i], open, open_aliases);
            continue;
        }
        /* An alias with no finished run yet still belongs with those it was declared with. */
        for (size_t other = 0; other < job->series.len; other++) {
            if (strings_has(&samples[other].aliases, series[i].alias->name))
                join_gather(&series[i], &samples[other]);
        }
    }
}

/* Runs that take turns cannot be made up for one by one, so a loop that lacks any is made anew. An
 * alias that was not declared with them is no part of their loops. Returns how many are dropped. */
static size_t drop_broken_loops(struct job *job, const struct record *samples)
{
    size_t dropped = 0;
    for (size_t i = 0; job->workload->measuring.turns && i < job->series.len; i++) {
        bool *finished = job->series.items[i].finished;
        array_each (other, &job->series) {
            if (!samples[i].wants_turns || !strings_has(&samples[i].aliases, other->alias->name))
                continue;
            for (size_t loop = 0; loop < job->workload->measuring.loops; loop++) {
                dropped += finished[loop] && !other->finished[loop];
                finished[loop] &= other->finished[loop];
            }
        }
    }
    return dropped;
}

size_t resume_plan(struct plan *plan)
{
    size_t finished = 0, first = 0;
    ARRAY(struct record) samples = {0};
    array_reserve(&samples, plan->jobs.len);
    struct strings open_aliases = {0};
    array_each (job, &plan->jobs) {
        array_each (series, &job->series)
            finished += find_finished(plan, series, array_push(&samples, (struct record){0}));
        finished -= drop_broken_loops(job, samples.items + samples.len - job->series.len);
        array_each (series, &job->series) {
            if (!series_is_complete(series))
                strings_add_once(&open_aliases, series->alias->name);
        }
    }
    array_each (job, &plan->jobs) {
        resume_job(job, samples.items + first, &open_aliases);
        first += job->series.len;
    }
    array_each (sample, &samples)
        record_finish(sample);
    array_finish(&samples);
    strings_finish(&open_aliases);
    return finished;
}
