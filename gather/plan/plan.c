#include "gather/plan/plan.h"

#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "common/text.h"
#include "common/version.h"
#include "gather/base/clock.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/plan/inspecting.h"
#include "gather/plan/kept.h"
#include "gather/plan/looks.h"
#include "gather/plan/method.h"
#include "gather/results/store.h"

static char *new_gather_id(void)
{
    unsigned char bytes[8];
    if (getrandom(bytes, sizeof(bytes), 0) != sizeof(bytes))
        diag_fatal("cannot make an id for this gather: getrandom: %m");
    return text_hex(bytes, sizeof(bytes));
}

const struct alias *plan_get_alias(struct plan *plan, const char *name, const struct record *model)
{
    struct alias *alias = alias_create(name, plan->settings, &plan->sides.names, model);
    array_each (known, &plan->aliases) {
        if (alias_equal(*known, alias)) {
            alias_destroy(alias);
            return *known;
        }
    }
    return *array_push(&plan->aliases, alias);
}

void plan_settle_job(const struct plan *plan, struct job *job)
{
    struct workload *workload = job->workload;
    const struct settings *settings = plan->settings;
    struct measuring asked = workload->asked;
    const struct record *finished = NULL;
    array_each (name, &plan->sides.names) {
        const struct record *last = history_find(&workload->history, *name);
        finished = settings->resume && last && last->succeeded ? last : finished;
    }
    if (finished)
        method_continue(&asked, finished, settings);
    workload->measuring = method_settle(asked, settings, job->series.len, plan->workloads.len);
    /* What a resumed gather merely continues is no choice for later gathers to repeat. */
    workload->measuring.chosen &= workload->asked.chosen;
    array_each (series, &job->series) {
        series_fit_loops(series);
        strings_finish(&series->aliases);
        array_each (other, &job->series)
            strings_add(&series->aliases, other->alias->name);
    }
}

static void plan_add_job(struct plan *plan, struct workload *workload, const char *id)
{
    struct job job = {.workload = workload};
    bool again = plan->settings->again;
    size_t aliases = 0;
    array_each (name, &plan->sides.names)
        aliases += !again || sides_find_model(&plan->sides, *name, workload);
    workload->asked = workload->measuring;
    if (!aliases)
        return;
    kept_add_series(plan, &job);
    array_each (name, &plan->sides.names) {
        const struct record *model = again ? sides_find_model(&plan->sides, *name, workload) : NULL;
        if (again && !model)
            continue;
        struct series *series = array_push(&job.series, (struct series){0});
        series_init(series, workload, plan_get_alias(plan, *name, model),
                    workload->earlier ? model : NULL, plan->settings);
    }
    array_each (series, &job.series)
        series->gather_id = xstrdup(id);
    plan_settle_job(plan, &job);
    array_add(&plan->jobs, job);
}

/* Those of a report on everything: each workload of all the shards, and each that the folder holds
 * already, under each alias but the baseline. Several workloads also have an overall verdict. */
static uint64_t count_comparisons(const struct plan *plan)
{
    struct strings folders = {0}, aliases = {0};
    size_t workloads = plan->workloads.in_all_shards;
    results_list(plan->results, true, &folders);
    array_each (folder, &folders)
        workloads += **folder != '.' && !workloads_has(&plan->workloads, *folder);
    words_append(&aliases, &plan->sides.names);
    array_each (workload, &plan->workloads) {
        array_each (alias, &workload->history.traced)
            strings_add_once(&aliases, *alias);
        /* A shard that repeats its own results sees none of the others' workloads. */
        if (workload->earlier && workload->earlier->shard &&
            workload->earlier->workloads > workloads)
            workloads = (size_t)workload->earlier->workloads;
    }
    uint64_t count = (uint64_t)(workloads + (workloads > 1)) * (aliases.len - 1);
    strings_finish(&aliases);
    strings_finish(&folders);
    return count;
}

void plan_init(struct plan *plan, const struct settings *settings)
{
    *plan = (struct plan){
        .settings = settings, .results = path_absolute(settings->results), .seed = settings->seed};
    sides_check_names(settings);
    workloads_init(&plan->workloads, settings);
    sides_init(&plan->sides, settings, &plan->workloads);
    if (settings->again && plan->sides.newest.len && !settings_given(settings, "seed"))
        plan->seed = (*array_last(&plan->sides.newest))->seed;

    char *id = new_gather_id();
    array_each (workload, &plan->workloads) {
        if (settings_only_inspect(settings))
            inspecting_add_job(plan, workload);
        else
            plan_add_job(plan, workload, id);
    }
    free(id);
    plan->comparisons = count_comparisons(plan);
}

void plan_finish(struct plan *plan)
{
    array_each (job, &plan->jobs) {
        array_each (series, &job->series)
            series_finish(series);
        array_finish(&job->series);
        array_finish(&job->variants);
        free(job->turns_obstacle);
        free(job->not_kept);
        strings_finish(&job->written);
        free(job->inspect_frames);
    }
    array_finish(&plan->jobs);
    array_each (alias, &plan->aliases)
        alias_destroy(*alias);
    array_finish(&plan->aliases);
    sides_finish(&plan->sides);
    workloads_finish(&plan->workloads);
    free(plan->results);
}

static void describe_gather(const struct plan *plan, const struct series *series,
                            struct record *record)
{
    struct shard shard = plan->settings->shard;
    record->gather_id = xstrdup(series->gather_id);
    words_append(&record->aliases, &series->aliases);
    record->baseline = xstrdup(plan->sides.baseline);
    record->confirms = xstrdup_or_null(plan->settings->experiment.confirms);
    record->sweep = xstrdup_or_null(series->alias->sweep);
    record->workloads = plan->workloads.in_all_shards;
    record->seed = plan->seed;
    if (shard.count)
        record->shard = xasprintf("%u/%u", shard.index, shard.count);
    record->version = xstrdup(UTC_VERSION);
}

void plan_describe(const struct plan *plan, const struct job *job, const struct series *series,
                   const struct measuring *measuring, struct record *record)
{
    describe_gather(plan, series, record);
    record->rerun = kept_series(job) ? xstrdup(plan->sides.baseline) : NULL;
    record->workload = xstrdup(series->workload->name);
    words_append(&record->command, &series->command);
    array_each (var, &series->alias->vars) {
        if (!record->command_template.len && words_use(&series->command_template, *var))
            words_append(&record->command_template, &series->command_template);
    }
    record->kept_build = xstrdup_or_null(series->kept_build);
    record->capture = xstrdup_or_null(series->capture);
    record->folder = xstrdup(series->working_folder);

    record->source = xstrdup(source_name(measuring->source));
    record->loops = measuring->loops;
    record->warmup = measuring->warmup;
    record->timeout = measuring->timeout;
    record->stop_after = measuring->stop_after;
    record->events = xstrdup_or_null(measuring->events);
    record->frame_end = xstrdup_or_null(measuring->frame_end);
    method_describe(measuring, record);
    record->wants_turns = measuring->turns;
    record->until_decided = measuring->until_decided;
    record->budget = measuring->budget;
    if (measuring->until_decided > 0)
        looks_describe(record, plan->comparisons);

    record->alias = xstrdup(series->alias->name);
    record->icd = xstrdup_or_null(series->alias->icd);
    words_append(&record->wrapper, &series->alias->wrapper);
    words_append(&record->vars, &series->alias->vars);
    alias_recorded_environment(series->alias, measuring, &record->environment);
}

static void mark_pending(const struct plan *plan, const struct job *job,
                         const struct series *series)
{
    char *path = store_pending_path(series->folder, series->alias->name);
    struct record record = {.started = clock_date(clock_seconds())};
    plan_describe(plan, job, series, &series->workload->measuring, &record);
    record_inputs_append(&record.inputs, &series->inputs);
    if (!outfile_make_folders(series->folder) || !record_write(&record, path))
        diag_fatal("cannot write %s: %m; free some space or use other --results", path);
    record_finish(&record);
    free(path);
}

static void unmark_pending(const struct series *series)
{
    char *path = store_pending_path(series->folder, series->alias->name);
    unlink(path);
    free(path);
}

void plan_mark_pending(const struct plan *plan)
{
    array_each (job, &plan->jobs) {
        array_each (series, &job->series) {
            if (series_is_complete(series))
                unmark_pending(series);
            else
                mark_pending(plan, job, series);
        }
    }
}

void job_unmark_pending(const struct job *job)
{
    for (size_t i = 0; !job->only_inspects && i < job->series.len; i++)
        unmark_pending(&job->series.items[i]);
}
