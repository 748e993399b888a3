#include "compare/analysis/catalog.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/record.h"
#include "common/results.h"
#include "common/text.h"

#define DEFAULT_ALIAS "default"

static int compare_names(const struct catalog_run *run, const char *workload, const char *alias)
{
    int order = strcmp(run->workload, workload);
    return order ? order : strcmp(run->alias, alias);
}

static int compare_runs(const void *left, const void *right)
{
    const struct catalog_run *a = left, *b = right;
    int order = compare_names(a, b->workload, b->alias);
    order = order ? order : ORDER(a->folder, b->folder);
    order = order ? order : ORDER(a->loop, b->loop);
    order = order ? order : ORDER(!a->trace_path, !b->trace_path);
    return order || !a->trace_path ? order : strcmp(a->trace_path, b->trace_path);
}

static void run_finish(struct catalog_run *run)
{
    free(run->workload);
    free(run->alias);
    free(run->trace_path);
    free(run->record_path);
}

static void add_workload(struct catalog *catalog, const char *results, uint32_t folder,
                         const char *workload)
{
    char *path = xasprintf("%s/%s", results, workload);
    struct strings names = {0};
    /* One that cannot be listed is kept, so that it is reported as having no runs. */
    bool is_workload = !results_list(path, false, &names);
    array_each (name, &names) {
        struct catalog_run run = {.folder = folder};
        bool is_trace = results_parse_name(*name, workload, RESULTS_TRACE, &run.alias, &run.loop);
        if (is_trace ||
            results_parse_name(*name, workload, RESULTS_RECORD, &run.alias, &run.loop)) {
            run.workload = xstrdup(workload);
            run.trace_path = is_trace ? xasprintf("%s/%s", path, *name) : NULL;
            run.record_path = results_path(results, workload, run.alias, run.loop, RESULTS_RECORD);
            if (is_trace && access(run.record_path, F_OK) != 0) {
                free(run.record_path);
                run.record_path = NULL;
            }
            array_add(&catalog->runs, run);
            is_workload = true;
        } else if (results_parse_name(*name, workload, RESULTS_LOG, &run.alias, &run.loop)) {
            free(run.alias);
            is_workload = true;
        }
    }
    if (is_workload)
        strings_add_once(&catalog->workloads, workload);
    strings_finish(&names);
    free(path);
}

/* The same runs counted twice would pass for twice the evidence. */
static bool is_named_earlier(const struct strings *folders, size_t which)
{
    struct stat this, earlier;
    for (size_t i = 0; i < which && stat(folders->items[which], &this) == 0; i++) {
        if (stat(folders->items[i], &earlier) == 0 && earlier.st_dev == this.st_dev &&
            earlier.st_ino == this.st_ino)
            return true;
    }
    return false;
}

static bool is_same_run(const struct catalog_run *a, const struct catalog_run *b)
{
    return a->loop == b->loop && a->folder == b->folder &&
           compare_names(a, b->workload, b->alias) == 0;
}

static bool says_it_failed(const char *record_path)
{
    struct record record;
    char *error = record_read(&record, record_path);
    bool failed = !error && !record.succeeded;
    record_finish(&record);
    free(error);
    return failed;
}

/* So would a trace kept both plain and compressed. A record that is left over is a failed run's. */
static void sort_out_runs(struct catalog *catalog)
{
    size_t kept = 0;
    array_sort(&catalog->runs, compare_runs);
    array_each (run, &catalog->runs) {
        if ((kept && is_same_run(run, &catalog->runs.items[kept - 1])) ||
            (!run->trace_path && !says_it_failed(run->record_path))) {
            run_finish(run);
            continue;
        }
        strings_add_once(&catalog->aliases, run->alias);
        if (run->trace_path)
            catalog->runs.items[kept++] = *run;
        else
            array_add(&catalog->failures, *run);
    }
    catalog->runs.len = kept;
}

void catalog_init(struct catalog *catalog, const struct strings *folders)
{
    static char *usual[] = {RESULTS_DEFAULT};
    static const struct strings usual_folder = {usual, 1, 1};
    folders = folders->len ? folders : &usual_folder;
    *catalog = (struct catalog){.folders = folders, .where = strings_join(folders, ", ")};
    for (uint32_t i = 0; i < folders->len; i++) {
        struct strings workloads = {0};
        if (!is_named_earlier(folders, i) && !results_list(folders->items[i], true, &workloads))
            diag_fatal("cannot open the results folder %s: %s; run utc-gather first, or name its "
                       "folder with --results",
                       folders->items[i], strerror(errno));
        array_each (workload, &workloads)
            add_workload(catalog, folders->items[i], i, *workload);
        strings_finish(&workloads);
    }
    sort_out_runs(catalog);
    if (!catalog->runs.len && !catalog->failures.len)
        diag_fatal("no traces in %s; expected WORKLOAD/trace_WORKLOAD_ALIAS_LOOP.csv there. Run "
                   "utc-gather first, or name its folder with --results",
                   catalog->where);
    strings_sort(&catalog->workloads);
    strings_sort(&catalog->aliases);
}

void catalog_finish(struct catalog *catalog)
{
    array_each (run, &catalog->runs)
        run_finish(run);
    array_each (run, &catalog->failures)
        run_finish(run);
    array_finish(&catalog->runs);
    array_finish(&catalog->failures);
    strings_finish(&catalog->workloads);
    strings_finish(&catalog->aliases);
    free(catalog->where);
}

const struct catalog_run *catalog_find(const struct catalog_runs *runs, const char *workload,
                                       const char *alias, size_t *count)
{
    size_t first = 0;
    for (size_t end = runs->len; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (compare_names(&runs->items[middle], workload, alias) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (*count = 0; first + *count < runs->len &&
                     compare_names(&runs->items[first + *count], workload, alias) == 0;)
        ++*count;
    return *count ? &runs->items[first] : NULL;
}

static const char *choose(const struct catalog *catalog, const struct strings *choices,
                          const char *noun, const char *name, const char *flag)
{
    if (name ? strings_has(choices, name) : choices->len == 1)
        return name ? name : choices->items[0];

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
    return choose(catalog, &catalog->aliases, "alias", name, flag);
}

const char *catalog_choose_workload(const struct catalog *catalog, const char *name)
{
    return choose(catalog, &catalog->workloads, "workload", name, "--trace-name");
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

static const char *infer_a(const struct catalog *catalog, const struct strings *b,
                           struct strings *notes)
{
    struct strings candidates = {0}; /* borrows the catalog's strings */
    array_each (alias, &catalog->aliases) {
        if (!strings_has(b, *alias))
            array_add(&candidates, *alias);
    }
    const char *a = DEFAULT_ALIAS, *why = "by its name";
    if (!strings_has(&candidates, a)) {
        a = candidates.len == 1 ? candidates.items[0] : declared_first(catalog, &candidates);
        why = candidates.len == 1 ? "as the only other alias" : "as the alias declared first";
    }
    array_finish(&candidates);
    if (!a)
        diag_fatal("cannot tell which alias is the baseline, and a wrong guess would swap helped "
                   "and hurt; name it with --alias-a, from: %s",
                   strings_join(&catalog->aliases, ", "));
    strings_addf(notes, "Inferred --alias-a %s, %s.", a, why);
    return a;
}

const char *catalog_choose_sides(const struct catalog *catalog, const char *a, struct strings *b,
                                 struct strings *notes)
{
    if (a)
        catalog_choose_alias(catalog, a, "--alias-a");
    array_each (alias, b)
        catalog_choose_alias(catalog, *alias, "--alias-b");
    if (catalog->aliases.len == 1 && !(a && b->len))
        diag_fatal("%s holds only the alias '%s'; gather a second with 'utc-gather --alias NAME', "
                   "or see where the time goes with 'utc-compare summary'",
                   catalog->where, catalog->aliases.items[0]);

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
