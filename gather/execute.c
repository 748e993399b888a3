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
#include "gather/plan/kept.h"
#include "gather/plan/stamps.h"
#include "gather/plan/variant.h"
#include "gather/progress.h"
#include "gather/results/agreement.h"
#include "gather/results/store.h"
#include "gather/run/start_up.h"
#include "gather/run/turns.h"
#include "gather/stopping.h"

struct execution {
    const struct plan *plan;
    struct run_context *context;
    struct schedule schedule;
    struct progress progress;
    struct stopping stopping;
    size_t kept, inspected;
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
    if (run->seat.overlaps > run->seat.stalls)
        say_once(
            execution, diag_warn,
            xasprintf("some work of %s had not finished when its turn had to end, and may have "
                      "overlapped another alias's. It waits for a later submit, or takes very "
                      "long; " GRACE_VARIABLE " lengthens the wait",
                      record->workload));
}

/* Without the time for which it was parked. */
static double seconds_of(const struct execution *execution, const struct run *run)
{
    return run->step.in_turns && run->record.started
               ? run->watch.ended - run->watch.started - run->seat.parked_seconds
               : clock_seconds() - execution->progress.step_started;
}

static void keep_build(struct execution *execution, const struct run *run)
{
    char *problem = kept_save(run->step.series, &run->record);
    if (problem)
        say_once(execution, diag_warn,
                 xasprintf("no copy of alias %s is kept for later gathers to run: %s",
                           run->record.alias, problem));
    free(problem);
}

static void count_success(struct execution *execution, const struct run *run)
{
    const struct record *record = &run->record;
    struct series *series = run->step.series;
    char *outcome = xasprintf("%" PRIu64 " span%s", record->trace_spans,
                              text_plural((size_t)record->trace_spans));
    if (run->step.purpose == PURPOSE_INSPECTING) {
        char *spans = outcome;
        outcome = xasprintf("%s, %zu output%s", spans, run->pictures, text_plural(run->pictures));
        execution->inspected++;
        free(spans);
    }
    progress_end(&execution->progress, &run->step, seconds_of(execution, run), outcome);
    free(outcome);
    print_findings(execution, run);

    series->failures_in_a_row = 0;
    series->has_worked = true;
    series->bound_to_fail = false;
    char *statistics = scan_device_param(run->trace, UTC_DEVICE_STATISTICS);
    series->lacks_statistics = text_equal(statistics, "0");
    free(statistics);
    run->step.job->frameless = !scan_has_frame_end(run->trace);
    run->step.job->has_batches |= run->trace->has_batches;
    if (run->step.job->has_batches && !execution->plan->settings->no_bare)
        stamps_begin(run->step.job);
    if (run->step.purpose == PURPOSE_INSPECTING)
        return;
    if (run->step.purpose == PURPOSE_WARM_UP) {
        series->warm_up = (struct warm_up){(double)record->duration_ns / 1e9, record->trace_frames,
                                           record->trace_spans, run->watch.start_up};
    } else {
        execution->kept++;
        series->has_runs = true;
    }
    if (record->kept_build && !series->knows_inputs)
        keep_build(execution, run);
    if (series_note_run(series, record) && series->alias->icd)
        check_drivers_differ(execution, run);
}

static void count_failure(struct execution *execution, const struct run *run)
{
    const struct plan *plan = execution->plan;
    progress_end(&execution->progress, &run->step, seconds_of(execution, run), "failed");
    struct series *series = run->step.series;
    series->failures_in_a_row++;
    series->lost_loop |= run->step.purpose != PURPOSE_WARM_UP;
    series->bound_to_fail =
        !series->has_worked && (run->failure_kind == FAILURE_LASTING || series_gave_up(series));
    execution->cannot_resume |= run->failure_kind == FAILURE_CHANGED;
    execution->cannot_write |= run->cannot_write;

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

/* The timed runs are whole without it. A gate on pictures will say what it lacks. */
static void forgo_inspection(struct execution *execution, const struct run *run)
{
    const struct plan *plan = execution->plan;
    struct series *series = run->step.series;
    progress_end(&execution->progress, &run->step, seconds_of(execution, run), "failed");
    series->cannot_inspect = true;
    char *log = run->record.started ? xasprintf("; log: %s/%s", plan->settings->results,
                                                path_below(run->log_path, plan->results))
                                    : xstrdup("");
    say_once(
        execution, diag_warn,
        xasprintf("the output of %s, alias %s, is not checked, since its inspection failed: %s%s",
                  series->workload->name, series->alias->name, run->record.failure, log));
    free(log);
}

/* A variant only adds to the ordinary runs, so its failure is not the gather's. */
static void count_variant(struct execution *execution, const struct run *run)
{
    const struct step *step = &run->step;
    execution->cannot_write |= run->cannot_write;
    if (!run->record.failure)
        return;
    char *name = step_describe(step);
    say_once(execution, diag_warn,
             xasprintf("%s: %s\nthe workload goes on without %s runs", name, run->record.failure,
                       step->variant.name));
    free(name);
    job_drop_variant(step->job, step->variant.name);
}

static void count_run(struct execution *execution, struct run *run)
{
    print_warning(execution, run);
    if (run->step.variant.name)
        count_variant(execution, run);
    else if (run->record.succeeded)
        count_success(execution, run);
    else if (run->record.failure && run->step.purpose == PURPOSE_INSPECTING &&
             !execution->plan->settings->inspect)
        forgo_inspection(execution, run);
    else if (run->record.failure)
        count_failure(execution, run);
    if (run->start_over && run_may_need_text(run))
        say_once(
            execution, diag_note,
            xstrdup("the driver wrote no CSV, as Mesa before 24.3 cannot; asking for u_trace's "
                    "text form too"));
}

/* A program that will not run twice fails under whichever alias starts second. No alias then keeps
 * failing, so the failures are counted for the workload. */
static void count_clashes(const struct turns *turns)
{
    struct job *job = turns->steps->job;
    bool clashed = false;
    for (const struct run *run = turns->runs; run < turns->runs + turns->started; run++)
        clashed |= run_clashed(run) && run->step.series->has_worked;
    job->clashes = clashed ? job->clashes + 1 : 0;
    for (size_t i = 0; job->clashes >= MOST_FAILURES_IN_A_ROW && i < job->series.len; i++) {
        job->series.items[i].failures_in_a_row = MOST_FAILURES_IN_A_ROW;
        job->series.items[i].bound_to_fail = true;
    }
}

/* Returns whether these runs took turns in vain, and must be made again. */
static bool give_up_unsuitable_turns(struct execution *execution, struct turns *turns)
{
    struct job *job = turns->steps->job;
    char *obstacle = interrupt_pending() ? NULL : turns_find_obstacle(turns);
    if (!obstacle)
        return false;
    job->turns_obstacle = obstacle;
    job->workload->measuring.turns = false;
    say_once(
        execution, diag_warn,
        xasprintf("%s gets whole runs in place of turns, since %s", job->workload->name, obstacle));
    bool in_turns = turns->runs->step.in_turns;
    for (size_t i = 0; in_turns && i < turns->started; i++)
        run_withdraw(&turns->runs[i]);
    return in_turns;
}

/* Makes runs that take turns, or a single run. Returns false if they must be made again. */
static bool execute_together(struct execution *execution, const struct step *steps, size_t count)
{
    progress_begin(&execution->progress, steps,
                   stopping_estimate(&execution->stopping, steps->job));
    struct turns turns;
    turns_init(&turns, execution->context, steps, count);
    while (turns_poll(&turns)) {
        for (size_t i = 0; i < turns.started; i++)
            print_warning(execution, &turns.runs[i]);
        progress_tick(&execution->progress);
        runs_wait(turns.runs, turns.started);
    }
    runs_read_sensors(turns.runs, turns.started);
    if (turns.side_by_side)
        start_ups_check(turns.runs, turns.started);
    turns_mark_if_unused(&turns);
    for (size_t i = 0; i < turns.started; i++)
        run_conclude(&turns.runs[i]);
    bool withdrawn = give_up_unsuitable_turns(execution, &turns);
    for (size_t i = 0; !withdrawn && i < turns.started; i++)
        count_run(execution, &turns.runs[i]);
    if (!withdrawn)
        count_clashes(&turns);
    bool done = !withdrawn && !turns.runs->start_over;
    turns_finish(&turns);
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
    struct strings counts = {0};
    if (!settings_only_inspect(plan->settings))
        strings_addf(&counts, "%zu run%s", execution->kept, text_plural(execution->kept));
    if (plan->settings->inspect || execution->inspected)
        strings_addf(&counts, "%zu inspection%s", execution->inspected,
                     text_plural(execution->inspected));
    char *gathered = strings_join_and_finish(&counts, " and ");
    if (!plan->settings->quiet)
        diag_note("gathered %s into %s in %s", gathered, plan->settings->results, took);
    free(gathered);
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

static void execute_loop(struct execution *execution, const struct steps *steps)
{
    double started = clock_seconds();

    for (size_t i = 0; i < steps->len && !must_stop(execution);) {
        array_each (planned, steps)
            planned->in_turns &= planned->job->workload->measuring.turns;
        const struct step *step = &steps->items[i];
        size_t together = step->in_turns ? steps->len : 1;
        bool dropped =
            together == 1 && step->variant.name && !job_has_variant(step->job, step->variant.name);
        i += dropped || execute_together(execution, step, together) ? together : 0;
    }
    if (!must_stop(execution) && steps->items->purpose == PURPOSE_TIMED)
        stamps_after_loop(steps->items->job, steps->items->loop);
    if (!must_stop(execution))
        stopping_after_loop(&execution->stopping, steps->items, clock_seconds() - started);
}

/* An inspecting run stores only the outputs that earlier ones dispute, so it may lack some that a
 * later one did. */
static void complete_inspections(struct execution *execution, struct job *job)
{
    if (!job->workload->measuring.inspect || !job->inspect_frames)
        return;
    array_each (series, &job->series) {
        for (uint32_t run = 0; run < INSPECTION_RUNS && !must_stop(execution); run++) {
            if (!series->has_runs || series->cannot_inspect || series_gave_up(series) ||
                !inspections_lack_contents(series->folder, series->alias->name, run))
                continue;
            struct step step = schedule_add_inspection(&execution->schedule, job, series, run);
            execute_together(execution, &step, 1);
        }
    }
}

/* A workload that the budget left with no answer stays pending, so that no gate passes over it. */
static void unmark_if_done(const struct execution *execution, const struct job *job)
{
    if (!must_stop(execution) && !schedule_loops_left(&execution->schedule, job) &&
        !stopping_left_unjudged(&execution->stopping, job))
        job_unmark_pending(job);
}

static enum outcome find_outcome(const struct execution *execution)
{
    if (must_stop(execution))
        return OUTCOME_STOPPED;
    if (execution->failures.len)
        return OUTCOME_SOME_FAILED;
    return stopping_ran_out_of_time(&execution->stopping) ? OUTCOME_OUT_OF_TIME : OUTCOME_SUCCEEDED;
}

enum outcome execute_plan(struct run_context *context)
{
    const struct plan *plan = context->plan;
    struct execution execution = {.plan = plan, .context = context};
    double started = clock_seconds();
    schedule_init(&execution.schedule, plan);
    progress_init(&execution.progress, &execution.schedule, plan->settings->quiet);
    stopping_init(&execution.stopping, &execution.schedule, &execution.progress);
    array_each (job, &plan->jobs)
        unmark_if_done(&execution, job);

    struct steps steps = {0};
    const struct job *last = NULL;
    while (!must_stop(&execution) && schedule_next(&execution.schedule, &steps)) {
        if (last && last != steps.items->job)
            unmark_if_done(&execution, last);
        last = steps.items->job;
        execute_loop(&execution, &steps);
    }
    array_each (job, &plan->jobs) {
        unmark_if_done(&execution, job);
        complete_inspections(&execution, job);
    }
    progress_clear(&execution.progress);
    if (!plan->idle)
        print_totals(&execution, clock_seconds() - started);
    if (!must_stop(&execution))
        stopping_print_undecided(&execution.stopping);

    enum outcome outcome = find_outcome(&execution);
    array_finish(&steps);
    stopping_finish(&execution.stopping);
    schedule_finish(&execution.schedule);
    strings_finish(&execution.failures);
    strings_finish(&execution.said);
    return outcome;
}
