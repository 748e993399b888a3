#include "compare/analysis/catalog.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/record.h"
#include "common/results.h"
#include "common/text.h"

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

char *catalog_find_record(const char *folder, const char *workload, const char *alias,
                          uint32_t loop)
{
    char *usual = results_path("", workload, alias, loop, RESULTS_RECORD);
    char *path = xasprintf("%s%s", folder, strrchr(usual, '/'));
    free(usual);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

bool catalog_run_has_folder(const struct catalog_run *run, const char *name)
{
    const char *trace = run->trace_path;
    char *path = xasprintf("%.*s%s/", (int)(basename(trace) - trace), trace, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

/* Adds the runs whose files lie in path, under their own alias unless one is given. Returns whether
 * path is a workload's folder. */
static bool add_runs(struct catalog *catalog, const char *path, uint32_t folder,
                     const char *workload, const char *alias)
{
    struct strings names = {0};
    /* One that cannot be listed is kept, so that it is reported as having no runs. */
    bool is_workload = !results_list(path, false, &names);
    array_each (name, &names) {
        struct catalog_run run = {.folder = folder};
        char *own = NULL;
        bool is_trace = results_parse_name(*name, workload, RESULTS_TRACE, &own, &run.loop);
        if (is_trace || results_parse_name(*name, workload, RESULTS_RECORD, &own, &run.loop)) {
            run.workload = xstrdup(workload);
            run.alias = xstrdup(alias ? alias : own);
            run.trace_path = is_trace ? xasprintf("%s/%s", path, *name) : NULL;
            run.record_path = is_trace ? catalog_find_record(path, workload, own, run.loop)
                                       : xasprintf("%s/%s", path, *name);
            array_add(&catalog->runs, run);
        }
        is_workload |= own || results_parse_name(*name, workload, RESULTS_LOG, &own, &run.loop);
        free(own);
    }
    strings_finish(&names);
    return is_workload;
}

static void add_workload(struct catalog *catalog, const char *results, uint32_t folder,
                         const char *workload)
{
    char *path = xasprintf("%s/%s", results, workload);
    char *earlier = xasprintf("%s/" RESULTS_EARLIER, path);
    struct strings sets = {0};
    if (add_runs(catalog, path, folder, workload, NULL)) {
        strings_add_once(&catalog->workloads, workload);
        results_list(earlier, true, &sets);
    }
    array_each (set, &sets) {
        char *set_path = xasprintf("%s/%s", earlier, *set);
        add_runs(catalog, set_path, folder, workload, set_path + strlen(path) + 1);
        free(set_path);
    }
    strings_finish(&sets);
    free(earlier);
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
        strings_add_once(text_starts_with(run->alias, RESULTS_EARLIER "/") ? &catalog->earlier
                                                                           : &catalog->aliases,
                         run->alias);
        if (run->trace_path)
            catalog->runs.items[kept++] = *run;
        else
            array_add(&catalog->failures, *run);
    }
    catalog->runs.len = kept;
}

void catalog_sort(struct catalog *catalog)
{
    array_sort(&catalog->runs, compare_runs);
    array_sort(&catalog->failures, compare_runs);
    strings_sort(&catalog->workloads);
    strings_sort(&catalog->aliases);
    strings_sort(&catalog->earlier);
}

void catalog_list(struct catalog *catalog, const struct strings *folders)
{
    *catalog = (struct catalog){.where = strings_join(folders, ", ")};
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
    catalog_sort(catalog);
    results_find_gaps(&catalog->gaps, folders);
}

void catalog_init(struct catalog *catalog, const struct strings *folders)
{
    static char *usual[] = {RESULTS_DEFAULT};
    static const struct strings usual_folder = {usual, 1, 1};
    catalog_list(catalog, folders->len ? folders : &usual_folder);
    if (!catalog->aliases.len)
        diag_fatal("no traces in %s; expected WORKLOAD/trace_WORKLOAD_ALIAS_LOOP.csv there. Run "
                   "utc-gather first, or name its folder with --results",
                   catalog->where);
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
    strings_finish(&catalog->earlier);
    results_gaps_finish(&catalog->gaps);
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
