#include "common/outfile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"

static bool release(struct outfile *file, bool succeeded)
{
    int cause = errno;
    if (!succeeded && file->temporary)
        unlink(file->temporary);
    free(file->temporary);
    free(file->path);
    *file = (struct outfile){0};
    errno = cause;
    return succeeded;
}

bool outfile_open(struct outfile *file, const char *path)
{
    *file = (struct outfile){.stream = stdout};
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return true;

    /* A symbolic link keeps pointing at the file it named. */
    file->path = realpath(path, NULL);
    if (!file->path)
        file->path = xstrdup(path);

    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists && !S_ISREG(info.st_mode)) {
        file->stream = fopen(path, "we");
    } else {
        const char *slash = strrchr(file->path, '/');
        file->temporary = xasprintf("%.*s.utc-%ld.tmp", slash ? (int)(slash - file->path) + 1 : 0,
                                    file->path, (long)getpid());
        unlink(file->temporary);
        file->stream = fopen(file->temporary, "wxe");
        if (file->stream && exists)
            fchmod(fileno(file->stream), info.st_mode & 0777);
    }
    return file->stream || release(file, false);
}

bool outfile_publish(struct outfile *file)
{
    bool written = fflush(file->stream) == 0 && !ferror(file->stream);
    if (file->path)
        written = fclose(file->stream) == 0 && written;
    if (written && file->temporary)
        written = rename(file->temporary, file->path) == 0;
    return release(file, written);
}

void outfile_abandon(struct outfile *file)
{
    int cause = errno;
    fclose(file->stream);
    errno = cause;
    release(file, false);
}

FILE *outfile_open_or_exit(struct outfile *file, const char *path)
{
    if (!outfile_open(file, path))
        diag_fatal("cannot write %s: %s; name a file in a folder you can write to", path,
                   strerror(errno));
    return file->stream;
}

void outfile_publish_or_exit(struct outfile *file)
{
    char *name = xstrdup(file->path ? file->path : "standard output");
    if (!outfile_publish(file))
        diag_fatal("cannot write %s: %s; free some space or write elsewhere", name,
                   strerror(errno));
    free(name);
}

bool outfile_make_folders(const char *path)
{
    char *partial = xstrdup(path);
    for (char *slash = partial; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);

    struct stat info;
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno != EEXIST || stat(path, &info) != 0)
        return false;
    errno = ENOTDIR;
    return S_ISDIR(info.st_mode);
}
