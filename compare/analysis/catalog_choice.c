/* Which of a catalog's aliases and workloads are meant. */
#include <string.h>

#include "common/diag.h"
#include "common/record.h"
#include "common/text.h"
#include "compare/analysis/catalog.h"

#define DEFAULT_ALIAS "default"

static _Noreturn void refuse(const struct catalog *catalog, const struct strings *choices,
                             const char *noun, const char *name, const char *flag)
{
    char *list = strings_join(choices, ", ");
    if (!name)
        diag_fatal("%s holds more than one %s; choose with %s from: %s", catalog->where, noun, flag,
                   list);
    const char *nearest = text_nearest(name, choices);
    diag_fatal("%s has no %s '%s'%s%s%s; choose with %s from: %s", catalog->where, noun, name,
               nearest ? " (did you mean '" : "", nearest ? nearest : "", nearest ? "'?)" : "",
               flag, list);
}

const char *catalog_choose_alias(const struct catalog *catalog, const char *name, const char *flag)
{
    if (!name && strings_has(&catalog->aliases, DEFAULT_ALIAS))
        return DEFAULT_ALIAS;
    if (name && (strings_has(&catalog->earlier, name) || strings_has(&catalog->aliases, name)))
        return name;
    if (!name && catalog->aliases.len == 1)
        return catalog->aliases.items[0];
    struct strings choices = {0};
    array_each (alias, &catalog->aliases)
        strings_add(&choices, *alias);
    array_each (alias, &catalog->earlier)
        strings_add(&choices, *alias);
    refuse(catalog, &choices, "alias", name, flag);
}

const char *catalog_choose_workload(const struct catalog *catalog, const char *name)
{
    const struct strings *workloads = &catalog->workloads;
    if (name ? strings_has(workloads, name) : workloads->len == 1)
        return name ? name : workloads->items[0];
    refuse(catalog, workloads, "workload", name, "--trace-name");
}

/* The candidate that a gather of several of them declared first, unless gathers disagree. */
static const char *declared_first(const struct catalog *catalog, const struct strings *candidates)
{
    const char *first = NULL;
    bool agreed = true;
    array_each (run, &catalog->runs) {
        struct record record = {0};
        bool leads = run == catalog->runs.items || strcmp(run[-1].alias, run->alias) != 0 ||
                     strcmp(run[-1].workload, run->workload) != 0;
        if (leads && run->record_path && strings_has(candidates, run->alias))
            free(record_read(&record, run->record_path));

        const char *earliest = NULL;
        size_t declared = 0;
        array_each (alias, &record.aliases) {
            array_each (candidate, candidates) {
                if (strcmp(*alias, *candidate) == 0 && !declared++)
                    earliest = *candidate;
            }
        }
        /* Gathers of one alias each name the one that they all follow. */
        array_each (candidate, candidates) {
            if (declared <= 1 && record.baseline && strcmp(record.baseline, *candidate) == 0 &&
                strcmp(record.baseline, run->alias) != 0) {
                earliest = *candidate;
                declared = 2;
            }
        }
        if (declared > 1) {
            agreed = agreed && (!first || first == earliest);
            first = earliest;
        }
        record_finish(&record);
    }
    return agreed ? first : NULL;
}

const char *catalog_find_baseline(const struct catalog *catalog, const struct strings *aliases)
{
    if (strings_has(aliases, DEFAULT_ALIAS))
        return DEFAULT_ALIAS;
    return aliases->len == 1 ? aliases->items[0] : declared_first(catalog, aliases);
}

static const char *infer_a(const struct catalog *catalog, const struct strings *b,
                           struct strings *notes)
{
    struct strings candidates = {0}; /* borrows the catalog's strings */
    array_each (alias, &catalog->aliases) {
        if (!strings_has(b, *alias))
            array_add(&candidates, *alias);
    }
    const char *a = catalog_find_baseline(catalog, &candidates);
    const char *why = strings_has(&candidates, DEFAULT_ALIAS) ? "by its name"
                      : candidates.len == 1                   ? "as the only other alias"
                                                              : "as the alias declared first";
    array_finish(&candidates);
    if (!a)
        diag_fatal("cannot tell which alias is the baseline, and a wrong guess would swap helped "
                   "and hurt; name it with --alias-a, from: %s",
                   strings_join(&catalog->aliases, ", "));
    strings_addf(notes, "Inferred --alias-a %s, %s.", a, why);
    return a;
}

void catalog_expect(struct catalog *catalog, const struct strings *named)
{
    array_each (gap, &catalog->gaps) {
        if (gap->alias)
            strings_add_once(&catalog->aliases, gap->alias);
    }
    array_each (alias, named) {
        if (!strings_has(&catalog->earlier, *alias))
            strings_add_once(&catalog->aliases, *alias);
    }
    strings_sort(&catalog->aliases);
}

const char *catalog_choose_sides(const struct catalog *catalog, const char *a, struct strings *b,
                                 struct strings *notes)
{
    if (a)
        catalog_choose_alias(catalog, a, "--alias-a");
    array_each (alias, b)
        catalog_choose_alias(catalog, *alias, "--alias-b");
    bool names_earlier = a && strings_has(&catalog->earlier, a);
    array_each (alias, b)
        names_earlier |= strings_has(&catalog->earlier, *alias);
    if (catalog->aliases.len == 1 && !(a && b->len) && !names_earlier)
        diag_fatal("%s holds only the alias '%s'; gather a second with 'utc-gather --alias NAME', "
                   "%s%s%sor see where the time goes with 'utc-compare summary'",
                   catalog->where, catalog->aliases.items[0],
                   catalog->earlier.len ? "compare it with its past by --alias-a " : "",
                   catalog->earlier.len ? *array_last(&catalog->earlier) : "",
                   catalog->earlier.len ? ", " : "");

    a = a ? a : infer_a(catalog, b, notes);
    if (!b->len) {
        array_each (alias, &catalog->aliases) {
            if (strcmp(*alias, a) != 0)
                strings_add(b, *alias);
        }
        char *list = strings_join(b, " --alias-b ");
        strings_addf(notes, "Inferred --alias-b %s.", list);
        free(list);
    }
    return a;
}
