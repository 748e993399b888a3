#include "gather/plan/inspecting.h"

#include <string.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/frame_list.h"
#include "gather/base/words.h"
#include "gather/plan/kept.h"
#include "gather/plan/resume.h"
#include "gather/results/inspections.h"

/* The record of a timed run that the series has from an earlier gather, or NULL. */
static const struct record *find_timed(const struct series *series)
{
    const struct record *last = history_find(&series->workload->history, series->alias->name);
    return last && last->succeeded && last->gather_id &&
                   strcmp(last->gather_id, series->gather_id) == 0
               ? last
               : NULL;
}

void inspecting_add_job(struct plan *plan, struct workload *workload)
{
    struct job job = {.workload = workload, .only_inspects = true};
    workload->measuring = (struct measuring){.inspect = true};
    array_each (name, &plan->sides.names) {
        const struct record *timed = history_find(&workload->history, *name);
        if (timed && (!timed->succeeded || !timed->gather_id))
            diag_warn("%s has no finished run of alias %s, so that is not inspected",
                      workload->name, *name);
        if (!timed || !timed->succeeded || !timed->gather_id)
            continue;
        struct series *series = array_push(&job.series, (struct series){0});
        series_init(series, workload, plan_get_alias(plan, *name, timed), timed, plan->settings);
        series_continue_command(series, &timed->command);
        series->gather_id = xstrdup(timed->gather_id);
        words_append(&series->aliases, &timed->aliases);
        series->has_worked = series->has_runs = true;
        kept_use_if_there(plan, series, timed);
    }
    if (job.series.len)
        array_add(&plan->jobs, job);
}

/* Only the layer can inspect, whatever timed the runs. */
static struct measuring choose_measuring(const struct job *job, const struct series *series,
                                         const struct settings *settings)
{
    struct measuring timed = job->workload->measuring;
    if (job->only_inspects) {
        const struct record *record = find_timed(series);
        timed = (struct measuring){.stop_after = settings_given(settings, "stop-after")
                                                     ? settings->measuring.stop_after
                                                     : record->stop_after,
                                   .timeout = record->timeout,
                                   .chosen = settings->measuring.chosen,
                                   .events = record->events,
                                   .frame_end = record->frame_end};
    }
    bool own_timeout = job->only_inspects && settings_given(settings, "timeout");
    return (struct measuring){.loops = INSPECTION_RUNS,
                              .stop_after = timed.stop_after,
                              .timeout = own_timeout ? settings->measuring.timeout
                                                     : INSPECTING_SLOWS * timed.timeout,
                              .chosen = timed.chosen & CHOSE_TIMEOUT,
                              .source = SOURCE_LAYER,
                              .events = timed.events,
                              .frame_end = timed.frame_end};
}

/* Of the gather whose inspection the series has, if it has any. */
static const char *inspected_gather(const struct series *series)
{
    return series->inspected_with ? series->inspected_with : series->gather_id;
}

static const char *gather_id_of(const struct job *job, const struct record *last)
{
    array_each (series, &job->series) {
        if (strcmp(series->alias->name, last->alias) == 0)
            return inspected_gather(series);
    }
    return last->gather_id;
}

/* Pictures can be compared only if all aliases have the same ones. So what the flags leave open is
 * taken from the newest inspection that still holds, of any alias. */
static void choose_frames_and_limit(struct job *job, const struct settings *settings)
{
    struct record newest = {0};
    array_each (last, &job->workload->history.records) {
        struct record record;
        bool holds = inspection_check(&record, job->series.items->folder, last->alias, 0,
                                      gather_id_of(job, last)) == INSPECTION_CURRENT;
        if (holds && record.started && history_is_later(&record, newest.started ? &newest : NULL)) {
            record_finish(&newest);
            newest = record;
        } else {
            record_finish(&record);
        }
    }
    job->inspect_frames = xstrdup_or_null(settings->inspect_frames ? settings->inspect_frames
                                                                   : newest.inspect_frames);
    job->inspect_limit = settings->inspect_limit      ? settings->inspect_limit << 20
                         : newest.inspect_limit.value ? newest.inspect_limit.value
                                                      : (uint64_t)UTC_INSPECT_DEFAULT_LIMIT << 20;
    record_finish(&newest);
}

/* Such as 1,2 and 1:2. Accepts NULL. */
static bool are_same_frames(const char *one, const char *other)
{
    struct frame_list a, b;
    return one && other && frame_list_parse(&a, one) && frame_list_parse(&b, other) &&
           a.count == b.count && memcmp(a.frames, b.frames, a.count * sizeof(*a.frames)) == 0;
}

/* Whether that run is there and belongs to the timed runs. If it is asked for, it must also be
 * whole, and as it would be made now. */
static bool still_holds(const struct job *job, const struct series *series, uint32_t run,
                        bool asked_for)
{
    struct record record;
    bool holds = inspection_check(&record, series->folder, series->alias->name, run,
                                  inspected_gather(series)) == INSPECTION_CURRENT;
    if (holds && asked_for)
        holds = are_same_frames(record.inspect_frames, job->inspect_frames) &&
                record.inspect_limit.value == job->inspect_limit &&
                inspections_is_whole(series->folder, series->alias->name, run);
    record_finish(&record);
    return holds;
}

/* Returns NULL, or the end of the sentence "its timed runs ran ...". */
static char *find_change(const struct series *series, const struct record *timed)
{
    bool is_gone = series->alias->icd && !series->alias->wrapper.len && timed->driver_path &&
                   access(mirror_resolve(&series->mirror, timed->driver_path), F_OK) != 0;
    if (is_gone)
        return xasprintf("on %s, which is gone", timed->driver_path);
    char *change = resume_find_driver_change(series, timed);
    return change ? change : resume_find_input_change(series, timed);
}

/* Returns false if the series is refused. */
static bool plan_series(const struct job *job, struct series *series,
                        const struct settings *settings)
{
    series->inspecting = choose_measuring(job, series, settings);
    bool wanted = job->workload->measuring.inspect;
    for (uint32_t run = 0; run < INSPECTION_RUNS; run++) {
        series->keeps_inspection[run] = still_holds(job, series, run, wanted);
        series->needs_inspection[run] = wanted && !series->keeps_inspection[run];
    }
    const struct record *timed = find_timed(series);
    if (!timed || !wanted)
        return true;
    char *change = find_change(series, timed);
    if (!change) {
        /* Behind a wrapper, only the run itself can show that the driver is another. */
        series_note_run(series, timed);
        return true;
    }
    series->cannot_inspect = true;
    if (!series_needs_inspecting(series)) {
        free(change);
        return true;
    }
    (settings->inspect ? diag_error : diag_warn)(
        "cannot inspect workload %s, alias %s: its timed runs ran %s\n"
        "put that back, or time it anew with: --again --alias %s",
        series->workload->name, series->alias->name, change, series->alias->name);
    free(change);
    for (uint32_t run = 0; run < INSPECTION_RUNS; run++) {
        series->keeps_inspection[run] = still_holds(job, series, run, false);
        series->needs_inspection[run] = false;
    }
    return !settings->inspect;
}

void inspecting_plan(struct plan *plan)
{
    const struct settings *settings = plan->settings;
    bool any = false;
    array_each (job, &plan->jobs) {
        if (job->workload->measuring.inspect)
            choose_frames_and_limit(job, settings);
        array_each (series, &job->series) {
            plan->refused += !plan_series(job, series, settings);
            any |= series_needs_inspecting(series);
        }
    }
    plan->idle = !any && settings_only_inspect(settings);
    if (!plan->idle || !plan->workloads.len)
        return;
    if (plan->refused || !plan->jobs.len)
        diag_fatal("nothing in %s was inspected", settings->results);
    if (!settings->quiet)
        diag_note("%s is inspected already; --inspect-frames chooses other pictures",
                  settings->results);
}
