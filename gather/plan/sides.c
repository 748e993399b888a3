#include "gather/plan/sides.h"

#include <string.h>

#include "common/diag.h"
#include "common/results.h"
#include "common/text.h"
#include "gather/base/path.h"

#define DEFAULT_ALIAS "default"

void sides_check_names(const struct settings *settings)
{
    if (settings_only_inspect(settings))
        settings_check_only_inspecting(settings);
    else if (!settings->aliases.len && !settings->again)
        diag_fatal("name what to measure, as in: utc-gather --alias default -- vkcube --c 100\n"
                   "'utc-gather --help' shows the other forms");
    struct strings seen = {0};
    array_each (name, &settings->aliases) {
        if ((*name)[strspn(*name, ALIAS_CHARACTERS)] || !(*name)[strspn(*name, ".")])
            diag_fatal("'%s' cannot be an alias name; use letters, digits and ._-", *name);
        if (strings_has(&seen, *name))
            diag_fatal("--alias %s is given twice; give each alias its own name", *name);
        strings_add(&seen, *name);
    }
    strings_finish(&seen);
}

const char *sides_other_name(const char *alias)
{
    return strcmp(alias, "new") == 0 ? "newer" : "new";
}

static const struct record **find_newest(const struct sides *sides, const char *alias)
{
    array_each (newest, &sides->newest) {
        if (strcmp((*newest)->alias, alias) == 0)
            return newest;
    }
    return NULL;
}

static int compare_starts(const void *a, const void *b)
{
    return strcmp((*(const struct record *const *)a)->started,
                  (*(const struct record *const *)b)->started);
}

/* Adds the names of the aliases that have runs. Those that were declared together keep their order,
 * and otherwise the oldest comes first. */
static void read_histories(struct sides *sides, const struct workloads *workloads,
                           struct strings *present)
{
    array_each (workload, workloads) {
        array_each (record, &workload->history.records) {
            const struct record **newest = find_newest(sides, record->alias);
            if (!newest)
                array_add(&sides->newest, record);
            else if (history_is_later(record, *newest))
                *newest = record;
        }
    }
    array_sort(&sides->newest, compare_starts);
    array_each (newest, &sides->newest) {
        array_each (alias, &(*newest)->aliases) {
            if (find_newest(sides, *alias))
                strings_add_once(present, *alias);
        }
        strings_add_once(present, (*newest)->alias);
    }
    array_each (workload, workloads) {
        array_each (alias, &workload->history.traced)
            strings_add_once(present, *alias);
    }
}

/* For workloads that are new to the results: the baseline of another, or NULL. The caller frees it.
 */
static char *find_baseline_elsewhere(const char *results)
{
    struct strings names = {0};
    results_list(results, true, &names);
    char *baseline = NULL;
    for (size_t i = 0; i < names.len && !baseline; i++) {
        char *folder = path_join(results, names.items[i]);
        struct history history;
        history_init(&history, folder, names.items[i]);
        const struct record *newest = NULL;
        array_each (record, &history.records)
            newest = history_is_later(record, newest) ? record : newest;
        baseline = newest ? xstrdup_or_null(newest->baseline) : NULL;
        history_finish(&history);
        free(folder);
    }
    strings_finish(&names);
    return baseline;
}

/* It stays the same from one gather to the next, until several aliases are declared together. The
 * caller frees it. */
static char *choose_baseline(const struct sides *sides, const struct settings *settings,
                             const struct strings *present)
{
    const struct strings *given = &settings->aliases;
    if (strings_has(given, DEFAULT_ALIAS))
        return xstrdup(DEFAULT_ALIAS);
    if (given->len > 1)
        return xstrdup(given->items[0]);
    if (!present->len) {
        char *other = find_baseline_elsewhere(settings->results);
        return other ? other : xstrdup(given->len ? given->items[0] : DEFAULT_ALIAS);
    }
    const char *last = sides->newest.len ? (*array_last(&sides->newest))->baseline : NULL;
    if (last && (strings_has(present, last) || strings_has(given, last)))
        return xstrdup(last);
    return xstrdup(strings_has(present, DEFAULT_ALIAS) ? DEFAULT_ALIAS : present->items[0]);
}

/* A baseline that was rerun beside the others was not declared with them. */
static bool was_declared_with(const struct record *record, const char *alias)
{
    return strings_has(&record->aliases, alias) && !text_equal(record->rerun, alias) &&
           !text_equal(record->rerun, record->alias);
}

/* Whether two aliases stand for two versions of one driver or program, built in the same place.
 * Only the newer can then be measured as it is now. */
static bool are_versions(const struct record *a, const struct record *b)
{
    if (was_declared_with(a, b->alias) || was_declared_with(b, a->alias))
        return false;
    bool same_flags = text_equal(a->icd, b->icd) && text_equal(a->folder, b->folder) &&
                      strings_equal(&a->environment, &b->environment) &&
                      strings_equal(&a->wrapper, &b->wrapper) &&
                      strings_equal(&a->command, &b->command);
    bool driver_rebuilt = a->driver_path && text_equal(a->driver_path, b->driver_path) &&
                          !text_equal(a->driver_build_id, b->driver_build_id);
    return same_flags || driver_rebuilt || record_inputs_changed(&a->inputs, &b->inputs);
}

/* The alias that has taken this one's place, or NULL. The baseline counts as the oldest. */
static const char *find_successor(const struct sides *sides, const struct workloads *workloads,
                                  const char *alias)
{
    bool is_baseline = strcmp(alias, sides->baseline) == 0;
    array_each (workload, workloads) {
        const struct record *own = history_find(&workload->history, alias);
        array_each (other, &workload->history.records) {
            if (own && other != own && strcmp(other->alias, sides->baseline) != 0 &&
                (is_baseline || history_is_later(other, own)) && are_versions(own, other))
                return other->alias;
        }
    }
    return NULL;
}

static void choose_all(struct sides *sides, const struct settings *settings,
                       const struct workloads *workloads, const struct strings *present)
{
    /* Gathering the only alias again would leave nothing to compare it with. */
    if (settings->compare && present->len == 1 && (*sides->newest.items)->succeeded) {
        strings_add(&sides->names, sides_other_name(present->items[0]));
        diag_note("alias %s stays the baseline, and this gather is alias %s", present->items[0],
                  sides->names.items[0]);
        return;
    }
    struct strings ordered = {0};
    strings_add(&ordered, sides->baseline);
    array_each (alias, present)
        strings_add_once(&ordered, *alias);
    array_each (alias, &ordered) {
        if (!find_newest(sides, *alias))
            continue;
        const char *successor = find_successor(sides, workloads, *alias);
        if (!successor)
            strings_add(&sides->names, *alias);
        else if (!settings->quiet)
            diag_note("alias %s stays as it was: it measured another version of what %s does",
                      *alias, successor);
    }
    strings_finish(&ordered);
}

void sides_init(struct sides *sides, const struct settings *settings,
                const struct workloads *workloads)
{
    *sides = (struct sides){0};
    struct strings present = {0};
    read_histories(sides, workloads, &present);
    sides->baseline = choose_baseline(sides, settings, &present);

    bool again = settings->again && workloads->len;
    if (again && !sides->newest.len)
        diag_fatal("%s has no record of these workloads, so --again has no flags to take; give "
                   "--alias and its flags",
                   settings->results);
    array_each (name, &settings->aliases) {
        if (again && !find_newest(sides, *name))
            diag_fatal("%s has no record of alias %s to gather --again; it has: %s",
                       settings->results, *name, strings_join(&present, ", "));
        strings_add(&sides->names, *name);
    }
    if (again && !sides->names.len)
        choose_all(sides, settings, workloads, &present);
    array_each (name, &present) {
        if (settings_only_inspect(settings) && find_newest(sides, *name))
            strings_add(&sides->names, *name);
    }
    strings_finish(&present);
}

const struct record *sides_find_model(const struct sides *sides, const char *alias,
                                      const struct workload *workload)
{
    /* The only name without a record is one that choose_all made for a copy of the baseline. */
    alias = find_newest(sides, alias) ? alias : sides->baseline;
    const struct record *own = history_find(&workload->history, alias);
    return own || workload->earlier ? own : *find_newest(sides, alias);
}

void sides_finish(struct sides *sides)
{
    strings_finish(&sides->names);
    free(sides->baseline);
    array_finish(&sides->newest);
}
