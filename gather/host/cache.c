#include "gather/host/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "common/results.h"
#include "common/text.h"
#include "gather/base/path.h"
#include "gather/host/library.h"

enum { DEFAULT_LIMIT_MIB = 4096, CHUNK_BYTES = 1 << 30 };

char *cache_top(void)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *given = caches && *caches ? xasprintf("%s/utc", caches)
                  : home && *home   ? xasprintf("%s/.cache/utc", home)
                                    : NULL;
    char *top = given ? path_absolute(given) : NULL;
    free(given);
    return top;
}

/* Code is run from there, so a folder that belongs to someone else is refused. */
static bool make_private(const char *folder)
{
    struct stat info;
    if ((mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) || stat(folder, &info) != 0)
        return false;
    errno = EACCES;
    return info.st_uid == geteuid() &&
           (!(info.st_mode & (S_IRWXG | S_IRWXO)) || chmod(folder, S_IRWXU) == 0);
}

char *cache_path(const char *name)
{
    char *top = cache_top(), *folder = top ? path_join(top, "builds") : NULL;
    errno = ENOENT;
    char *real =
        top && outfile_make_folders(top) && make_private(folder) ? realpath(folder, NULL) : NULL;
    char *path = real ? path_join(real, name) : NULL;
    free(real);
    free(folder);
    free(top);
    return path;
}

uint64_t cache_limit(void)
{
    const char *text = getenv(CACHE_LIMIT_VARIABLE);
    uint64_t mebibytes = DEFAULT_LIMIT_MIB;
    if (text && *text && (!text_to_u64(text, &mebibytes) || mebibytes > UINT32_MAX))
        diag_fatal(CACHE_LIMIT_VARIABLE " takes a number of MiB, such as 4096, not '%s'", text);
    return mebibytes << 20;
}

/* The time of last access orders the entries, and many file systems do not keep it up by
 * themselves. */
static void mark_used(const char *path)
{
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}},
              0);
}

char *cache_find(const char *contents)
{
    char *path = strchr(contents, '/') ? NULL : cache_path(contents);
    if (path)
        mark_used(path);
    char *found = path ? library_contents(path) : NULL;
    if (!found || strcmp(found, contents) != 0) {
        free(path);
        path = NULL;
    }
    free(found);
    return path;
}

/* Takes the path, which may be NULL. */
static bool open_entry(struct outfile *file, char *path, mode_t mode)
{
    bool opened = path && outfile_open(file, path);
    if (opened)
        fchmod(fileno(file->stream), mode);
    free(path);
    return opened;
}

bool cache_store(const char *path, const char *contents)
{
    char *known = cache_find(contents);
    bool stored = known != NULL;
    free(known);
    int from = stored ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    struct outfile copy;
    if (from >= 0 && open_entry(&copy, cache_path(contents), S_IRUSR | S_IXUSR)) {
        ssize_t length;
        while ((length = sendfile(fileno(copy.stream), from, NULL, CHUNK_BYTES)) > 0)
            continue;
        if (length < 0)
            outfile_abandon(&copy);
        stored = length == 0 && outfile_publish(&copy);
    }
    if (from >= 0)
        close(from);
    return stored;
}

bool cache_store_list(const char *name, const struct strings *list)
{
    struct outfile file;
    if (!open_entry(&file, cache_path(name), S_IRUSR | S_IWUSR))
        return false;
    array_each (item, list)
        fwrite(*item, 1, strlen(*item) + 1, file.stream);
    return outfile_publish(&file);
}

bool cache_load_list(const char *name, struct strings *list)
{
    char *path = cache_path(name), *item = NULL;
    FILE *file = path ? fopen(path, "re") : NULL;
    for (size_t capacity = 0; file && getdelim(&item, &capacity, '\0', file) > 0;)
        strings_add(list, item);
    if (file) {
        mark_used(path);
        fclose(file);
    }
    free(item);
    free(path);
    return file != NULL;
}

struct entry {
    char *path;
    struct stat info;
};

static int compare_newest_first(const void *a, const void *b)
{
    const struct timespec *x = &((const struct entry *)a)->info.st_atim,
                          *y = &((const struct entry *)b)->info.st_atim;
    return x->tv_sec != y->tv_sec ? ORDER(y->tv_sec, x->tv_sec) : ORDER(y->tv_nsec, x->tv_nsec);
}

void cache_trim(void)
{
    char *folder = cache_path(".");
    struct strings names = {0};
    ARRAY(struct entry) entries = {0};
    if (folder)
        results_list(folder, false, &names);
    array_each (name, &names) {
        struct entry *entry =
            array_push(&entries, (struct entry){.path = path_join(folder, *name)});
        lstat(entry->path, &entry->info);
    }
    array_sort(&entries, compare_newest_first);
    uint64_t bytes = 0, limit = cache_limit();
    array_each (entry, &entries) {
        bytes += (uint64_t)entry->info.st_size;
        if (bytes > limit)
            unlink(entry->path);
        free(entry->path);
    }
    array_finish(&entries);
    strings_finish(&names);
    free(folder);
}
