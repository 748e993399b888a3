#include "gather/plan/preflight.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/results.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/host/cache.h"
#include "gather/host/environment.h"
#include "gather/host/icd.h"
#include "gather/host/process.h"
#include "gather/plan/carry_over.h"
#include "gather/plan/looks.h"

/* More would only repeat one cause, such as a folder that has moved. */
enum { MOST_PROBLEMS = 20 };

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

/* Returns NULL, or a message for the caller to free. Search is the alias's PATH. */
static char *why_it_cannot_start(const struct series *series, const char *search)
{
    if (access(series->working_folder, X_OK) != 0)
        return xasprintf("cannot enter %s, where %s ran before: %m; give its command again",
                         series->working_folder, series->workload->name);

    const struct strings *wrapper = &series->alias->wrapper;
    const char *program = (wrapper->len ? wrapper : &series->command)->items[0];
    char *found = path_find_program(program, series->working_folder, search), *problem = NULL;
    if (!found)
        problem = xasprintf("cannot run %s: not found, or not executable; install it or give its "
                            "path%s",
                            program,
                            wrapper->len      ? " in --wrapper"
                            : series->capture ? " in --launcher"
                                              : "");
    free(found);
    return problem;
}

/* Where --inspect has nothing to add to an alias, its driver and programs may well be gone. So may
 * a kept build's, which is given a trial of its own. */
static bool will_run(const struct job *job, const struct series *series)
{
    return !series->alias->is_kept && (!job->only_inspects || series_needs_inspecting(series));
}

static bool alias_will_run(const struct plan *plan, const struct alias *alias)
{
    array_each (job, &plan->jobs) {
        array_each (series, &job->series) {
            if (series->alias == alias && will_run(job, series))
                return true;
        }
    }
    return false;
}

/* One capture that lacks its replayer need not hold up the rest. An alias that can run nothing
 * leaves nothing to compare. */
static void check_programs(const struct plan *plan, const char *alias, struct strings *problems)
{
    bool any_starts = false;
    array_each (job, &plan->jobs) {
        array_each (series, &job->series) {
            if (strcmp(series->alias->name, alias) != 0 || !will_run(job, series))
                continue;
            char *problem = why_it_cannot_start(series, alias_search_path(series->alias));
            any_starts = any_starts || !problem;
            if (problem && problems->len < MOST_PROBLEMS)
                strings_add_once(problems, problem);
            free(problem);
        }
    }
    if (!any_starts && problems->len && !plan->settings->dry_run)
        diag_fatal("%s", strings_join(problems, "\n"));
}

/* Vars are those of another alias or of an earlier run, and show which braces are placeholders. */
static void check_has_vars(const struct series *series, const struct strings *vars)
{
    array_each (var, vars) {
        int length = (int)strcspn(*var, "=");
        if (words_use(&series->command_template, *var) &&
            !environment_has(&series->alias->vars, *var))
            diag_fatal("the command of %s has {%.*s}, and alias %s has no value for it; add --var "
                       "%s:%.*s=VALUE%s",
                       series->workload->name, length, *var, series->alias->name,
                       series->alias->name, length, *var,
                       series->workload->earlier ? ", or use --again" : "");
    }
}

static void check_vars(const struct plan *plan)
{
    array_each (job, &plan->jobs) {
        array_each (series, &job->series) {
            array_each (other, &job->series)
                check_has_vars(series, &other->alias->vars);
            if (job->workload->earlier)
                check_has_vars(series, &job->workload->earlier->vars);
        }
    }
    /* A misspelt name would leave every alias running the same thing. */
    array_each (given, &plan->settings->vars) {
        const char *after_scope = *given + strspn(*given, ALIAS_CHARACTERS);
        const char *var = *after_scope == ':' ? after_scope + 1 : *given;
        bool used = !plan->jobs.len;
        array_each (job, &plan->jobs) {
            array_each (series, &job->series)
                used = used || words_use(&series->command_template, var);
        }
        if (!used)
            diag_fatal(
                "--var %s: no command has {%.*s}; put it there, or set a variable with --env",
                *given, (int)strcspn(var, "="), var);
    }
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

static void check_method(const struct plan *plan)
{
    const struct measuring *asked = &plan->settings->measuring;
    bool paired = !plan->jobs.len, stops_early = paired;
    array_each (job, &plan->jobs)
        paired |= job->series.len > 1;
    if (!paired && (plan->settings->turns || asked->until_decided > 0))
        diag_fatal("%s needs two or more aliases in one gather, and this one has only %s; add "
                   "another with --alias, or leave the flag out",
                   plan->settings->turns ? "--turns" : "--until-decided",
                   plan->sides.names.items[0]);
    array_each (job, &plan->jobs) {
        const struct measuring *measuring = &job->workload->measuring;
        stops_early |= measuring->until_decided > 0;
        if (measuring->until_decided > 0 && measuring->loops < looks_next(0))
            diag_fatal("--until-decided can decide nothing in under %" PRIu64
                       " loops; raise --loops",
                       looks_next(0));
    }
    if (asked->budget > 0 && !stops_early)
        diag_fatal("--budget limits a gather that runs until decided; give two aliases, and add "
                   "--until-decided if --loops is given");
}

void preflight_check(const struct plan *plan)
{
    (void)process_grace();
    (void)cache_limit();
    check_method(plan);
    array_each (job, &plan->jobs) {
        for (size_t i = 0; !job->only_inspects && i < job->series.len; i++)
            check_names(plan, &job->series.items[i]);
    }

    const struct settings *settings = plan->settings;
    if (!settings_only_inspect(settings))
        check_vars(plan);
    array_each (alias, &plan->aliases) {
        if ((*alias)->icd && alias_will_run(plan, *alias) && icd_check_manifests((*alias)->icd) &&
            !settings->dry_run)
            check_driver(*alias);
    }
    struct strings problems = {0};
    array_each (name, &plan->sides.names)
        check_programs(plan, *name, &problems);
    array_each (problem, &problems)
        diag_warn("%s", *problem);
    strings_finish(&problems);

    carry_over_warn(plan);
}
