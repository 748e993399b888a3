#include "layer/write/tracefile.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "layer/base/config.h"
#include "layer/base/system.h"

/* Once the application waits for us, a pipe that makes no progress gets two seconds. */
enum { POLL_MS = 20, HURRIED_POLLS = 100 };

static struct tracefile {
    pthread_mutex_t lock; /* taken by workers only, so a slow file never holds up the application */
    bool opened, failed;
    int fd;
    char path[PATH_MAX];
} file = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* How long a pipe has made no progress while the application waits for us. */
struct patience {
    const atomic_bool *hurry;
    unsigned polls;
};

static bool wait_for_reader(struct patience *patience, int fd)
{
    if (*patience->hurry && ++patience->polls > HURRIED_POLLS) {
        errno = ETIMEDOUT;
        return false;
    }
    poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, POLL_MS);
    return true;
}

static bool fits(int length, size_t size)
{
    return length >= 0 && (size_t)length < size;
}

bool tracefile_expand(char *path, size_t size, const char *pattern, long pid)
{
    for (*path = '\0'; *pattern; pattern++) {
        bool is_pid = pattern[0] == '%' && pattern[1] == 'p';
        pattern += is_pid || (pattern[0] == '%' && pattern[1] == '%');
        int length =
            is_pid ? snprintf(path, size, "%ld", pid) : snprintf(path, size, "%c", *pattern);
        if (!fits(length, size))
            return false;
        path += length;
        size -= (size_t)length;
    }
    return true;
}

bool tracefile_sibling(char *path, size_t size, long pid)
{
    size_t stem = strlen(path);
    if (stem >= 4 && !strcmp(path + stem - 4, ".csv"))
        stem -= 4;
    return fits(snprintf(path + stem, size - stem, ".%ld.csv", pid), size - stem);
}

static bool choose_path(void)
{
    const char *pattern = layer_config.path;
    int used = *pattern == '/' ? 0 : snprintf(file.path, PATH_MAX, "%s/", layer_config.folder);
    errno = ENAMETOOLONG;
    if (!fits(used, PATH_MAX))
        return false;

    char *name = file.path + used;
    size_t room = PATH_MAX - (size_t)used;
    if (*pattern)
        return tracefile_expand(name, room, pattern, getpid());
    /* Under Wine the program's name is a Windows path. */
    const char *program = program_invocation_short_name, *slash = strrchr(program, '\\');
    return fits(snprintf(name, room, "utc_%.100s_%d.csv", slash ? slash + 1 : program, getpid()),
                room);
}

/* Fails with EWOULDBLOCK if the file is another process's, which is then left untouched. */
static bool claim(struct patience *patience)
{
    const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;
    struct stat status;
    while ((file.fd = open(file.path, flags, 0666)) < 0) {
        bool unread_pipe = errno == ENXIO && !stat(file.path, &status) && S_ISFIFO(status.st_mode);
        if (!unread_pipe || !wait_for_reader(patience, -1))
            return false;
    }
    file.fd = system_avoid_standard_streams(file.fd);

    /* Devices such as /dev/null are not locked. Where locks do not work, we go on without one. */
    bool claimed = !fstat(file.fd, &status);
    if (claimed && !S_ISCHR(status.st_mode))
        claimed = !flock(file.fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK;
    bool is_cut = claimed && S_ISREG(status.st_mode) && status.st_mode & UTC_TRACE_CUT_MODE;
    if (claimed && layer_config.no_replace && (status.st_size || is_cut)) {
        claimed = false;
        errno = EWOULDBLOCK;
    }
    if (claimed && S_ISREG(status.st_mode))
        claimed = !ftruncate(file.fd, 0);
    if (claimed && is_cut)
        fchmod(file.fd, status.st_mode & ALLPERMS & ~(mode_t)UTC_TRACE_CUT_MODE);
    if (!claimed) {
        int error = errno;
        close(file.fd);
        errno = error;
    }
    return file.opened = claimed;
}

static bool open_file(struct patience *patience)
{
    if (!choose_path())
        return false;
    if (claim(patience)) {
        if (!*layer_config.path)
            system_notice("writing %s", file.path);
        return true;
    }
    do {
        if (errno != EWOULDBLOCK || !tracefile_sibling(file.path, PATH_MAX, getpid()))
            return false;
    } while (!claim(patience));
    system_notice("another process has that trace, so this one writes %s", file.path);
    return true;
}

/* The file stays writable, so that a later process can replace it. */
static void mark_as_cut(void)
{
    struct stat status;
    if (!fstat(file.fd, &status) && S_ISREG(status.st_mode))
        fchmod(file.fd, (status.st_mode & ALLPERMS) | UTC_TRACE_CUT_MODE);
}

/* A full disk takes part of a write, and that part may end inside a row. */
static void drop_torn_row(const char *text, size_t written)
{
    const char *newline = memrchr(text, '\n', written);
    size_t torn = newline ? (size_t)(text + written - newline - 1) : written;
    off_t size = lseek(file.fd, 0, SEEK_END);
    if (torn && size >= (off_t)torn && ftruncate(file.fd, size - (off_t)torn))
        system_notice("the last row of %s is incomplete", file.path);
}

static bool append(const char *text, size_t length, struct patience *patience)
{
    for (size_t written = 0; written < length;) {
        ssize_t count = write(file.fd, text + written, length - written);
        if (count > 0) {
            written += (size_t)count;
            patience->polls = 0;
        } else if (!count || (errno != EAGAIN && errno != EINTR) ||
                   !wait_for_reader(patience, file.fd)) {
            int error = errno;
            mark_as_cut();
            drop_torn_row(text, written);
            errno = error;
            return false;
        }
    }
    return true;
}

void tracefile_write(const char *text, size_t length, const atomic_bool *hurry)
{
    static const char header[] = UTC_TRACE_HEADER "\n";
    struct patience patience = {hurry, 0};
    pthread_mutex_lock(&file.lock);
    if (!file.failed) {
        bool ready =
            file.opened || (open_file(&patience) && append(header, sizeof header - 1, &patience));
        file.failed = !ready || !append(text, length, &patience);
        if (file.failed)
            system_notice("cannot write %s: %m; no more is traced. Set " UTC_ENV_TRACEFILE
                          " to a path that can be written",
                          file.path);
    }
    pthread_mutex_unlock(&file.lock);
}

void tracefile_disown(void)
{
    if (file.opened)
        close(file.fd);
    file = (struct tracefile){.lock = PTHREAD_MUTEX_INITIALIZER};
}
