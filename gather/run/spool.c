#include "gather/run/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/outfile.h"
#include "common/results.h"
#include "common/text.h"
#include "gather/base/path.h"
#include "gather/host/tracing.h"

#define SUFFIX ".part"

static void remove_files(const char *folder)
{
    struct strings names = {0};
    results_list(folder, false, &names);
    array_each (name, &names) {
        char *path = path_join(folder, *name);
        unlink(path);
        free(path);
    }
    strings_finish(&names);
}

void spool_empty(const struct spool *spool)
{
    remove_files(spool->folder);
    remove_files(spool->findings);
    rmdir(spool->findings);
}

bool spool_init(struct spool *spool, const char *workload_folder, const char *alias)
{
    *spool = (struct spool){.folder = xasprintf("%s/.running-%s", workload_folder, alias)};
    spool->findings = path_join(spool->folder, "findings");
    spool_empty(spool);
    return outfile_make_folders(spool->folder);
}

void spool_finish(struct spool *spool)
{
    spool_empty(spool);
    if (spool->descriptor > 0)
        close(spool->descriptor);
    char *path = path_join(spool->folder, TRACING_MANIFEST);
    for (size_t top = strlen(spool->folder); strlen(path) >= top; *strrchr(path, '/') = '\0')
        remove(path);
    free(path);
    free(spool->findings);
    free(spool->folder);
    array_each (trace, &spool->traces)
        scan_finish(trace);
    array_finish(&spool->traces);
}

char *spool_offer_manifest(struct spool *spool, const char *text)
{
    char *path = path_join(spool->folder, TRACING_MANIFEST), *folder = path_parent(path);
    struct outfile file;
    bool written = outfile_make_folders(folder) && outfile_open(&file, path);
    if (written) {
        fputs(text, file.stream);
        written = outfile_publish(&file);
    }
    free(folder);
    free(path);
    if (!written || !strchr(spool->folder, ':'))
        return written ? xstrdup(spool->folder) : NULL;
    spool->descriptor = open(spool->folder, O_PATH | O_CLOEXEC);
    return spool->descriptor < 0 ? NULL
                                 : xasprintf("/proc/%ld/fd/%d", (long)getpid(), spool->descriptor);
}

char *spool_pattern(const struct spool *spool)
{
    /* Only a percent sign that could be misread is doubled: Mesa knows no such escape, and the %2F
     * in a workload's name has to reach it as it is. */
    char *pattern;
    size_t length;
    FILE *out = xmemstream(&pattern, &length);
    for (const char *c = spool->folder; *c; c++) {
        if (c[0] == '%' && (c[1] == 'p' || c[1] == '%'))
            fputc('%', out);
        fputc(*c, out);
    }
    fputs("/%p" SUFFIX, out);
    fclose(out);
    return pattern;
}

static void spool_discover(struct spool *spool)
{
    struct strings names = {0};
    results_list(spool->folder, false, &names);
    array_each (name, &names) {
        bool known = **name == '.'; /* a hidden file is gather's own */
        array_each (trace, &spool->traces)
            known = known || strcmp(basename(trace->path), *name) == 0;
        if (!known)
            array_add(&spool->traces, (struct scan){.path = path_join(spool->folder, *name)});
    }
    strings_finish(&names);
}

struct scan *spool_busiest(const struct spool *spool)
{
    struct scan *best = NULL;
    array_each (trace, &spool->traces) {
        if (!best || trace->spans > best->spans ||
            (trace->spans == best->spans && trace->offset > best->offset))
            best = trace;
    }
    return best;
}

struct scan *spool_update(struct spool *spool)
{
    spool_discover(spool);
    array_each (trace, &spool->traces)
        scan_update(trace);
    return spool_busiest(spool);
}

pid_t spool_writer(const struct scan *trace)
{
    return (pid_t)strtol(basename(trace->path), NULL, 10);
}

/* The layer locks its file before the first row, and the lock shows even a writer in another pid
 * namespace. An empty file is not tried, since our lock could make the layer's fail. */
bool spool_writer_lives(const struct scan *trace)
{
    int file = trace->offset ? open(trace->path, O_RDONLY | O_CLOEXEC) : -1;
    bool locked = file >= 0 && flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (file >= 0)
        close(file);
    return locked || (spool_writer(trace) > 0 && kill(spool_writer(trace), 0) == 0);
}

bool spool_lost_rows(const struct spool *spool)
{
    array_each (trace, &spool->traces) {
        if (trace->lost_rows)
            return true;
    }
    return false;
}

bool spool_is_full(const struct spool *spool)
{
    struct statvfs disk;
    if (statvfs(spool->folder, &disk) != 0 || disk.f_blocks == 0)
        return false;
    /* A writer that ran out of room may have given back the block of its torn last row. */
    return (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) < 2;
}

void spool_move_rest(struct spool *spool, const struct scan *except, const char *folder,
                     const char *stem, struct strings *names)
{
    array_each (trace, &spool->traces) {
        struct stat info;
        if (trace == except || stat(trace->path, &info) != 0 || info.st_size == 0 ||
            !outfile_make_folders(folder))
            continue;
        const char *writer = basename(trace->path);
        bool suffixed = text_ends_with(writer, SUFFIX) || text_ends_with(writer, ".csv");
        size_t length = suffixed ? (size_t)(strrchr(writer, '.') - writer) : strlen(writer);
        char *target = xasprintf("%s/%s.%.*s.csv", folder, stem, (int)length, writer);
        if (rename(trace->path, target) == 0)
            strings_add(names, basename(target));
        free(target);
    }
}
