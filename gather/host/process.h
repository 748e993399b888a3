/* One command and all the processes that it starts.
 *
 * They run under a keeper: a forked child that adopts whatever the command leaves behind. So it can
 * end them all, also those that changed their process group, and also if gather is killed. */
#ifndef UTC_GATHER_PROCESS_H
#define UTC_GATHER_PROCESS_H

#include <stdint.h>
#include <sys/types.h>

#include "common/array.h"

#define GRACE_VARIABLE "UTC_GRACE"

struct launch {
    const struct strings *command, *environment;
    const char *folder;
    int output; /* becomes stdout and stderr */
};

/* A process that outlived its parent, and then ended by itself. */
struct orphan {
    pid_t pid;
    int status;
    double ended; /* by clock_seconds */
};

/* What a set of processes used. */
struct usage {
    uint64_t cpu_ns;
    uint64_t peak_bytes; /* resident, of the largest; 0 if the usage is not known */
};

struct process {
    pid_t keeper;
    int channel;                     /* readable when process_update has news */
    int folder_error, program_error; /* errno, if it could not be started */
    bool exited;                     /* the command itself has; status is its wait status */
    int status;
    double ended;
    bool gone;          /* nothing that it started is left */
    struct usage usage; /* of them all, once they are gone */
    ARRAY(struct orphan) orphans;
};

/* Seconds from SIGTERM to SIGKILL. Exits if the variable that sets them is not a number. */
double process_grace(void);

/* Always follow with process_finish. */
void process_start(struct process *process, const struct launch *launch);
/* Takes in the keeper's news, and waits that long for some if there is none. */
void process_update(struct process *process, int milliseconds);
/* Asks for all the processes to be ended, and returns at once. Call it only once. */
void process_end(struct process *process);
/* Kills whatever is left, and waits for that. Accepts a zeroed process. */
void process_finish(struct process *process);

/* The CPU time that all the processes have used so far. It reads all of /proc, so ask seldom. */
uint64_t process_cpu_ns(const struct process *process);

bool process_succeeded(const struct process *process);
/* NULL unless that process is among the orphans. */
const struct orphan *process_orphan(const struct process *process, pid_t pid);
/* The signals that a faulty program raises in itself, and then 0. */
extern const int process_crash_signals[];
/* Such as "SIGSEGV". The caller frees it. */
NEVER_NULL char *process_signal_name(int number);

#endif
