/* A catalog in which each results folder or trace file on the command line is one alias. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "common/diag.h"
#include "compare/analysis/catalog.h"

/* For trace files that lie outside a results folder. */
#define NAMELESS_WORKLOAD "trace"

/* Exits if it does not exist. */
static bool is_folder(const char *path)
{
    struct stat info = {0};
    if (strcmp(path, "-") != 0 && stat(path, &info) != 0)
        diag_fatal("cannot open %s: %s; name results folders or trace files", path,
                   strerror(errno));
    return S_ISDIR(info.st_mode);
}

/* Returns whether the name is new. An operand that is given twice is compared with itself. */
static bool add_side(struct catalog *catalog, struct strings *sides, const char *name)
{
    bool is_new = !strings_has(sides, name);
    strings_add(sides, name);
    if (is_new)
        strings_add(&catalog->aliases, name);
    return is_new;
}

/* A trace that lies in a workload's folder has that workload's name, and perhaps a record. The
 * first one names the workload of all. */
static void add_file(struct catalog *catalog, const char *path, bool alone, uint32_t operand)
{
    const char *slash = strrchr(path, '/');
    const char *folder = words_take(xstrndup(path, slash ? (size_t)(slash - path) : 0));
    struct catalog_run run = {NAMELESS_WORKLOAD, .operand = operand, .trace_path = path};
    if (slash)
        catalog_identify(&run, path, basename(folder));
    if (!catalog->workloads.len)
        strings_add(&catalog->workloads, !alone                   ? run.workload
                                         : strcmp(path, "-") == 0 ? "stdin"
                                                                  : path);
    run.workload = catalog->workloads.items[0];
    run.alias = path;
    array_add(&catalog->runs, run);
}

/* ---- Folders ---- */

typedef ARRAY(struct catalog) catalog_array;

/* One alias of one folder. */
struct choice {
    const struct catalog *folder;
    const char *alias;
};
typedef ARRAY(struct choice) choice_list;

/* The baseline among the aliases that all the folders have; NULL if there is none. */
static const char *find_shared_alias(const catalog_array *folders)
{
    const struct catalog *first = NULL;
    array_each (folder, folders)
        first = first || !folder->aliases.len ? first : folder;
    if (!first)
        diag_fatal("no traces in any of the folders; expected "
                   "WORKLOAD/trace_WORKLOAD_ALIAS_LOOP.csv there");
    struct strings shared = {0}; /* borrows the catalog's strings */
    array_each (alias, &first->aliases) {
        bool in_all = true;
        array_each (folder, folders)
            in_all &= !folder->aliases.len || catalog_holds(folder, *alias);
        if (in_all)
            array_add(&shared, *alias);
    }
    const char *alias = catalog_find_baseline(first, &shared);
    array_finish(&shared);
    return alias;
}

static struct choice choose(const struct catalog *folder, const char *named, const char *flag,
                            const char *usual)
{
    if (!folder->aliases.len)
        return (struct choice){folder, usual ? usual : ""};
    if (!named && catalog_holds(folder, usual))
        return (struct choice){folder, usual};
    if (!named && folder->aliases.len > 1)
        diag_fatal("%s holds more than one alias; choose with --alias from: %s", folder->where,
                   strings_join(&folder->aliases, ", "));
    return (struct choice){folder, catalog_choose_alias(folder, named, flag)};
}

/* A folder that lacks the alias that --alias names has no runs, like a night that failed. */
static choice_list choose_aliases(const catalog_array *folders, const struct operands *operands)
{
    const struct strings *named_b = operands->aliases_b;
    const char *usual = operands->alias     ? operands->alias
                        : operands->alias_a ? operands->alias_a
                        : named_b->len      ? named_b->items[0]
                                            : find_shared_alias(folders);
    bool anywhere = false;
    array_each (folder, folders)
        anywhere |= catalog_holds(folder, operands->alias);
    if (operands->alias && !anywhere)
        catalog_choose_alias(folders->items, operands->alias, "--alias");

    choice_list choices = {0};
    array_each (folder, folders) {
        bool is_a = folder == folders->items;
        if (!is_a && named_b->len) {
            array_each (alias, named_b)
                array_add(&choices, choose(folder, *alias, "--alias-b", usual));
        } else if (operands->alias && !(is_a && operands->alias_a)) {
            array_add(&choices, (struct choice){folder, operands->alias});
        } else {
            array_add(&choices,
                      choose(folder, is_a ? operands->alias_a : NULL, "--alias-a", usual));
        }
    }
    return choices;
}

/* Those of that alias, as the runs of the latest side. */
static void add_runs(struct catalog *catalog, const struct catalog_runs *runs, const char *alias,
                     size_t operand)
{
    array_each (run, runs) {
        if (strcmp(run->alias, alias) != 0)
            continue;
        strings_add_once(&catalog->workloads, run->workload);
        struct catalog_runs *list = run->cause ? &catalog->failures : &catalog->runs;
        struct catalog_run *own = array_push(list, *run);
        own->alias = words_copy(*array_last(&catalog->aliases));
        own->operand = (uint32_t)operand;
    }
}

static void add_choice(struct catalog *catalog, const struct choice *choice, bool with_alias,
                       struct strings *sides)
{
    const struct catalog *folder = choice->folder;
    int length = (int)strlen(folder->where);
    while (length > 1 && folder->where[length - 1] == '/')
        length--;
    const char *side = words("%.*s%s%s", length, folder->where, with_alias ? ":" : "",
                             with_alias ? choice->alias : "");
    if (!add_side(catalog, sides, side))
        return;
    add_runs(catalog, &folder->runs, choice->alias, sides->len);
    add_runs(catalog, &folder->failures, choice->alias, sides->len);
    array_each (gap, &folder->gaps) {
        if (!gap->alias || strcmp(gap->alias, choice->alias) == 0)
            array_add(&catalog->gaps,
                      (struct results_gap){
                          xstrdup_or_null(gap->workload), xstrdup(side), gap->done, gap->planned,
                          xasprintf("in %.*s, %s", length, folder->where, gap->text)});
    }
}

static void add_folders(struct catalog *catalog, const struct operands *operands, bool named,
                        struct strings *sides, struct strings *warnings)
{
    catalog_array folders = {0};
    array_each (path, operands->paths)
        catalog_list(array_push(&folders, (struct catalog){0}), &(struct strings){path, 1, 1});
    choice_list choices = choose_aliases(&folders, operands);

    const struct choice *inferred = NULL;
    bool alike = true, has_several = false;
    array_each (choice, &choices) {
        alike &= strcmp(choice->alias, choices.items[0].alias) == 0;
        has_several |= choice->folder->aliases.len + choice->folder->earlier.len > 1;
        if (!named && !inferred && choice->folder->aliases.len > 1)
            inferred = choice;
    }
    array_each (choice, &choices)
        add_choice(catalog, choice, has_several && !alike, sides);
    if (inferred)
        strings_addf(warnings, "Only the alias %s is read; --alias chooses another of %s.",
                     inferred->alias, words_list(&inferred->folder->aliases, ", "));
    array_each (folder, &folders)
        catalog_finish(folder);
    array_finish(&choices);
    array_finish(&folders);
}

void catalog_init_operands(struct catalog *catalog, const struct operands *operands,
                           struct strings *sides, struct strings *warnings)
{
    enum { MOST_NAMED = 3 };
    const struct strings *paths = operands->paths;
    bool folders = is_folder(paths->items[0]);
    array_each (path, paths) {
        if (is_folder(*path) != folders)
            diag_fatal(
                "%s is a folder and %s is not; name results folders alone, or trace files alone",
                folders ? paths->items[0] : *path, folders ? *path : paths->items[0]);
    }
    bool named = operands->alias || operands->alias_a || operands->aliases_b->len;
    if (named && !folders)
        diag_fatal("a trace file holds no aliases; leave out --alias, --alias-a and --alias-b");

    *catalog = (struct catalog){0};
    catalog->where = paths->len > MOST_NAMED
                         ? words("%s to %s", paths->items[0], *array_last(paths))
                         : words_list(paths, ", ");
    if (folders)
        add_folders(catalog, operands, named, sides, warnings);
    array_each (path, paths) {
        if (!folders && add_side(catalog, sides, *path))
            add_file(catalog, *array_last(&catalog->aliases), paths->len == 1,
                     (uint32_t)sides->len);
    }
    catalog_sort(catalog);
}
