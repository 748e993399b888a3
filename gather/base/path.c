#include "gather/base/path.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"

char *path_clean(const char *path)
{
    char *clean = xcalloc(strlen(path) + 2, 1), *out = clean;
    if (*path == '/')
        *out++ = '/';
    while (*(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/");
        if (length != 1 || *path != '.') {
            if (out > clean && out[-1] != '/')
                *out++ = '/';
            out = mempcpy(out, path, length);
        }
        path += length;
    }
    if (out == clean)
        *out = '.';
    return clean;
}

char *path_join(const char *folder, const char *path)
{
    char *joined = *path == '/' ? xstrdup(path) : xasprintf("%s/%s", folder, path);
    char *clean = path_clean(joined);
    free(joined);
    return clean;
}

char *path_absolute(const char *path)
{
    char *folder = getcwd(NULL, 0);
    if (!folder)
        diag_fatal("cannot tell the current folder: %m; change to one that exists");
    char *absolute = path_join(folder, path);
    free(folder);
    return absolute;
}

char *path_parent(const char *path)
{
    char *copy = xstrdup(path), *parent = xstrdup(dirname(copy));
    free(copy);
    return parent;
}

const char *path_below(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

char *path_find(const struct strings *folders, const char *name, int mode)
{
    array_each (folder, folders) {
        char *path = path_join(*folder, name);
        struct stat info;
        if (stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, mode) == 0)
            return path;
        free(path);
    }
    return NULL;
}

char *path_find_program(const char *program, const char *folder, const char *search)
{
    struct strings folders = {0};
    char *list = xstrdup(strchr(program, '/') ? "" : search ? search : "/bin:/usr/bin");
    for (char *rest = list, *entry; (entry = strsep(&rest, ":"));)
        array_add(&folders, path_join(folder, entry));
    char *found = path_find(&folders, program, X_OK);
    free(list);
    strings_finish(&folders);
    return found;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

bool path_remove_tree(const char *root)
{
    enum { MOST_OPEN = 16 };
    return !nftw(root, remove_entry, MOST_OPEN, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) ||
           errno == ENOENT;
}

char *path_of_self(void)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        diag_fatal("cannot find this program's own file: /proc/self/exe: %m; mount /proc");
    return self;
}

double path_changed_at(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? (double)info.st_ctim.tv_sec + (double)info.st_ctim.tv_nsec / 1e9
                                  : 0;
}
