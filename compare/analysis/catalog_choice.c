/* Which of a catalog's aliases and workloads are meant. */
#include <string.h>

#include "common/diag.h"
#include "common/record.h"
#include "common/text.h"
#include "compare/analysis/analysis.h"
#include "compare/analysis/gate.h"

#define DEFAULT_ALIAS "default"

static _Noreturn void refuse(const struct catalog *catalog, const struct strings *choices,
                             const char *noun, const char *name, const char *flag)
{
    const char *list = words_list(choices, ", ");
    if (!name)
        diag_fatal("%s holds more than one %s; choose with %s from: %s", catalog->where, noun, flag,
                   list);
    const char *hint = words_around(" (did you mean '", text_nearest(name, choices), "'?)");
    diag_fatal("%s has no %s '%s'%s; choose with %s from: %s", catalog->where, noun, name,
               hint ? hint : "", flag, list);
}

bool catalog_holds(const struct catalog *catalog, const char *alias)
{
    return alias &&
           (strings_has(&catalog->aliases, alias) || strings_has(&catalog->earlier, alias));
}

const char *catalog_choose_alias(const struct catalog *catalog, const char *name, const char *flag)
{
    if (!name && strings_has(&catalog->aliases, DEFAULT_ALIAS))
        return DEFAULT_ALIAS;
    if (catalog_holds(catalog, name))
        return name;
    if (!name && catalog->aliases.len == 1)
        return catalog->aliases.items[0];
    struct strings choices = {0};
    words_add_all(&choices, &catalog->aliases);
    words_add_all(&choices, &catalog->earlier);
    refuse(catalog, &choices, "alias", name, flag);
}

const char *catalog_choose_workload(const struct catalog *catalog, const char *name)
{
    const struct strings *workloads = &catalog->workloads;
    if (name ? strings_has(workloads, name) : workloads->len == 1)
        return name ? name : workloads->items[0];
    refuse(catalog, workloads, "workload", name, "--trace-name");
}

static const char *find_name(const struct strings *names, const char *wanted)
{
    array_each (name, names) {
        if (wanted && strcmp(*name, wanted) == 0)
            return *name;
    }
    return NULL;
}

/* The candidate that this run's gather put before another, or NULL. Gathers of one alias each name
 * the one that they all follow. */
static const char *read_leader(const struct catalog_run *run, const struct strings *candidates)
{
    struct record record;
    free(record_read(&record, run->record_path));
    const char *first = NULL, *followed = find_name(candidates, record.baseline);
    size_t declared = 0;
    array_each (alias, &record.aliases) {
        if (strings_has(candidates, *alias) && !declared++)
            first = find_name(candidates, *alias);
    }
    record_finish(&record);
    return declared > 1 ? first : followed && strcmp(followed, run->alias) != 0 ? followed : NULL;
}

const char *catalog_find_baseline(const struct catalog *catalog, const struct strings *aliases)
{
    if (strings_has(aliases, DEFAULT_ALIAS))
        return DEFAULT_ALIAS;
    if (aliases->len == 1)
        return aliases->items[0];
    const char *first = NULL;
    array_each (run, &catalog->runs) {
        bool leads = run == catalog->runs.items || strcmp(run[-1].alias, run->alias) != 0 ||
                     strcmp(run[-1].workload, run->workload) != 0;
        bool speaks = leads && run->record_path && strings_has(aliases, run->alias);
        const char *leader = speaks ? read_leader(run, aliases) : NULL;
        if (leader && first && leader != first)
            return NULL;
        first = leader ? leader : first;
    }
    return first;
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

/* A candidate that never ran must not slip past a gate. */
static void expect_aliases(struct catalog *catalog, const struct strings *named)
{
    array_each (gap, &catalog->gaps) {
        if (gap->alias)
            strings_add_once(&catalog->aliases, gap->alias);
    }
    array_each (alias, named) {
        if (!catalog_holds(catalog, *alias))
            strings_add(&catalog->aliases, *alias);
    }
    strings_sort(&catalog->aliases);
}

/* By the rule in docs/compare.md. */
static void choose_sides(struct catalog *catalog, struct strings *sides,
                         const struct analysis_options *options, struct strings *notes)
{
    const char *a = options->alias_a;
    const struct strings *named = &options->aliases_b;
    if (gate_is_set(&options->gate))
        expect_aliases(catalog, named);
    bool names_earlier = a && strchr(catalog_choose_alias(catalog, a, "--alias-a"), '/');
    array_each (alias, named)
        names_earlier |= strchr(catalog_choose_alias(catalog, *alias, "--alias-b"), '/') != NULL;
    if (catalog->aliases.len == 1 && !(a && named->len) && !names_earlier)
        diag_fatal("%s holds only the alias '%s'; gather a second with 'utc-gather --alias NAME', "
                   "%sor see where the time goes with 'utc-compare summary'",
                   catalog->where, catalog->aliases.items[0],
                   catalog->earlier.len ? words("compare it with its past by --alias-a %s, ",
                                                *array_last(&catalog->earlier))
                                        : "");

    struct strings b = {0};
    a = a ? a : infer_a(catalog, named, notes);
    const struct strings *candidates = named->len ? named : &catalog->aliases;
    array_each (alias, candidates) {
        if (named->len || strcmp(*alias, a) != 0)
            strings_add_once(&b, *alias);
    }
    strings_add(sides, a);
    words_add_all(sides, &b);
    if (!named->len)
        strings_addf(notes, "Inferred --alias-b %s.", words_list(&b, " --alias-b "));
    strings_finish(&b);
}

static void open_results(struct catalog *catalog, struct strings *sides,
                         const struct analysis_options *options, struct strings *notes)
{
    static char *usual[] = {RESULTS_DEFAULT};
    catalog_list(catalog,
                 options->results.len ? &options->results : &(struct strings){usual, 1, 1});
    if (!catalog->aliases.len)
        diag_fatal("no traces in %s; expected WORKLOAD/trace_WORKLOAD_ALIAS_LOOP.csv there. Run "
                   "utc-gather first, or name its folder with --results",
                   catalog->where);
    if (!options->results.len)
        strings_addf(notes, "Inferred --results ./%s.", catalog->where);
    bool wants_two = options->alias_a || options->aliases_b.len || gate_is_set(&options->gate);
    if (options->one_side || (options->allows_one_side && catalog->aliases.len == 1 && !wants_two))
        strings_add(sides, catalog_choose_alias(catalog, options->alias, "--alias"));
    else
        choose_sides(catalog, sides, options, notes);
}

static bool any_has_runs(const struct catalog *catalog, const char *workload,
                         const struct strings *aliases)
{
    size_t count;
    array_each (alias, aliases) {
        if (catalog_find(&catalog->runs, workload, *alias, &count) ||
            catalog_find(&catalog->failures, workload, *alias, &count))
            return true;
    }
    return false;
}

void analysis_open(struct catalog *catalog, struct strings *sides, struct strings *workloads,
                   const struct analysis_options *options, struct strings *notes,
                   struct strings *warnings)
{
    struct operands operands = {options->operands, options->alias, options->alias_a,
                                &options->aliases_b};
    if (options->operands)
        catalog_init_operands(catalog, &operands, sides, warnings);
    else
        open_results(catalog, sides, options, notes);
    if (options->workload)
        strings_add(workloads, catalog_choose_workload(catalog, options->workload));
    /* One that only other aliases ran is no part of this comparison. One that none ran is. */
    array_each (name, &catalog->workloads) {
        if (!options->workload && (any_has_runs(catalog, *name, sides) ||
                                   !any_has_runs(catalog, *name, &catalog->aliases)))
            strings_add(workloads, *name);
    }
}
