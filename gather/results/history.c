#include "gather/results/history.h"

#include <string.h>

#include "common/results.h"
#include "common/text.h"
#include "gather/base/path.h"

bool history_is_later(const struct record *a, const struct record *b)
{
    return !b || strcmp(a->started, b->started) > 0;
}

const struct record *history_find(const struct history *history, const char *alias)
{
    array_each (record, &history->records) {
        if (strcmp(record->alias, alias) == 0)
            return record;
    }
    return NULL;
}

static bool replaces(const struct record *record, const struct record *kept)
{
    bool together =
        record->gather_id && kept->gather_id && strcmp(record->gather_id, kept->gather_id) == 0;
    return together && record->succeeded != kept->succeeded ? record->succeeded
                                                            : history_is_later(record, kept);
}

/* The alias comes from the file's name, so that runs can be renamed. */
static void history_read(struct history *history, const char *path, const char *alias)
{
    struct record record;
    char *problem = record_read(&record, path);
    if (problem)
        array_add(&history->problems, problem);
    free(record.alias);
    record.alias = xstrdup(alias);

    struct record *kept = (struct record *)history_find(history, alias);
    if (!record.command.len || !record.started || (kept && !replaces(&record, kept))) {
        record_finish(&record);
    } else if (kept) {
        record_finish(kept);
        *kept = record;
    } else {
        array_add(&history->records, record);
    }
}

void history_init(struct history *history, const char *folder, const char *workload)
{
    *history = (struct history){0};
    struct strings names = {0};
    results_list(folder, false, &names);
    array_each (name, &names) {
        char *path = path_join(folder, *name), *alias = NULL;
        uint32_t loop;
        if (text_ends_with(*name, RESULTS_PENDING))
            alias = xstrndup(*name, strlen(*name) - strlen(RESULTS_PENDING));
        if (alias || results_parse_name(*name, workload, RESULTS_RECORD, &alias, &loop))
            history_read(history, path, alias);
        else if (results_parse_name(*name, workload, RESULTS_TRACE, &alias, &loop))
            strings_add_once(&history->traced, alias);
        free(alias);
        free(path);
    }
    strings_finish(&names);
}

void history_finish(struct history *history)
{
    array_each (record, &history->records)
        record_finish(record);
    array_finish(&history->records);
    strings_finish(&history->traced);
    strings_finish(&history->problems);
}
