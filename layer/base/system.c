#include "layer/base/system.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "common/vocabulary.h"
#include "layer/base/vector.h"

#define SECOND MILLISECONDS(1000)

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

static struct timespec to_timespec(uint64_t nanoseconds)
{
    return (struct timespec){(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
}

uint64_t system_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

struct timespec system_deadline(uint64_t nanoseconds)
{
    return to_timespec(read_clock(CLOCK_REALTIME) + nanoseconds);
}

void system_sleep(uint64_t nanoseconds)
{
    struct timespec delay = to_timespec(nanoseconds);
    nanosleep(&delay, NULL);
}

int system_avoid_standard_streams(int fd)
{
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;
    int higher = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(fd);
    return higher;
}

static const int write_signals[] = {SIGPIPE, SIGXFSZ};

void system_hold_signals(struct held_signals *held)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(write_signals); i++)
        sigaddset(&set, write_signals[i]);
    pthread_sigmask(SIG_BLOCK, &set, &held->mask);
    sigpending(&held->pending);
}

void system_release_signals(const struct held_signals *held)
{
    for (size_t i = 0; i < COUNT_OF(write_signals); i++) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, write_signals[i]);
        if (!sigismember(&held->pending, write_signals[i]))
            sigtimedwait(&one, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &held->mask, NULL);
}

void system_notice(const char *format, ...)
{
    char message[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    for (char *c = message; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
    }
    dprintf(STDERR_FILENO, UTC_LAYER_NAME ": %s\n", message);
}
