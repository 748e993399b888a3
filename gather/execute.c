#include "gather/execute.h"

#include <inttypes.h>
#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "gather/clock.h"
#include "gather/interrupt.h"
#include "gather/path.h"
#include "gather/run.h"
#include "gather/store.h"
#include "gather/tell.h"

/* One failure may be chance. A second at once means a broken capture or driver, and more tries
 * would spend the night on timeouts. */
enum { MOST_FAILURES_IN_A_ROW = 2 };

struct totals {
    size_t kept, skipped;
    struct strings failures;
    struct strings said; /* messages that are given only once */
    bool cannot_write;
};

static bool is_hopeless(const struct step *step)
{
    return step->series->failures_in_a_row >= (step->warmup ? 1 : MOST_FAILURES_IN_A_ROW);
}

/* Takes the message. */
static void say_once(struct totals *totals, struct bench *bench, void (*say)(const char *, ...),
                     char *message)
{
    if ((say == diag_warn || !bench->plan->settings->quiet) &&
        !strings_has(&totals->said, message)) {
        strings_add(&totals->said, message);
        progress_clear(&bench->progress);
        say("%s", message);
    }
    free(message);
}

/* Manifests of two builds often name one installed library, which would waste the night. */
static void check_drivers_differ(struct totals *totals, const struct run *run)
{
    const struct series *own = run->step->series;
    array_each (other, &run->bench->plan->series) {
        if (other->workload != own->workload || !other->driver_build_id || !other->alias->icd ||
            strcmp(other->alias->icd, own->alias->icd) == 0 ||
            strcmp(other->driver_build_id, own->driver_build_id) != 0)
            continue;
        say_once(totals, run->bench, diag_warn,
                 xasprintf("aliases %s and %s have different --icd, yet load the same driver "
                           "(build id %.12s); check library_path in their manifests",
                           (other < own ? other : own)->alias->name,
                           (other < own ? own : other)->alias->name, own->driver_build_id));
    }
}

static void remark_on(struct totals *totals, const struct run *run)
{
    const struct record *record = &run->record;
    if (record->device && record->driver_path)
        say_once(totals, run->bench, diag_note,
                 xasprintf("alias %s runs on %s, driver %s (build id %.12s)", record->alias,
                           record->device, record->driver_path,
                           record->driver_build_id ? record->driver_build_id : "unknown"));
    if (record->other_traces.len)
        say_once(totals, run->bench, diag_note,
                 xasprintf("%s starts several Vulkan processes: the trace with most spans is "
                           "the run's, and the rest are in %s/%s/" STORE_OTHER,
                           record->workload, run->bench->plan->settings->results,
                           record->workload));
    if (run->log.capture_is_cut)
        say_once(totals, run->bench, diag_warn,
                 xasprintf("%s is cut short, and only its first part is measured; capture it again "
                           "if that is not enough",
                           record->workload));
}

static void count_success(struct totals *totals, const struct run *run)
{
    const struct record *record = &run->record;
    struct series *series = run->step->series;
    char *outcome = xasprintf("%" PRIu64 " span%s", record->trace_spans,
                              text_plural((size_t)record->trace_spans));
    progress_end(&run->bench->progress, outcome);
    free(outcome);
    remark_on(totals, run);

    series->failures_in_a_row = 0;
    if (run->step->warmup)
        return;
    totals->kept++;
    if (series_note_driver(series, record) && series->alias->icd)
        check_drivers_differ(totals, run);
}

static void count_failure(struct totals *totals, const struct run *run)
{
    const struct plan *plan = run->bench->plan;
    progress_end(&run->bench->progress, "failed");
    run->step->series->failures_in_a_row++;
    totals->cannot_write = run->cannot_write;

    char *step = progress_describe(run->step);
    progress_clear(&run->bench->progress);
    diag_error("%s: %s", step, run->record.failure);
    if (run->record.started)
        strings_addf(&totals->failures, "  %s: %s\n    log: %s/%s", step, run->record.failure,
                     plan->settings->results, path_below(run->log_path, plan->results));
    else
        strings_addf(&totals->failures, "  %s: %s", step, run->record.failure);
    free(step);
}

static void execute_step(struct totals *totals, struct bench *bench, const struct step *step)
{
    if (is_hopeless(step)) {
        totals->skipped += !step->warmup;
        return;
    }
    progress_begin(&bench->progress, step);
    struct run run;
    run_perform(&run, bench, step);
    if (run.record.succeeded)
        count_success(totals, &run);
    else if (run.record.failure)
        count_failure(totals, &run);
    run_finish(&run);
}

static void tell_totals(const struct totals *totals, const struct plan *plan, double seconds)
{
    char *took = clock_describe(seconds), *resume = tell_resume_command(plan);
    if (!plan->settings->quiet)
        diag_note("gathered %zu run%s into %s in %s", totals->kept, text_plural(totals->kept),
                  plan->settings->results, took);
    if (totals->failures.len) {
        char *list = strings_join(&totals->failures, "\n");
        diag_error("%zu run%s failed:\n%s", totals->failures.len, text_plural(totals->failures.len),
                   list);
        free(list);
    }
    if (totals->skipped)
        diag_note("%zu later run%s of those workloads and aliases not tried, after %d failures in "
                  "a row",
                  totals->skipped, text_plural(totals->skipped), MOST_FAILURES_IN_A_ROW);
    if (interrupt_pending())
        diag_note("interrupted; finished runs are kept. Do the rest with: %s", resume);
    else if (totals->cannot_write)
        diag_note("stopped; finished runs are kept. Free some space, then: %s", resume);
    else if (totals->failures.len)
        diag_note("try the missing runs again with: %s", resume);
    free(resume);
    free(took);
}

enum outcome execute_plan(const struct plan *plan, const char *layer_share)
{
    struct bench bench = {.plan = plan, .layer_share = layer_share};
    kernel_log_init(&bench.kernel_log);
    sensors_init(&bench.sensors, "/sys/class");
    progress_init(&bench.progress, &plan->steps, plan->settings->quiet);

    struct totals totals = {0};
    double started = clock_seconds();
    array_each (step, &plan->steps) {
        if (!interrupt_pending() && !totals.cannot_write)
            execute_step(&totals, &bench, step);
    }
    progress_clear(&bench.progress);
    tell_totals(&totals, plan, clock_seconds() - started);

    enum outcome outcome = totals.failures.len ? OUTCOME_SOME_FAILED : OUTCOME_SUCCEEDED;
    if (interrupt_pending() || totals.cannot_write)
        outcome = OUTCOME_STOPPED;
    strings_finish(&totals.failures);
    strings_finish(&totals.said);
    sensors_finish(&bench.sensors);
    kernel_log_finish(&bench.kernel_log);
    return outcome;
}
