/* The layer's few needs of the operating system. */
#ifndef UTC_LAYER_SYSTEM_H
#define UTC_LAYER_SYSTEM_H

#include <signal.h>
#include <stdint.h>
#include <time.h>

#define MILLISECONDS(count) (UINT64_C(1000000) * (count))

/* Nanoseconds on the monotonic clock. */
uint64_t system_now(void);
/* That far from now, in the form that timed locks and joins take. */
struct timespec system_deadline(uint64_t nanoseconds);
void system_sleep(uint64_t nanoseconds);
/*
 * Returns the same file under a number above 2, or -1. If the application has closed stdout, what
 * it prints must not land in a file of ours.
 */
int system_avoid_standard_streams(int fd);
/*
 * A write can raise SIGPIPE or SIGXFSZ. These bracket one on an application's thread, and discard
 * the signals that it raised.
 */
struct held_signals {
    sigset_t mask, pending; /* as they were before */
};
void system_hold_signals(struct held_signals *held);
void system_release_signals(const struct held_signals *held);
/* One line on stderr, in one write and past the application's stdio buffers. */
__attribute__((format(printf, 1, 2))) void system_notice(const char *format, ...);

#endif
