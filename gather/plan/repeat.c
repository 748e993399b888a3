/* Workloads taken from the records of earlier gathers. */
#include <string.h>

#include "common/diag.h"
#include "common/results.h"
#include "gather/base/words.h"
#include "gather/plan/workload.h"
#include "gather/results/store.h"

/* A run that succeeded wins over a later one that failed, whose command may have been mistyped. */
static bool is_better(const struct record *record, const struct record *best)
{
    if (!record->command.len || !record->started)
        return false;
    if (!best->started || record->succeeded != best->succeeded)
        return !best->succeeded;
    return strcmp(record->started, best->started) > 0;
}

static void keep_newest(struct record *newest, const char *folder, const char *workload)
{
    struct store_files files = {0};
    store_list(&files, folder, workload, NULL);
    array_each (file, &files) {
        if (file->kind != RESULTS_RECORD)
            continue;
        struct record record;
        char *problem = record_read(&record, file->path);
        if (problem)
            diag_warn("%s", problem);
        free(problem);
        if (is_better(&record, newest)) {
            record_finish(newest);
            *newest = record;
        } else {
            record_finish(&record);
        }
    }
    store_files_finish(&files);
}

/* A gather that failed or was cut short has moved aside the only records of runs that worked. */
static void keep_newest_moved_aside(struct record *newest, const char *folder, const char *workload)
{
    struct strings folders = {0};
    store_list_earlier(&folders, folder);
    array_each (earlier, &folders)
        keep_newest(newest, *earlier, workload);
    strings_finish(&folders);
}

static void carry_over(struct measuring *measuring, const struct record *earlier,
                       const struct settings *settings)
{
    if (!settings_given(settings, "loops") && earlier->loops && earlier->loops <= MOST_RUNS)
        measuring->loops = earlier->loops;
    if (!settings_given(settings, "warmup") && earlier->warmup <= MOST_RUNS)
        measuring->warmup = earlier->warmup;
    if (!settings_given(settings, "timeout"))
        measuring->timeout = earlier->timeout;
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

/* Takes the record. */
static void add_repeat(struct workloads *workloads, const struct settings *settings,
                       const char *name, const struct record *record)
{
    struct workload *workload = workloads_add(workloads, settings, name);
    workload->earlier = xmemdup(record, sizeof(*record));
    carry_over(&workload->measuring, record, settings);
    if (record->folder) {
        free(workload->folder);
        workload->folder = xstrdup(record->folder);
    }
    if (record->capture)
        workload->capture = xstrdup(record->capture);
    if (record->capture && settings->launcher) {
        words_split_flag(&workload->command, "launcher", settings->launcher);
        strings_add(&workload->command, record->capture);
    } else {
        words_append(&workload->command, &record->command);
    }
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
        char *folder = xasprintf("%s/%s", settings->results, *name);
        struct record newest = {0};
        keep_newest(&newest, folder, *name);
        if (!newest.succeeded)
            keep_newest_moved_aside(&newest, folder, *name);
        if (newest.started)
            add_repeat(workloads, settings, *name, &newest);
        else if (**name != '.')
            strings_add(&unknown, *name);
        free(folder);
    }
    if (workloads->len) {
        array_each (name, &unknown)
            diag_warn("%s/%s has no record of its command, and is not repeated", settings->results,
                      *name);
    }
    strings_finish(&unknown);
    strings_finish(&names);
}
