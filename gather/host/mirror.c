#include "gather/host/mirror.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/outfile.h"
#include "common/results.h"
#include "common/text.h"
#include "gather/base/path.h"
#include "gather/host/cache.h"
#include "gather/host/environment.h"

#define PREFIX "mirror-"
#define AUDITOR "/.utc-auditor.so"

static const unsigned char auditor[] = {
#include <auditor.inc>
};

/* A tree is named after its gather's process, which may have been killed. */
static void remove_abandoned(const char *folder)
{
    struct strings names = {0};
    results_list(folder, true, &names);
    array_each (name, &names) {
        char *root = path_join(folder, *name);
        if (text_starts_with(*name, PREFIX) &&
            kill((pid_t)strtol(*name + strlen(PREFIX), NULL, 10), 0) != 0 && errno == ESRCH)
            path_remove_tree(root);
        free(root);
    }
    strings_finish(&names);
}

static bool write_auditor(const char *root)
{
    char *path = xasprintf("%s" AUDITOR, root);
    struct outfile file;
    bool opened = outfile_open(&file, path);
    if (opened)
        fwrite(auditor, 1, sizeof(auditor), file.stream);
    free(path);
    return opened && outfile_publish(&file);
}

/* The tree has no symbolic link yet, so a path without ".." cannot lead out of it. */
static bool place_copy(const char *root, const struct replaced *file)
{
    char *path = xasprintf("%s%s", root, file->path), *folder = path_parent(path);
    errno = EINVAL;
    bool placed = *file->path == '/' && !strstr(file->path, "/../") &&
                  outfile_make_folders(folder) && (link(file->copy, path) == 0 || errno == EEXIST);
    free(folder);
    free(path);
    return placed;
}

/* A name that the tree has already is a copy, or a folder on the way to one. */
static void link_the_rest(const char *root, const char *folder)
{
    struct strings names = {0};
    results_list(folder, false, &names);
    results_list(folder, true, &names);
    array_each (name, &names) {
        char *original = path_join(folder, *name), *path = xasprintf("%s%s", root, original);
        (void)!symlink(original, path);
        free(path);
        free(original);
    }
    strings_finish(&names);
}

bool mirror_build(struct mirror *mirror)
{
    char *name = xasprintf(PREFIX "%ld-XXXXXX", (long)getpid()), *root = cache_path(name);
    free(name);
    if (!root || !mkdtemp(root)) {
        free(root);
        return false;
    }
    mirror->root = root;
    char *cache = path_parent(root);
    remove_abandoned(cache);
    free(cache);

    bool built = write_auditor(root);
    struct strings folders = {0};
    array_each (file, &mirror->files) {
        built = built && place_copy(root, file);
        for (const char *slash = file->path; (slash = strchr(slash, '/')); slash++) {
            char *folder = xstrndup(file->path, (size_t)(slash - file->path) + 1);
            strings_add_once(&folders, folder);
            free(folder);
        }
    }
    for (size_t i = 0; built && i < folders.len; i++)
        link_the_rest(root, folders.items[i]);
    strings_finish(&folders);
    return built;
}

void mirror_finish(struct mirror *mirror)
{
    if (mirror->root)
        path_remove_tree(mirror->root);
    free(mirror->root);
    array_each (file, &mirror->files) {
        free(file->path);
        free(file->copy);
    }
    array_finish(&mirror->files);
    mirror->root = NULL;
}

/* By the file's own path if that is replaced, and otherwise by the link that leads to it. */
static const struct replaced *find_replaced(const struct mirror *mirror, const char *path)
{
    char *real = mirror->files.len ? realpath(path, NULL) : NULL;
    const struct replaced *found = NULL;
    array_each (file, &mirror->files) {
        if ((real && strcmp(file->path, real) == 0) || (!found && strcmp(file->path, path) == 0))
            found = file;
    }
    free(real);
    return found;
}

const char *mirror_resolve(const struct mirror *mirror, const char *path)
{
    const struct replaced *file = find_replaced(mirror, path);
    return file ? file->copy : path;
}

char *mirror_place(const struct mirror *mirror, const char *path)
{
    const struct replaced *file = mirror->root ? find_replaced(mirror, path) : NULL;
    return file ? xasprintf("%s%s", mirror->root, file->path) : NULL;
}

const char *mirror_original(const struct mirror *mirror, const char *path)
{
    const char *below = mirror->root ? path_below(path, mirror->root) : NULL;
    return below ? below - 1 : path;
}

void mirror_enable(const struct mirror *mirror, struct strings *environment, bool use_copies)
{
    const char *others = environment_get(environment, "LD_AUDIT");
    char *list =
        xasprintf("%s" AUDITOR "%s%s", mirror->root, others ? ":" : "", others ? others : "");
    environment_set(environment, "LD_AUDIT", list);
    environment_set(environment, MIRROR_VARIABLE, use_copies ? mirror->root : "");
    free(list);
}
