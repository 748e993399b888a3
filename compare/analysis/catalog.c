#include "compare/analysis/catalog.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/record.h"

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
    if (order || !a->trace_path || !b->trace_path)
        return order ? order : ORDER(!a->trace_path, !b->trace_path);
    return strcmp(a->trace_path, b->trace_path);
}

bool catalog_identify(struct catalog_run *run, const char *path, const char *workload)
{
    const char *name = basename(path);
    char *alias;
    if (!results_parse_name(name, workload, RESULTS_TRACE, &alias, &run->loop))
        return false;
    const char *usual = words_take(results_path("", workload, alias, run->loop, RESULTS_RECORD));
    const char *record = words("%.*s%s", (int)(name - path), path, basename(usual));
    run->workload = workload;
    run->alias = words_take(alias);
    run->trace_path = path;
    run->record_path = access(record, F_OK) == 0 ? record : NULL;
    return true;
}

/* Adds a run for each trace and each record in a folder, under their own alias unless one is given.
 * Returns whether it is a workload's folder. */
static bool add_runs(struct catalog *catalog, const char *path, uint32_t folder,
                     const char *workload, const char *alias)
{
    struct strings names = {0};
    /* One that cannot be listed is kept, so that it is reported as having no runs. */
    bool is_workload = !results_list(path, false, &names);
    array_each (name, &names) {
        const char *file = words("%s/%s", path, *name);
        struct catalog_run run = {workload, .folder = folder, .record_path = file};
        char *own = NULL;
        if (catalog_identify(&run, file, workload) ||
            results_parse_name(*name, workload, RESULTS_RECORD, &own, &run.loop)) {
            run.alias = alias ? alias : own ? words_copy(own) : run.alias;
            array_add(&catalog->runs, run);
        }
        is_workload |=
            run.alias || results_parse_name(*name, workload, RESULTS_LOG, &own, &run.loop);
        free(own);
    }
    strings_finish(&names);
    return is_workload;
}

static void add_workload(struct catalog *catalog, const char *results, uint32_t folder,
                         const char *workload)
{
    const char *path = words("%s/%s", results, workload);
    const char *earlier = words("%s/" RESULTS_EARLIER, path);
    if (!add_runs(catalog, path, folder, workload, NULL))
        return;
    strings_add_once(&catalog->workloads, workload);
    struct strings sets = {0};
    results_list(earlier, true, &sets);
    array_each (set, &sets) {
        const char *set_path = words("%s/%s", earlier, *set);
        add_runs(catalog, set_path, folder, workload, set_path + strlen(path) + 1);
    }
    strings_finish(&sets);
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

/* NULL unless the record says that its run failed. */
static const char *read_failure(const char *record_path)
{
    struct record record;
    bool failed = !words_take(record_read(&record, record_path)) && !record.succeeded;
    const char *cause = failed ? words_copy(record.failure ? record.failure : "see its log") : NULL;
    record_finish(&record);
    return cause;
}

/* So would a trace kept both plain and compressed. A record that is left over is a failed run's. */
static void sort_out_runs(struct catalog *catalog)
{
    size_t kept = 0;
    array_sort(&catalog->runs, compare_runs);
    array_each (run, &catalog->runs) {
        const struct catalog_run *last = kept ? &catalog->runs.items[kept - 1] : NULL;
        if (last && last->loop == run->loop && last->folder == run->folder &&
            compare_names(last, run->workload, run->alias) == 0)
            continue;
        if (!run->trace_path && !(run->cause = read_failure(run->record_path)))
            continue;
        strings_add_once(strchr(run->alias, '/') ? &catalog->earlier : &catalog->aliases,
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
    *catalog = (struct catalog){0};
    catalog->where = words_list(folders, ", ");
    for (uint32_t i = 0; i < folders->len; i++) {
        struct strings workloads = {0};
        if (!is_named_earlier(folders, i) && !results_list(folders->items[i], true, &workloads))
            diag_fatal("cannot open the results folder %s: %s; run utc-gather first, or name its "
                       "folder with --results",
                       folders->items[i], strerror(errno));
        array_each (workload, &workloads)
            add_workload(catalog, folders->items[i], i, words_take(*workload));
        array_finish(&workloads);
    }
    sort_out_runs(catalog);
    catalog_sort(catalog);
    results_find_gaps(&catalog->gaps, folders);
}

void catalog_finish(struct catalog *catalog)
{
    array_finish(&catalog->runs);
    array_finish(&catalog->failures);
    strings_finish(&catalog->workloads);
    strings_finish(&catalog->aliases);
    strings_finish(&catalog->earlier);
    results_gaps_finish(&catalog->gaps);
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
