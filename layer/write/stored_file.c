#include "layer/write/stored_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "layer/base/config.h"
#include "layer/base/system.h"

/* Shaders and disassembly may each take this part of the limit. Outputs have been counted already,
 * frame by frame. */
enum { LIMIT_DIVISOR = 4 };

static struct {
    _Alignas(8) _Atomic uint64_t bytes;
} written[STORED_KINDS];

static bool spend(enum stored_kind kind, size_t size)
{
    if (kind == STORED_PICTURE || kind == STORED_BUFFER ||
        atomic_fetch_add(&written[kind].bytes, size) + size <=
            layer_config.inspect_limit / LIMIT_DIVISOR)
        return true;
    written[kind].bytes -= size;
    return false;
}

/* Makes the folder if it is missing, but none above it. */
static int open_folder(void)
{
    const char *given = layer_config.inspect_folder;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", *given == '/' ? "" : layer_config.folder, given);
    mkdir(path, 0777);
    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static bool write_all(int file, const char *bytes, size_t size)
{
    struct held_signals held;
    system_hold_signals(&held);
    for (ssize_t count; size && ((count = write(file, bytes, size)) > 0 || errno == EINTR);) {
        bytes += count > 0 ? count : 0;
        size -= count > 0 ? (size_t)count : 0;
    }
    int error = errno;
    system_release_signals(&held);
    errno = error;
    return !size;
}

static bool write_whole(int folder, const char *name, const void *data, size_t size)
{
    char temporary[NAME_MAX];
    snprintf(temporary, sizeof temporary, "%s.%ld.part", name, (long)gettid());
    int file = system_avoid_standard_streams(
        openat(folder, temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (file < 0)
        return false;
    bool whole = write_all(file, data, size);
    if (!close(file) && whole && !renameat(folder, temporary, folder, name))
        return true;
    int error = errno;
    unlinkat(folder, temporary, 0);
    errno = error;
    return false;
}

enum { NAME_SIZE = sizeof "0123456789abcdef.spv" };

static void name_file(char name[NAME_SIZE], enum stored_kind kind, uint64_t hash)
{
    static const char *const suffixes[STORED_KINDS] = {UTC_STORED_SUFFIXES};
    snprintf(name, NAME_SIZE, "%016" PRIx64 "%s", hash, suffixes[kind]);
}

bool stored_file_exists(enum stored_kind kind, uint64_t hash)
{
    char name[NAME_SIZE];
    name_file(name, kind, hash);
    int folder = open_folder();
    if (folder < 0)
        return false;
    bool exists = !faccessat(folder, name, F_OK, 0);
    close(folder);
    return exists;
}

void *stored_file_read(const char *name, size_t *size)
{
    int folder = open_folder();
    if (folder < 0)
        return NULL;
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
    close(folder);
    if (file < 0)
        return NULL;
    struct stat info;
    *size = fstat(file, &info) ? 0 : (size_t)info.st_size;
    void *bytes = malloc(*size + 1);
    if (bytes && read(file, bytes, *size) != (ssize_t)*size) {
        free(bytes);
        bytes = NULL;
    }
    close(file);
    return bytes;
}

enum reason stored_file_write(enum stored_kind kind, uint64_t hash, const void *data, size_t size)
{
    static atomic_flag complained = ATOMIC_FLAG_INIT;
    char name[NAME_SIZE];
    name_file(name, kind, hash);

    int folder = open_folder();
    enum reason reason = folder < 0                              ? REASON_CANNOT_WRITE
                         : !faccessat(folder, name, F_OK, 0)     ? REASON_NONE
                         : !spend(kind, size)                    ? REASON_DISK_LIMIT
                         : write_whole(folder, name, data, size) ? REASON_NONE
                                                                 : REASON_CANNOT_WRITE;
    if (reason == REASON_CANNOT_WRITE && !atomic_flag_test_and_set(&complained))
        system_notice("cannot write %s/%s: %m. Inspect again, into a folder that has room",
                      layer_config.inspect_folder, name);
    if (folder >= 0)
        close(folder);
    return reason;
}
