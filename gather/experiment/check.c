/* Keeps an alias whose alterations did not happen from passing for one that made no difference. */
#include "common/diag.h"
#include "common/experiment_vocabulary.h"
#include "gather/experiment/alterations.h"
#include "gather/experiment/experiment.h"
#include "gather/host/environment.h"
#include "gather/results/inspections.h"
#include "gather/results/store.h"

static const char *folder_of(const struct alias *alias)
{
    return environment_get(&alias->variables, UTC_ENV_EXPERIMENT);
}

void experiment_check_plan(const struct plan *plan)
{
    array_each (alias, &plan->aliases) {
        const char *folder = folder_of(*alias);
        struct strings hashes = {0};
        if (folder && !alterations_list_replaced(folder, &hashes))
            diag_fatal("the alterations of alias %s are gone: %s: %m; give --replace or --constant "
                       "again",
                       (*alias)->name, folder);
        strings_finish(&hashes);
        char *stale =
            folder && plan->settings->again ? alterations_find_stale_source(folder) : NULL;
        if (stale)
            diag_fatal(
                "%s was edited since alias %s was compiled; give --replace in place of --again",
                stale, (*alias)->name);
    }
}

/* Adds the modules whose replacements ran. Returns false if the series was not inspected. */
static bool add_replaced(struct strings *hashes, const struct series *series)
{
    struct inspection inspection;
    char *problem =
        inspection_open(&inspection, series->folder, series->alias->name, 0, series->gather_id);
    array_each (pipeline, &inspection.pipelines) {
        array_each (stage, &pipeline->stages) {
            if (pipeline->used && stage->replaces)
                strings_add_once(hashes, stage->replaces);
        }
    }
    inspection_finish(&inspection);
    bool inspected = !problem;
    free(problem);
    return inspected;
}

static void move_aside(const struct plan *plan, const struct alias *alias)
{
    array_each (job, &plan->jobs) {
        array_each (series, &job->series) {
            if (series->alias != alias)
                continue;
            char *earlier =
                store_move_aside(series->folder, series->workload->name, alias->name, NULL, 0);
            inspections_move_aside(series->folder, alias->name, (bool[INSPECTION_RUNS]){0},
                                   &earlier);
            free(earlier);
        }
    }
}

/* Returns whether all was used, or that cannot be told. */
static bool check_alias(const struct plan *plan, const struct alias *alias)
{
    struct strings wanted = {0}, used = {0};
    bool inspected = true, sound = true;
    alterations_list_replaced(folder_of(alias), &wanted);
    array_each (job, &plan->jobs) {
        array_each (series, &job->series)
            inspected &= series->alias != alias || add_replaced(&used, series);
    }
    array_each (hash, &wanted) {
        if (!inspected || strings_has(&used, *hash))
            continue;
        diag_error("alias %s never used its replacement of shader %s", alias->name, *hash);
        sound = false;
    }
    if (!sound)
        move_aside(plan, alias);
    strings_finish(&used);
    strings_finish(&wanted);
    return sound;
}

void experiment_check_runs(const struct plan *plan)
{
    bool sound = true;
    /* An unedited side need not be used, and another shard may have the workload that uses an edit.
     */
    array_each (alias, &plan->aliases) {
        if (folder_of(*alias) && environment_has(&(*alias)->variables, UTC_ENV_ALTERED) &&
            !plan->settings->shard.count)
            sound &= check_alias(plan, *alias);
    }
    if (!sound)
        diag_fatal("those runs are moved to " RESULTS_EARLIER "/. If the program's shaders have "
                   "changed, gather it again and write its sources again");
}
