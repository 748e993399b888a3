#include "gather/results/store.h"

#include <string.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/inspection.h"
#include "common/outfile.h"
#include "gather/base/path.h"

void store_list(struct store_files *files, const char *folder, const char *workload,
                const char *alias)
{
    /* Traces first: whatever stops a move halfway, no trace is left without its record. */
    static const enum results_file kinds[] = {RESULTS_TRACE, RESULTS_RECORD, RESULTS_LOG};
    struct strings names = {0};
    results_list(folder, false, &names);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        array_each (name, &names) {
            struct store_file file = {.kind = kinds[i]};
            if (!results_parse_name(*name, workload, file.kind, &file.alias, &file.loop))
                continue;
            if (alias && strcmp(file.alias, alias) != 0) {
                free(file.alias);
                continue;
            }
            file.path = path_join(folder, *name);
            array_add(files, file);
        }
    }
    strings_finish(&names);
}

void store_files_finish(struct store_files *files)
{
    array_each (file, files) {
        free(file->path);
        free(file->alias);
    }
    array_finish(files);
}

void store_list_earlier(struct strings *paths, const char *folder)
{
    char *earlier = path_join(folder, RESULTS_EARLIER);
    struct strings names = {0};
    results_list(earlier, true, &names);
    array_each (name, &names)
        array_add(paths, path_join(earlier, *name));
    strings_finish(&names);
    free(earlier);
}

char *store_pending_path(const char *folder, const char *alias)
{
    return xasprintf("%s/%s" RESULTS_PENDING, folder, alias);
}

char *store_side_folder(const char *folder, const char *side, const char *alias)
{
    return xasprintf("%s/%s/%s", folder, side, alias);
}

char *store_make_earlier(const char *folder, const char *alias)
{
    for (unsigned number = 1;; number++) {
        char *earlier = xasprintf("%s/" RESULTS_EARLIER "/%s.%u", folder, alias, number);
        if (access(earlier, F_OK) != 0) {
            if (!outfile_make_folders(earlier))
                diag_fatal("cannot make %s: %m; free some space or use other --results", earlier);
            return earlier;
        }
        free(earlier);
    }
}

static void move_into_earlier(char **earlier, const char *folder, const char *alias,
                              const char *path, const char *name)
{
    if (!*earlier)
        *earlier = store_make_earlier(folder, alias);
    char *target = path_join(*earlier, name), *parent = path_parent(target);
    if (!outfile_make_folders(parent) || rename(path, target) != 0)
        diag_fatal("cannot move %s to %s: %m; use other --results", path, target);
    free(parent);
    free(target);
}

/* Adds the files that the alias has in the subfolders, where only variants have such names. */
static void list_variant_files(struct store_files *files, const char *folder, const char *workload,
                               const char *alias)
{
    struct strings names = {0};
    results_list(folder, true, &names);
    array_each (name, &names) {
        char *variant = path_join(folder, *name);
        if (strcmp(*name, INSPECTION_FOLDER) != 0)
            store_list(files, variant, workload, alias);
        free(variant);
    }
    strings_finish(&names);
}

char *store_move_aside(const char *folder, const char *workload, const char *alias,
                       const bool *keep, size_t count)
{
    char *earlier = NULL;
    bool kept_any = false;
    struct store_files files = {0};
    list_variant_files(&files, folder, workload, alias);
    store_list(&files, folder, workload, alias);
    array_each (file, &files) {
        if (file->loop < count && keep[file->loop])
            kept_any = true;
        else
            move_into_earlier(&earlier, folder, alias, file->path, path_below(file->path, folder));
    }
    store_files_finish(&files);

    /* The records of runs that stay name files in STORE_OTHER, so that must stay with them. */
    static const char *const sides[] = {STORE_FAILED, STORE_OTHER};
    for (size_t i = 0; i < (kept_any ? 1 : COUNT_OF(sides)); i++) {
        char *side = store_side_folder(folder, sides[i], alias);
        if (access(side, F_OK) == 0)
            move_into_earlier(&earlier, folder, alias, side, sides[i]);
        free(side);
    }
    return earlier;
}

static void move_files_up(struct store_files *files, const char *earlier, const char *folder)
{
    /* From the last, so that no trace comes before its record. */
    for (size_t i = files->len; i-- > 0;) {
        const char *path = files->items[i].path;
        char *target = path_join(folder, path_below(path, earlier)), *parent = path_parent(target),
             *left = path_parent(path);
        if (!outfile_make_folders(parent) || rename(path, target) != 0)
            diag_fatal("cannot move %s to %s: %m; use other --results", path, target);
        rmdir(left);
        free(left);
        free(parent);
        free(target);
    }
}

void store_bring_back(const char *folder, const char *workload, const char *alias,
                      const char *earlier)
{
    free(store_move_aside(folder, workload, alias, NULL, 0));
    char *pending = store_pending_path(folder, alias);
    unlink(pending);
    free(pending);
    struct store_files files = {0};
    list_variant_files(&files, earlier, workload, alias);
    store_list(&files, earlier, workload, alias);
    move_files_up(&files, earlier, folder);
    store_files_finish(&files);
    rmdir(earlier);
}
