#include "gather/plan/carry_over.h"

#include <poll.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/base/words.h"
#include "gather/host/environment.h"
#include "gather/host/process.h"

/* Adds the flags that the alias's last run of this workload had, and that it now has nothing for.
 */
static void list_lost_flags(struct strings *flags, const struct series *series,
                            const struct record *last)
{
    struct strings now = {0};
    alias_environment(series->alias, &series->workload->measuring, &now);
    struct alias lost = {.icd = series->alias->icd ? NULL : last->icd};
    if (!series->alias->wrapper.len)
        lost.wrapper = last->wrapper;
    array_each (variable, &last->environment) {
        bool from_flag = (last->events && text_starts_with(*variable, UTC_ENV_EVENTS "=")) ||
                         (last->frame_end && text_starts_with(*variable, UTC_ENV_FRAME_END "="));
        if (!from_flag && !environment_has(&now, *variable))
            strings_add(&lost.variables, *variable);
    }
    alias_flags(&lost, flags);
    strings_finish(&lost.variables);
    strings_finish(&now);
}

/* Returns whether it warned. */
static bool warn_of_lost_flags(const struct plan *plan)
{
    struct strings warned = {0};
    array_each (job, &plan->jobs) {
        array_each (series, &job->series) {
            const char *name = series->alias->name;
            const struct record *last = history_find(&job->workload->history, name);
            struct strings flags = {0};
            if (last && !strings_has(&warned, name))
                list_lost_flags(&flags, series, last);
            if (!flags.len)
                continue;
            char *line = words_quote(&flags);
            diag_warn("alias %s last ran with %s, which does not carry over\n"
                      "its runs will be moved aside for runs without that; to measure it as "
                      "before, use --again",
                      name, line);
            strings_add(&warned, name);
            strings_finish(&flags);
            free(line);
        }
    }
    bool any = warned.len > 0;
    strings_finish(&warned);
    return any;
}

/* With --again, an alias has the graphics variables of its last run and not those of this shell. */
static void warn_of_unused_variables(const struct plan *plan)
{
    for (char **variable = environ; *variable && plan->aliases.len; variable++) {
        bool used = !environment_is_graphics(*variable);
        array_each (alias, &plan->aliases) {
            used = used || strings_has(&(*alias)->variables, *variable) ||
                   ((*alias)->icd && (text_starts_with(*variable, "VK_DRIVER_FILES=") ||
                                      text_starts_with(*variable, "VK_ICD_FILENAMES=")));
        }
        if (!used)
            diag_warn("--again leaves out %s, which the earlier runs did not have; give it with "
                      "--env to use it",
                      *variable);
    }
}

/* Someone at a terminal can still stop the gather with nothing changed. */
static void pause_for_ctrl_c(void)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return;
    double seconds = 2 * process_grace();
    diag_note("starting in %g s; until then, Ctrl-C changes nothing", seconds);
    poll(NULL, 0, (int)(seconds * 1000));
}

void carry_over_warn(const struct plan *plan)
{
    const struct settings *settings = plan->settings;
    if (settings_only_inspect(settings))
        return;
    if (settings->again)
        warn_of_unused_variables(plan);
    else if (!settings->resume && warn_of_lost_flags(plan) && !settings->dry_run)
        pause_for_ctrl_c();
}
