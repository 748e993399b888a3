/* A catalog in which each results folder or trace file on the command line is one alias. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "common/diag.h"
#include "common/text.h"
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

/* A trace that lies in a workload's folder has that workload's name, and perhaps a record. */
static struct catalog_run run_of_file(const char *path, uint32_t operand)
{
    struct catalog_run run = {
        .alias = xstrdup(path), .operand = operand, .trace_path = xstrdup(path)};
    const char *slash = strrchr(path, '/');
    char *folder = xstrndup(path, slash ? (size_t)(slash - path) : 0), *alias = NULL;
    const char *workload = basename(folder);
    if (slash && results_parse_name(slash + 1, workload, RESULTS_TRACE, &alias, &run.loop))
        run.record_path = catalog_find_record(folder, workload, alias, run.loop);
    run.workload = xstrdup(alias ? workload : NAMELESS_WORKLOAD);
    free(alias);
    free(folder);
    return run;
}

static void add_files(struct catalog *catalog, const struct operands *operands,
                      struct strings *sides)
{
    if (operands->alias || operands->alias_a || operands->aliases_b->len)
        diag_fatal("a trace file holds no aliases; leave out --alias, --alias-a and --alias-b");
    array_each (path, operands->paths) {
        if (!add_side(catalog, sides, *path))
            continue;
        struct catalog_run run = run_of_file(*path, (uint32_t)sides->len);
        const char *lone_name = strcmp(*path, "-") == 0 ? "stdin" : *path;
        if (!catalog->workloads.len)
            strings_add(&catalog->workloads, operands->paths->len == 1 ? lone_name : run.workload);
        free(run.workload);
        run.workload = xstrdup(catalog->workloads.items[0]);
        array_add(&catalog->runs, run);
    }
}

/* ---- Folders ---- */

typedef ARRAY(struct catalog) catalog_array;

/* One alias of one folder. */
struct choice {
    const struct catalog *folder;
    const char *alias;
};
typedef ARRAY(struct choice) choice_list;

static bool holds(const struct catalog *folder, const char *alias)
{
    return alias && (strings_has(&folder->aliases, alias) || strings_has(&folder->earlier, alias));
}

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
            in_all &= !folder->aliases.len || holds(folder, *alias);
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
    if (!named && holds(folder, usual))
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
        anywhere |= holds(folder, operands->alias);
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

static void copy_runs(struct catalog *catalog, struct catalog_runs *to,
                      const struct catalog_runs *from, const char *alias,
                      const struct strings *sides)
{
    array_each (run, from) {
        if (strcmp(run->alias, alias) != 0)
            continue;
        strings_add_once(&catalog->workloads, run->workload);
        array_add(to, (struct catalog_run){xstrdup(run->workload), xstrdup(*array_last(sides)),
                                           .operand = (uint32_t)sides->len, run->loop,
                                           xstrdup_or_null(run->trace_path),
                                           xstrdup_or_null(run->record_path)});
    }
}

static void add_choice(struct catalog *catalog, const struct choice *choice, bool with_alias,
                       struct strings *sides)
{
    const struct catalog *folder = choice->folder;
    char *name = xstrdup(folder->where);
    for (char *end = name + strlen(name); end > name + 1 && end[-1] == '/';)
        *--end = '\0';
    char *side = with_alias ? xasprintf("%s:%s", name, choice->alias) : xstrdup(name);
    if (add_side(catalog, sides, side)) {
        copy_runs(catalog, &catalog->runs, &folder->runs, choice->alias, sides);
        copy_runs(catalog, &catalog->failures, &folder->failures, choice->alias, sides);
        array_each (gap, &folder->gaps) {
            if (!gap->alias || strcmp(gap->alias, choice->alias) == 0)
                array_add(&catalog->gaps,
                          (struct results_gap){xstrdup_or_null(gap->workload), xstrdup(side),
                                               gap->done, gap->planned,
                                               xasprintf("in %s, %s", name, gap->text)});
        }
    }
    free(side);
    free(name);
}

static void add_folders(struct catalog *catalog, const struct operands *operands,
                        struct strings *sides, struct strings *warnings)
{
    catalog_array folders = {0};
    array_each (path, operands->paths)
        catalog_list(array_push(&folders, (struct catalog){0}), &(struct strings){path, 1, 1});
    choice_list choices = choose_aliases(&folders, operands);

    const struct choice *of_several = NULL;
    bool alike = true;
    array_each (choice, &choices) {
        alike &= strcmp(choice->alias, choices.items[0].alias) == 0;
        if (choice->folder->aliases.len + choice->folder->earlier.len > 1)
            of_several = !of_several || of_several->folder->aliases.len < 2 ? choice : of_several;
    }
    array_each (choice, &choices)
        add_choice(catalog, choice, of_several && !alike, sides);
    if (of_several && of_several->folder->aliases.len > 1 && !operands->alias &&
        !operands->alias_a && !operands->aliases_b->len) {
        char *list = strings_join(&of_several->folder->aliases, ", ");
        strings_addf(warnings, "Only the alias %s is read; --alias chooses another of %s.",
                     of_several->alias, list);
        free(list);
    }
    array_finish(&choices);
    array_each (folder, &folders)
        catalog_finish(folder);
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
    *catalog =
        (struct catalog){.where = paths->len > MOST_NAMED
                                      ? xasprintf("%s to %s", paths->items[0], *array_last(paths))
                                      : strings_join(paths, ", ")};
    if (folders)
        add_folders(catalog, operands, sides, warnings);
    else
        add_files(catalog, operands, sides);
    catalog_sort(catalog);
}
