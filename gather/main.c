#include <fcntl.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "common/text.h"
#include "gather/base/hash.h"
#include "gather/base/path.h"
#include "gather/comparison.h"
#include "gather/execute.h"
#include "gather/experiment/experiment.h"
#include "gather/host/icd.h"
#include "gather/host/interrupt.h"
#include "gather/messages.h"
#include "gather/plan/inspecting.h"
#include "gather/plan/kept.h"
#include "gather/plan/preflight.h"
#include "gather/plan/resume.h"
#include "gather/results/inspections.h"
#include "gather/results/journal.h"
#include "gather/results/lock.h"
#include "gather/results/store.h"
#include "gather/run/trial.h"

enum { MOST_MOVES_NAMED = 8 };

/* Otherwise a file of ours would get the number of a closed stream, and be written as one. */
static void open_standard_streams(void)
{
    int file;
    while ((file = open("/dev/null", O_RDWR)) >= 0 && file <= STDERR_FILENO)
        continue;
    close(file);
}

/* With --inspect alone, that was done before the preflight. */
static void find_what_is_done(struct plan *plan)
{
    if (settings_only_inspect(plan->settings))
        return;
    size_t finished = plan->settings->resume ? resume_plan(plan) : 0;
    if (plan->settings->resume && !plan->settings->quiet)
        diag_note("resuming: %zu run%s finished already", finished, text_plural(finished));
    inspecting_plan(plan);
}

/* Returns NULL, or why the series cannot run its kept build. */
static char *build_mirror(struct series *series)
{
    return !series->mirror.files.len || mirror_build(&series->mirror)
               ? NULL
               : xasprintf("its copies cannot be laid out in the cache: %m");
}

/* Each kept baseline must pass its trial, or the job goes on without it. */
static void try_kept_builds(struct plan *plan, struct run_context *context)
{
    array_each (job, &plan->jobs) {
        char *reason = NULL;
        array_each (series, &job->series)
            reason = reason ? reason : build_mirror(series);
        if (reason && job->only_inspects)
            diag_fatal("cannot inspect the kept build of %s: %s", job->workload->name, reason);
        if (kept_series(job) && !reason && !interrupt_pending()) {
            if (!plan->settings->quiet)
                diag_note("checking that the kept build of %s, alias %s, runs as it did",
                          job->workload->name, plan->sides.baseline);
            reason = trial_run(context, job);
        }
        if (reason)
            kept_drop_series(plan, job, reason);
        if (job->not_kept && !interrupt_pending())
            kept_fall_back(plan, job);
    }
}

static void print_plan(struct plan *plan)
{
    array_each (job, &plan->jobs) {
        if (job->not_kept)
            kept_fall_back(plan, job);
    }
    find_what_is_done(plan);
    struct outfile file;
    FILE *out = outfile_open_or_exit(&file, NULL);
    messages_print_plan(plan, out);
    messages_print_steps(plan, out);
    outfile_publish_or_exit(&file);
}

/* This is done for all workloads before the first run. Otherwise an interrupted gather would leave
 * an alias with new runs of some workloads and old runs, of another driver, of the rest. */
static void move_earlier_runs_aside(const struct plan *plan)
{
    const char *which = settings_only_inspect(plan->settings) ? "the earlier inspecting"
                        : plan->settings->resume              ? "unfinished"
                                                              : "earlier";
    size_t count = 0;
    array_each (job, &plan->jobs) {
        array_each (series, &job->series) {
            const char *workload = series->workload->name, *alias = series->alias->name;
            char *earlier = job->only_inspects ? NULL
                                               : store_move_aside(series->folder, workload, alias,
                                                                  series->finished, series->known);
            inspections_move_aside(series->folder, alias, series->keeps_inspection, &earlier);
            kept_adopt_inspection(series);
            if (earlier && !series->alias->is_kept && ++count <= MOST_MOVES_NAMED)
                diag_note("moved %s runs of %s, alias %s, aside to %s/%s", which, workload, alias,
                          plan->settings->results, path_below(earlier, plan->results));
            free(earlier);
        }
    }
    if (count > MOST_MOVES_NAMED)
        diag_note("and likewise %zu more, each to %s/WORKLOAD/" RESULTS_EARLIER,
                  count - MOST_MOVES_NAMED, plan->settings->results);
}

/* Locks every workload and alias of the plan. Returns a hash of them, which names the journal. */
static uint64_t claim(struct lock *lock, const struct plan *plan)
{
    if (!outfile_make_folders(plan->results))
        diag_fatal("cannot make the results folder %s: %m; name another with --results",
                   plan->settings->results);
    lock_init(lock, plan->results);
    /* An inspection by itself must not take the journal of an unfinished gather. */
    uint64_t key = settings_only_inspect(plan->settings);
    array_each (job, &plan->jobs) {
        array_each (series, &job->series) {
            lock_claim(lock, series->workload->name, series->alias->name);
            key = hash_text(hash_text(key, series->workload->name), series->alias->name);
        }
    }
    return key;
}

static enum outcome make_runs(struct plan *plan, struct run_context *context,
                              struct journal *journal, uint64_t key, char **argv)
{
    find_what_is_done(plan);
    if (!plan->settings->quiet && !plan->idle)
        messages_print_plan(plan, stderr);
    journal_write(journal, plan->results, key, argv);
    if (!settings_only_inspect(plan->settings))
        plan_mark_pending(plan);
    move_earlier_runs_aside(plan);

    enum outcome outcome = execute_plan(context);
    if (outcome == OUTCOME_SUCCEEDED)
        journal_remove(journal);
    return outcome;
}

static enum outcome gather(struct plan *plan, struct journal *journal, char **argv)
{
    struct run_context context;
    run_context_init(&context, plan);
    interrupt_catch();
    struct lock lock;
    uint64_t key = claim(&lock, plan);
    try_kept_builds(plan, &context);
    enum outcome outcome =
        interrupt_pending() ? OUTCOME_STOPPED : make_runs(plan, &context, journal, key, argv);
    lock_finish(&lock);
    run_context_finish(&context);
    return outcome;
}

/* Compare is the program to run, or NULL. Returns the exit status. */
static int compare_or_say_how(const struct plan *plan, const char *compare)
{
    struct strings sides = {0};
    comparison_list_sides(&sides, plan);
    int status = settings_have_gate(plan->settings) ? EXIT_BAD_INPUT : EXIT_SUCCESS;
    if (compare && sides.len > 1) {
        status = comparison_run(compare, plan, &sides);
    } else {
        if (compare)
            diag_note("nothing to compare: %s",
                      sides.len ? "there is only one alias so far" : "a side has no runs");
        if (!plan->settings->quiet)
            messages_print_next(plan, &sides, stdout);
    }
    strings_finish(&sides);
    return status;
}

/* With a gate, 1 always means that a limit was broken, and a failed run bars a pass. */
static int find_status(const struct plan *plan, enum outcome outcome, int compared)
{
    bool failed = outcome == OUTCOME_SOME_FAILED || outcome == OUTCOME_STOPPED || plan->refused;
    if (!settings_have_gate(plan->settings))
        return failed ? EXIT_RUN_FAILED : compared;
    return failed && compared == EXIT_SUCCESS ? EXIT_BAD_INPUT : compared;
}

/* Returns the exit status. */
static int carry_out(const struct settings *settings, struct journal *journal, char **argv)
{
    if (settings->resume && !settings->again && !settings->inspect && !settings->aliases.len &&
        !settings_name_workloads(settings)) {
        if (access(settings->results, F_OK) != 0)
            diag_fatal("cannot resume in %s: %m; name the folder with --results",
                       settings->results);
        diag_note("nothing to resume: %s has no unfinished gather", settings->results);
        return EXIT_SUCCESS;
    }
    char *compare = settings->compare ? comparison_find_program("--compare") : NULL;
    if (settings_have_gate(settings))
        comparison_check_gate(compare, settings);
    struct plan plan;
    plan_init(&plan, settings);
    if (settings_only_inspect(settings))
        inspecting_plan(&plan);
    preflight_check(&plan);
    experiment_check_plan(&plan);
    if (!plan.workloads.len)
        diag_note("shard %u/%u has no workloads", settings->shard.index, settings->shard.count);
    int status = EXIT_SUCCESS;
    if (settings->dry_run) {
        print_plan(&plan);
    } else {
        enum outcome outcome = gather(&plan, journal, argv);
        experiment_check_runs(&plan);
        int compared =
            outcome == OUTCOME_STOPPED ? EXIT_BAD_INPUT : compare_or_say_how(&plan, compare);
        status = find_status(&plan, outcome, compared);
    }
    plan_finish(&plan);
    free(compare);
    return status;
}

int main(int argc, char **argv)
{
    (void)argc;
    icd_answer_probe();
    open_standard_streams();

    struct settings settings;
    struct journal journal = {0};
    settings_init(&settings, argv);
    bool is_experiment = experiment_is_asked(&settings);
    if (!is_experiment)
        journal_recall(&journal, &settings, argv);
    int status = is_experiment ? experiment_run(&settings) : carry_out(&settings, &journal, argv);
    settings_finish(&settings);
    journal_finish(&journal);

    interrupt_deliver();
    return status;
}
