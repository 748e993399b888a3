#include "gather/results/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"
#include "gather/base/hash.h"
#include "gather/base/path.h"

/* Every gather holds a shared lock on this byte. One that can lock it alone at its end is the last,
 * and deletes the file. */
enum { PRESENCE = 0 };

static struct flock byte_at(off_t offset, short type)
{
    return (struct flock){.l_type = type, .l_start = offset, .l_len = 1};
}

static bool set_byte(const struct lock *lock, int command, off_t offset, short type)
{
    struct flock range = byte_at(offset, type);
    return fcntl(lock->file, command, &range) == 0;
}

void lock_init(struct lock *lock, const char *results)
{
    lock->path = path_join(results, ".utc-lock");
    for (;;) {
        lock->file = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock->file < 0)
            diag_fatal("cannot write %s: %m; use --results with a folder you can write to",
                       lock->path);
        if (!set_byte(lock, F_SETLKW, PRESENCE, F_RDLCK)) {
            diag_warn("cannot lock %s: %m; see that no other gather writes the same aliases",
                      lock->path);
            return;
        }
        struct stat held, named;
        if (fstat(lock->file, &held) != 0 ||
            (stat(lock->path, &named) == 0 && held.st_ino == named.st_ino))
            return;
        close(lock->file);
    }
}

void lock_claim(struct lock *lock, const char *workload, const char *alias)
{
    off_t offset = PRESENCE + 1 + (off_t)(hash_text(hash_text(0, workload), alias) >> 2);
    if (set_byte(lock, F_SETLK, offset, F_WRLCK) || (errno != EAGAIN && errno != EACCES))
        return;
    struct flock holder = byte_at(offset, F_WRLCK);
    fcntl(lock->file, F_GETLK, &holder);
    diag_fatal("another utc-gather (process %ld) is already writing workload %s, alias %s, and "
               "holds its lock; wait for it, or use another --alias or --results",
               (long)holder.l_pid, workload, alias);
}

void lock_finish(struct lock *lock)
{
    set_byte(lock, F_SETLK, PRESENCE, F_UNLCK);
    struct stat held;
    if (set_byte(lock, F_SETLK, PRESENCE, F_WRLCK) && fstat(lock->file, &held) == 0 &&
        held.st_nlink > 0)
        unlink(lock->path);
    close(lock->file);
    free(lock->path);
}
