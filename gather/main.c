#include <fcntl.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "common/text.h"
#include "gather/check.h"
#include "gather/execute.h"
#include "gather/hash.h"
#include "gather/icd.h"
#include "gather/interrupt.h"
#include "gather/journal.h"
#include "gather/lock.h"
#include "gather/path.h"
#include "gather/resume.h"
#include "gather/source.h"
#include "gather/store.h"
#include "gather/tell.h"

enum { MOST_MOVES_NAMED = 8 };

/* Otherwise a file of ours would get the number of a closed stream, and be written as one. */
static void open_standard_streams(void)
{
    int file;
    while ((file = open("/dev/null", O_RDWR)) >= 0 && file <= STDERR_FILENO)
        continue;
    close(file);
}

static char *find_layer_if_needed(const struct plan *plan)
{
    array_each (workload, &plan->workloads) {
        if (workload->measuring.source == SOURCE_LAYER)
            return source_find_layer();
    }
    return NULL;
}

static void schedule(struct plan *plan)
{
    size_t finished = plan->settings->resume ? resume_plan(plan) : 0;
    plan_schedule(plan);
    if (plan->settings->resume && !plan->settings->quiet)
        diag_note("resuming: %zu run%s finished already", finished, text_plural(finished));
}

static void print_plan(struct plan *plan)
{
    schedule(plan);
    struct outfile file;
    FILE *out = outfile_open_or_exit(&file, NULL);
    tell_plan(plan, out);
    tell_steps(plan, out);
    outfile_publish_or_exit(&file);
}

/* All at the start: were each workload's old runs to wait for its turn, an interrupted gather would
 * leave one alias meaning two drivers. */
static void move_earlier_runs_aside(const struct plan *plan)
{
    const char *which = plan->settings->resume ? "unfinished" : "earlier";
    size_t count = 0;
    array_each (series, &plan->series) {
        const char *workload = series->workload->name, *alias = series->alias->name;
        char *shelf =
            store_move_aside(series->folder, workload, alias, series->finished, series->known);
        if (shelf && ++count <= MOST_MOVES_NAMED)
            diag_note("moved %s runs of %s, alias %s, aside to %s/%s", which, workload, alias,
                      plan->settings->results, path_below(shelf, plan->results));
        free(shelf);
    }
    if (count > MOST_MOVES_NAMED)
        diag_note("and likewise %zu more, each to %s/WORKLOAD/" STORE_EARLIER,
                  count - MOST_MOVES_NAMED, plan->settings->results);
}

/* Returns a number that stands for all that was claimed. */
static uint64_t claim(struct lock *lock, const struct plan *plan)
{
    if (!outfile_make_folders(plan->results))
        diag_fatal("cannot make the results folder %s: %m; name another with --results",
                   plan->settings->results);
    lock_init(lock, plan->results);
    uint64_t key = 0;
    array_each (series, &plan->series) {
        lock_claim(lock, series->workload->name, series->alias->name);
        key = hash_text(hash_text(key, series->workload->name), series->alias->name);
    }
    return key;
}

static bool gather(struct plan *plan, struct journal *journal, char **argv)
{
    const struct settings *settings = plan->settings;
    char *layer_share = find_layer_if_needed(plan);
    interrupt_catch();
    struct lock lock;
    uint64_t key = claim(&lock, plan);
    schedule(plan);
    if (!settings->quiet)
        tell_plan(plan, stderr);
    journal_write(journal, plan->results, key, argv);
    move_earlier_runs_aside(plan);

    enum outcome outcome = execute_plan(plan, layer_share);
    if (outcome == OUTCOME_SUCCEEDED)
        journal_remove(journal);
    if (!settings->quiet && outcome != OUTCOME_STOPPED)
        tell_next(plan, stdout);
    lock_finish(&lock);
    free(layer_share);
    return outcome == OUTCOME_SUCCEEDED;
}

static bool carry_out(const struct settings *settings, struct journal *journal, char **argv)
{
    if (settings->resume && !settings->aliases.len && !settings_name_workloads(settings)) {
        if (access(settings->results, F_OK) != 0)
            diag_fatal("cannot resume in %s: %m; name the folder with --results",
                       settings->results);
        diag_note("nothing to resume: %s has no unfinished gather", settings->results);
        return true;
    }
    struct plan plan;
    plan_init(&plan, settings);
    check_plan(&plan);
    if (!plan.workloads.len)
        diag_note("shard %u/%u has no workloads", settings->shard.index, settings->shard.count);
    bool succeeded = true;
    if (settings->dry_run)
        print_plan(&plan);
    else
        succeeded = gather(&plan, journal, argv);
    plan_finish(&plan);
    return succeeded;
}

int main(int argc, char **argv)
{
    (void)argc;
    icd_answer_probe();
    open_standard_streams();

    struct settings settings;
    struct journal journal = {0};
    settings_init(&settings, argv);
    journal_recall(&journal, &settings, argv);
    bool succeeded = carry_out(&settings, &journal, argv);
    settings_finish(&settings);
    journal_finish(&journal);

    interrupt_deliver();
    return succeeded ? EXIT_SUCCESS : EXIT_RUN_FAILED;
}
