#include "gather/plan/preflight.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/results.h"
#include "gather/base/path.h"
#include "gather/host/environment.h"
#include "gather/host/icd.h"
#include "gather/host/process.h"

static void check_names(const struct plan *plan, const struct series *series)
{
    const char *workload = series->workload->name, *alias = series->alias->name;
    uint32_t last = (uint32_t)series->workload->measuring.loops - 1, loop;
    char *trace = results_path(plan->results, workload, alias, last, RESULTS_TRACE);
    char *record = results_path(plan->results, workload, alias, last, RESULTS_RECORD), *other;
    if (strlen(basename(trace)) > NAME_MAX)
        diag_fatal("workload %s and alias %s make too long a file name; shorten one", workload,
                   alias);
    if (results_parse_name(basename(record), workload, RESULTS_TRACE, &other, &loop))
        diag_fatal("the records of workload %s, alias %s would look like traces of alias %s; "
                   "rename one",
                   workload, alias, other);
    free(trace);
    free(record);
}

/* Returns NULL, or a message for the caller to free. */
static char *why_it_cannot_start(const struct series *series)
{
    const struct workload *workload = series->workload;
    if (access(workload->folder, X_OK) != 0)
        return xasprintf("cannot enter %s, where %s ran before: %m; give its command again",
                         workload->folder, workload->name);

    struct strings environment = {0}, command = {0};
    alias_environment(series->alias, &workload->measuring, &environment);
    series_command(series, &command);
    char *problem = NULL;
    if (!path_has_program(command.items[0], workload->folder,
                          environment_get(&environment, "PATH")))
        problem = xasprintf("cannot run %s: not found, or not executable; install it or give its "
                            "path%s",
                            command.items[0],
                            series->alias->wrapper.len ? " in --wrapper"
                            : workload->capture        ? " in --launcher"
                                                       : "");
    strings_finish(&command);
    strings_finish(&environment);
    return problem;
}

/* One capture that lacks its replayer need not hold up the rest. An alias that can run nothing
 * leaves nothing to compare. */
static void check_programs(const struct plan *plan, const struct alias *alias,
                           struct strings *problems)
{
    bool any_starts = false;
    array_each (job, &plan->jobs) {
        array_each (series, &job->series) {
            if (series->alias != alias)
                continue;
            char *problem = why_it_cannot_start(series);
            any_starts = any_starts || !problem;
            if (problem)
                strings_add_once(problems, problem);
            free(problem);
        }
    }
    if (!any_starts && problems->len && !plan->settings->dry_run)
        diag_fatal("%s", strings_join(problems, "\n"));
}

static void check_driver(const struct alias *alias)
{
    struct strings environment = {0};
    alias_environment(alias, &(struct measuring){0}, &environment);
    char *said;
    const char *problem = icd_probe(&environment, &said);
    /* A wrapper may well supply what is missing, such as the GPU of another machine. */
    void (*complain)(const char *, ...) = alias->wrapper.len ? diag_warn : diag_fatal;
    if (problem)
        complain("--icd %s: the driver of alias %s %s; check that it suits this machine, and "
                 "give what it needs with --env%s%s",
                 alias->icd, alias->name, problem, *said ? "\n  " : "", said);
    free(said);
    strings_finish(&environment);
}

void preflight_check(const struct plan *plan)
{
    (void)process_grace();
    array_each (job, &plan->jobs) {
        array_each (series, &job->series)
            check_names(plan, series);
    }

    struct strings problems = {0};
    array_each (alias, &plan->aliases) {
        if (alias->icd && icd_check_manifests(alias->icd) && !plan->settings->dry_run)
            check_driver(alias);
        check_programs(plan, alias, &problems);
    }
    array_each (problem, &problems)
        diag_warn("%s", *problem);
    strings_finish(&problems);
}
