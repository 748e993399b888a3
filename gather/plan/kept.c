#include "gather/plan/kept.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/base/clock.h"
#include "gather/base/hash.h"
#include "gather/base/path.h"
#include "gather/host/cache.h"
#include "gather/host/environment.h"
#include "gather/host/library.h"
#include "gather/plan/inputs.h"
#include "gather/results/store.h"

/* 0 for a large file of data, such as a capture, which is only checked. */
static uint64_t bytes_to_keep(const struct record_input *input)
{
    struct stat info;
    return input->contents && stat(input->path, &info) == 0 &&
                   (info.st_size <= SMALL_FILE_BYTES || library_is_program(input->path))
               ? (uint64_t)info.st_size
               : 0;
}

static char *variables_name(const struct record *run)
{
    return xasprintf("%016" PRIx64 "-variables", hash_text(0, run->kept_build));
}

char *kept_save(const struct series *series, const struct record *run)
{
    uint64_t bytes = 0;
    array_each (input, &run->inputs)
        bytes += bytes_to_keep(input);
    if (bytes >= cache_limit())
        return xasprintf("its %" PRIu64 " MiB do not fit in " CACHE_LIMIT_VARIABLE,
                         (bytes >> 20) + 1);
    bool saved = true;
    array_each (input, &run->inputs)
        saved = saved && (!bytes_to_keep(input) || cache_store(input->path, input->contents));

    struct strings variables = {0};
    char *name = variables_name(run);
    environment_list_lasting(&variables);
    saved = saved && cache_store_list(name, &variables);
    char *problem =
        saved ? NULL
              : xasprintf("the cache cannot take the build of %s: %m", series->workload->name);
    free(name);
    strings_finish(&variables);
    cache_trim();
    return problem;
}

/* Fills the mirror with the inputs that are no longer as they were. Returns NULL, or a reason. */
static char *find_copies(struct mirror *mirror, const struct record *run)
{
    array_each (input, &run->inputs) {
        char *now = library_contents(input->path);
        bool same = text_equal(now, input->contents);
        free(now);
        /* Looking for the copy also keeps it from being the next to go. */
        char *copy = input->contents ? cache_find(input->contents) : NULL;
        if (same)
            free(copy);
        else if (copy)
            array_add(&mirror->files, (struct replaced){xstrdup(input->path), copy});
        else
            return xasprintf("%s has changed, and the cache has no copy of it", input->path);
    }
    return NULL;
}

/* Gives the series the alias, files and variables of that run. Returns NULL, or a reason. */
static char *take_build(struct plan *plan, struct series *series, const struct record *run,
                        const struct settings *no_flags)
{
    if (!run->kept_build)
        return xstrdup("no copy of its build was kept");
    struct strings variables = {0};
    char *name = variables_name(run);
    char *reason = cache_load_list(name, &variables)
                       ? find_copies(&series->mirror, run)
                       : xstrdup("the copy of its build is gone from the cache");
    free(name);
    if (reason) {
        mirror_finish(&series->mirror);
        strings_finish(&variables);
        return reason;
    }
    struct alias *alias = alias_create(run->alias, no_flags, &plan->sides.names, run);
    alias->is_kept = true;
    alias->inherited = variables;
    series->alias = *array_push(&plan->aliases, alias);

    series->unchanged_since = clock_parse_date(run->started);
    series_note_run(series, run);
    /* Longer runs must not be taken for hung ones. */
    if (series->workload->measuring.stop_after != run->stop_after &&
        !settings_only_inspect(plan->settings))
        series->longest_seconds = 0;
    return NULL;
}

void kept_use_if_there(struct plan *plan, struct series *series, const struct record *timed)
{
    free(take_build(plan, series, timed, &(struct settings){0}));
    series->unchanged_since = clock_parse_date(timed->started);
}

/* Whether the unfinished gather of these aliases was rerunning the baseline. */
static bool was_being_rerun(const struct plan *plan, const struct job *job,
                            const struct record *last)
{
    array_each (name, &plan->sides.names) {
        const struct record *own = history_find(&job->workload->history, *name);
        if (own && text_equal(own->gather_id, last->gather_id) &&
            text_equal(last->rerun, last->alias))
            return true;
    }
    return false;
}

void kept_add_series(struct plan *plan, struct job *job)
{
    const struct settings *settings = plan->settings;
    struct workload *workload = job->workload;
    const struct record *last = history_find(&workload->history, plan->sides.baseline);
    if (!last || strings_has(&plan->sides.names, last->alias) || settings->no_keep ||
        workload->measuring.source != SOURCE_LAYER ||
        (settings->resume && !was_being_rerun(plan, job, last)))
        return;

    /* The flags on the command line are the new aliases'. */
    struct settings no_flags = {.measuring = settings->measuring, .results = settings->results};
    struct alias *recorded = alias_create(last->alias, &no_flags, &plan->sides.names, last);
    struct series series;
    series_init(&series, workload, recorded, last, &no_flags);
    job->not_kept = take_build(plan, &series, last, &no_flags);
    if (job->not_kept)
        series_finish(&series);
    else
        array_add(&job->series, series);
    alias_destroy(recorded);
}

struct series *kept_series(const struct job *job)
{
    return job->series.len && job->series.items->alias->is_kept && !job->only_inspects
               ? job->series.items
               : NULL;
}

void kept_drop_series(struct plan *plan, struct job *job, char *reason)
{
    job->not_kept = reason;
    series_finish(job->series.items);
    memmove(job->series.items, job->series.items + 1,
            --job->series.len * sizeof(*job->series.items));
    plan_settle_job(plan, job);
}

static void retag_inspection(const char *folder, const char *alias, uint32_t run, const char *from,
                             const char *to)
{
    struct record record;
    if (inspection_check(&record, folder, alias, run, from) == INSPECTION_CURRENT) {
        char *path = inspection_path(folder, alias, run, RESULTS_RECORD);
        free(record.gather_id);
        record.gather_id = xstrdup(to);
        if (!record_write(&record, path))
            diag_fatal("cannot write %s: %m; free some space or use other --results", path);
        free(path);
    }
    record_finish(&record);
}

void kept_adopt_inspection(const struct series *series)
{
    for (uint32_t run = 0; series->inspected_with && run < INSPECTION_RUNS; run++)
        retag_inspection(series->folder, series->alias->name, run, series->inspected_with,
                         series->gather_id);
}

/* Last is a rerun. The runs that it first moved aside are those that kept the same build. It then
 * takes their id, by which the plan finds their inspection. */
static void bring_back_first_runs(const char *folder, const char *workload, struct record *last)
{
    struct strings folders = {0};
    store_list_earlier(&folders, folder);
    bool done = false;
    for (size_t i = 0; i < folders.len && !done; i++) {
        struct history history;
        history_init(&history, folders.items[i], workload);
        const struct record *first = history_find(&history, last->alias);
        done = first && first->succeeded && first->gather_id &&
               text_equal(first->kept_build, last->kept_build) &&
               !text_equal(first->rerun, first->alias);
        if (done) {
            store_bring_back(folder, workload, last->alias, folders.items[i]);
            for (uint32_t run = 0; record_has_same_frames(first, last) && run < INSPECTION_RUNS;
                 run++)
                retag_inspection(folder, last->alias, run, last->gather_id, first->gather_id);
            free(last->gather_id);
            last->gather_id = xstrdup(first->gather_id);
        }
        history_finish(&history);
    }
    strings_finish(&folders);
}

void kept_fall_back(const struct plan *plan, const struct job *job)
{
    const struct workload *workload = job->workload;
    const struct record *last = history_find(&workload->history, plan->sides.baseline);
    if (plan->settings->resume)
        diag_fatal("cannot resume workload %s: alias %s cannot be run again, since %s\nleave out "
                   "--resume to start again",
                   workload->name, last->alias, job->not_kept);
    /* Only a build that was kept is expected to be run again. */
    if (last->kept_build || !plan->settings->quiet)
        (last->kept_build ? diag_warn : diag_note)(
            "%s is compared with the stored runs of alias %s, which cannot be run again: %s",
            workload->name, last->alias, job->not_kept);
    if (!plan->settings->dry_run && text_equal(last->rerun, last->alias))
        bring_back_first_runs(job->series.items->folder, workload->name, (struct record *)last);
}
