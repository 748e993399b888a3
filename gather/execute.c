#include "gather/execute.h"

#include <inttypes.h>
#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/base/clock.h"
#include "gather/base/path.h"
#include "gather/host/interrupt.h"
#include "gather/messages.h"
#include "gather/progress.h"
#include "gather/results/store.h"

struct execution {
    const struct plan *plan;
    struct run_context *context;
    struct schedule schedule;
    struct progress progress;
    size_t kept;
    struct strings failures;
    struct strings said; /* messages that are given only once */
    bool cannot_write, cannot_resume;
};

/* Takes the message. */
static void say_once(struct execution *execution, void (*say)(const char *, ...), char *message)
{
    if ((say == diag_warn || !execution->plan->settings->quiet) &&
        !strings_has(&execution->said, message)) {
        strings_add(&execution->said, message);
        progress_clear(&execution->progress);
        say("%s", message);
    }
    free(message);
}

/* The manifests of two builds often name one installed library, which is then compared with itself.
 */
static void check_drivers_differ(struct execution *execution, const struct run *run)
{
    const struct series *own = run->step.series;
    array_each (other, &run->step.job->series) {
        if (!other->driver_build_id || !other->alias->icd ||
            strcmp(other->alias->icd, own->alias->icd) == 0 ||
            strcmp(other->driver_build_id, own->driver_build_id) != 0)
            continue;
        say_once(execution, diag_warn,
                 xasprintf("aliases %s and %s have different --icd, yet load the same driver "
                           "(build id %.12s); check library_path in their manifests",
                           (other < own ? other : own)->alias->name,
                           (other < own ? own : other)->alias->name, own->driver_build_id));
    }
}

static void print_findings(struct execution *execution, const struct run *run)
{
    const struct record *record = &run->record;
    if (record->device && record->driver_path)
        say_once(execution, diag_note,
                 xasprintf("alias %s runs on %s, driver %s (build id %.12s)", record->alias,
                           record->device, record->driver_path,
                           record->driver_build_id ? record->driver_build_id : "unknown"));
    if (record->other_traces.len)
        say_once(execution, diag_note,
                 xasprintf("%s starts several Vulkan processes: the trace with most spans is "
                           "the run's, and the rest are in %s/%s/" STORE_OTHER,
                           record->workload, execution->plan->settings->results, record->workload));
    if (strings_has(&record->layers, UTC_LAYER_NAME) &&
        strcmp(record->layers.items[0], UTC_LAYER_NAME) != 0)
        say_once(
            execution, diag_warn,
            xasprintf("layer %s loads above utc's, so any work that it adds is timed too; turn "
                      "it off, or move its manifest out of ~/.config",
                      record->layers.items[0]));
    if (run->log.crash && !record->stopped)
        say_once(execution, diag_warn,
                 xasprintf("a process of %s crashed, and its launcher went on; if that was the "
                           "workload, its runs are cut short. See their logs",
                           record->workload));
    if (run->log.capture_is_cut)
        say_once(execution, diag_warn,
                 xasprintf("%s is cut short, and only its first part is measured; capture it again "
                           "if that is not enough",
                           record->workload));
}

static void count_success(struct execution *execution, const struct run *run)
{
    const struct record *record = &run->record;
    struct series *series = run->step.series;
    char *outcome = xasprintf("%" PRIu64 " span%s", record->trace_spans,
                              text_plural((size_t)record->trace_spans));
    progress_end(&execution->progress, outcome);
    free(outcome);
    print_findings(execution, run);

    series->failures_in_a_row = 0;
    series->has_worked = true;
    series->bound_to_fail = false;
    if (run->step.purpose != PURPOSE_TIMED)
        return;
    execution->kept++;
    if (series_note_run(series, record) && series->alias->icd)
        check_drivers_differ(execution, run);
}

static void count_failure(struct execution *execution, const struct run *run)
{
    const struct plan *plan = execution->plan;
    progress_end(&execution->progress, "failed");
    struct series *series = run->step.series;
    series->failures_in_a_row++;
    series->lost_loop |= run->step.purpose == PURPOSE_TIMED;
    series->bound_to_fail =
        !series->has_worked && (run->failure_kind == FAILURE_LASTING || series_gave_up(series));
    execution->cannot_resume |= run->failure_kind == FAILURE_CHANGED;
    execution->cannot_write = run->cannot_write;

    char *step = step_describe(&run->step);
    progress_clear(&execution->progress);
    diag_error("%s: %s", step, run->record.failure);
    if (run->record.started)
        strings_addf(&execution->failures, "  %s: %s\n    log: %s/%s", step, run->record.failure,
                     plan->settings->results, path_below(run->log_path, plan->results));
    else
        strings_addf(&execution->failures, "  %s: %s", step, run->record.failure);
    free(step);
}

static void print_warning(struct execution *execution, struct run *run)
{
    if (run->warning)
        say_once(execution, diag_warn, run->warning);
    run->warning = NULL;
}

/* Returns false if the step must be made again. */
static bool execute_step(struct execution *execution, const struct step *step)
{
    progress_begin(&execution->progress, step);
    struct run run;
    run_start(&run, execution->context, step);
    while (run_poll(&run, clock_seconds())) {
        print_warning(execution, &run);
        progress_tick(&execution->progress);
        runs_wait(&run, 1);
    }
    run_conclude(&run);
    print_warning(execution, &run);
    if (run.record.succeeded)
        count_success(execution, &run);
    else if (run.record.failure)
        count_failure(execution, &run);
    bool done = !run.start_over;
    if (!done)
        say_once(
            execution, diag_note,
            xstrdup("the driver wrote no CSV, as Mesa before 24.3 cannot; asking for u_trace's "
                    "text form too"));
    run_finish(&run);
    return done;
}

/* --resume is proposed only for runs that it could complete. */
static void print_follow_up(const struct execution *execution)
{
    bool retry = false, mend = false;
    array_each (job, &execution->plan->jobs) {
        array_each (series, &job->series) {
            retry |= series->lost_loop && !series->bound_to_fail;
            mend |= series->lost_loop && series->bound_to_fail;
        }
    }
    char *resume = messages_command(execution->plan, FOLLOW_UP_RESUME);
    char *again = messages_command(execution->plan, FOLLOW_UP_AGAIN);
    if (execution->cannot_resume)
        diag_note("new runs would not match the finished ones; start afresh with: %s", again);
    else if (interrupt_pending())
        diag_note("interrupted; finished runs are kept. Do the rest with: %s", resume);
    else if (execution->cannot_write)
        diag_note("stopped; finished runs are kept. Free some space, then: %s", resume);
    else if (retry)
        diag_note("try the missing runs again with: %s%s", resume,
                  mend ? "\nthose that never worked will fail again until their cause is mended"
                       : "");
    else if (mend)
        diag_note("another try would fail too; mend the cause, then: %s%s", again,
                  execution->plan->jobs.len > 1 ? "\n--name limits that to one workload" : "");
    free(again);
    free(resume);
}

static void print_totals(const struct execution *execution, double seconds)
{
    const struct plan *plan = execution->plan;
    char *took = clock_describe(seconds);
    if (!plan->settings->quiet)
        diag_note("gathered %zu run%s into %s in %s", execution->kept, text_plural(execution->kept),
                  plan->settings->results, took);
    if (execution->failures.len) {
        char *list = strings_join(&execution->failures, "\n");
        diag_error("%zu run%s failed:\n%s", execution->failures.len,
                   text_plural(execution->failures.len), list);
        free(list);
    }
    if (execution->schedule.skipped)
        diag_note("%zu later run%s of those workloads and aliases not tried, after %d failures in "
                  "a row",
                  execution->schedule.skipped, text_plural(execution->schedule.skipped),
                  MOST_FAILURES_IN_A_ROW);
    size_t alone = execution->schedule.skipped_alone;
    if (alone)
        diag_note("%zu run%s of their other alias not made, with nothing left to compare it with",
                  alone, text_plural(alone));
    print_follow_up(execution);
    free(took);
}

static bool must_stop(const struct execution *execution)
{
    return interrupt_pending() || execution->cannot_write;
}

enum outcome execute_plan(struct run_context *context)
{
    struct execution execution = {.plan = context->plan, .context = context};
    schedule_init(&execution.schedule, execution.plan);
    progress_init(&execution.progress, &execution.schedule, execution.plan->settings->quiet);

    double started = clock_seconds();
    struct steps steps = {0};
    const struct job *job = NULL;
    while (!must_stop(&execution) && schedule_next(&execution.schedule, &steps)) {
        if (job && job != steps.items->job)
            job_unmark_pending(job);
        job = steps.items->job;
        for (size_t i = 0; i < steps.len && !must_stop(&execution);)
            i += execute_step(&execution, &steps.items[i]);
    }
    if (job && !must_stop(&execution))
        job_unmark_pending(job);
    progress_clear(&execution.progress);
    print_totals(&execution, clock_seconds() - started);

    enum outcome outcome = must_stop(&execution)    ? OUTCOME_STOPPED
                           : execution.failures.len ? OUTCOME_SOME_FAILED
                                                    : OUTCOME_SUCCEEDED;
    array_finish(&steps);
    strings_finish(&execution.failures);
    strings_finish(&execution.said);
    return outcome;
}
