/* Keeps two gathers from writing the same workload and alias. Each pair is one byte of one file,
 * so any number of them costs one descriptor, and the kernel frees them however a gather dies. */
#ifndef UTC_GATHER_LOCK_H
#define UTC_GATHER_LOCK_H

struct lock {
    char *path;
    int file;
};

/* These two exit on failure. */
void lock_init(struct lock *lock, const char *results);
void lock_claim(struct lock *lock, const char *workload, const char *alias);
void lock_finish(struct lock *lock);

#endif
