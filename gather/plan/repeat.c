/* Workloads taken from the records of earlier gathers. */
#include <string.h>

#include "common/diag.h"
#include "common/results.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/plan/method.h"
#include "gather/plan/workload.h"
#include "gather/results/store.h"

/* A run that succeeded wins over a later one that failed, whose command may have been mistyped. */
static const struct record *find_best(const struct history *history, const struct record *best)
{
    array_each (record, &history->records) {
        if (best && record->succeeded != best->succeeded ? record->succeeded
                                                         : history_is_later(record, best))
            best = record;
    }
    return best;
}

/* A gather that failed or was cut short has moved aside the only records of runs that worked. */
static void look_among_moved_aside(struct workload *workload, const char *results)
{
    char *folder = path_join(results, workload->name);
    struct strings folders = {0};
    store_list_earlier(&folders, folder);
    array_each (earlier, &folders) {
        struct history history;
        history_init(&history, *earlier, workload->name);
        const struct record *best = find_best(&history, workload->earlier);
        if (best == workload->earlier) {
            history_finish(&history);
            continue;
        }
        history_finish(&workload->moved_aside);
        workload->moved_aside = history;
        workload->earlier = best;
    }
    strings_finish(&folders);
    free(folder);
}

/* The last run of the aliases that were asked for, whether or not it worked. */
static const struct record *find_last(const struct workload *workload,
                                      const struct settings *settings)
{
    const struct record *last = NULL;
    array_each (record, &workload->history.records) {
        if ((!settings->aliases.len || strings_has(&settings->aliases, record->alias)) &&
            history_is_later(record, last))
            last = record;
    }
    return last;
}

static void choose_record(struct workload *workload, const struct settings *settings)
{
    array_each (problem, &workload->history.problems)
        diag_warn("%s", *problem);
    if (settings->again && (workload->earlier = find_last(workload, settings)))
        return;
    workload->earlier = find_best(&workload->history, NULL);
    if (!workload->earlier || !workload->earlier->succeeded)
        look_among_moved_aside(workload, settings->results);
}

static void carry_over(struct measuring *measuring, const struct record *earlier,
                       const struct settings *settings)
{
    method_carry_over(measuring, earlier, settings);
    if (!settings_given(settings, "warmup") && earlier->warmup <= MOST_RUNS)
        measuring->warmup = earlier->warmup;

    if (!settings_given(settings, "stop-after"))
        measuring->stop_after = earlier->stop_after;
    if (!settings_given(settings, "source") && earlier->source &&
        strcmp(earlier->source, source_name(SOURCE_MESA)) == 0)
        measuring->source = SOURCE_MESA;
    if (measuring->source == SOURCE_MESA)
        return;
    if (!measuring->events)
        measuring->events = earlier->events;
    if (!measuring->frame_end)
        measuring->frame_end = earlier->frame_end;
}

void repeat_measuring(struct workload *workload, const struct settings *settings)
{
    const struct record *last = find_last(workload, settings);
    if (last)
        carry_over(&workload->measuring, last, settings);
}

void repeat_command(struct strings *command, const struct record *record,
                    const struct settings *settings)
{
    if (record->capture && settings->launcher) {
        words_split_flag(command, "launcher", settings->launcher);
        strings_add(command, record->capture);
    } else {
        words_append(command,
                     record->command_template.len ? &record->command_template : &record->command);
    }
}

static void take_from_record(struct workload *workload, const struct settings *settings)
{
    const struct record *record = workload->earlier;
    carry_over(&workload->measuring, record, settings);
    if (record->folder) {
        free(workload->folder);
        workload->folder = xstrdup(record->folder);
    }
    workload->capture = xstrdup_or_null(record->capture);
    repeat_command(&workload->command, record, settings);
}

static void keep_only_named(struct strings *names, const struct settings *settings)
{
    char *wanted = strings_has(names, settings->name) ? xstrdup(settings->name)
                                                      : workload_name_of(settings->name);
    if (!strings_has(names, wanted))
        diag_fatal("%s has no workload '%s' to repeat; give its command after --%s%s",
                   settings->results, settings->name, names->len ? ", or choose from: " : "",
                   strings_join(names, ", "));
    strings_finish(names);
    array_add(names, wanted);
}

void workloads_add_earlier(struct workloads *workloads, const struct settings *settings)
{
    struct strings names = {0}, unknown = {0};
    results_list(settings->results, true, &names);
    if (settings->name)
        keep_only_named(&names, settings);

    array_each (name, &names) {
        struct workload *workload = workloads_add(workloads, settings, *name);
        choose_record(workload, settings);
        if (workload->earlier) {
            take_from_record(workload, settings);
            continue;
        }
        workload_finish(&workloads->items[--workloads->len]);
        if (**name != '.')
            strings_add(&unknown, *name);
    }
    if (workloads->len) {
        array_each (name, &unknown)
            diag_warn("%s/%s has no record of its command, and is not repeated", settings->results,
                      *name);
    }
    strings_finish(&unknown);
    strings_finish(&names);
}
