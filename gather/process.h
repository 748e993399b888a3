/* One workload's process and all that it starts, as gather sees them through their keeper. */
#ifndef UTC_GATHER_PROCESS_H
#define UTC_GATHER_PROCESS_H

#include <sys/types.h>

#include "gather/keeper.h"

struct process {
    pid_t keeper;
    int channel;
    int folder_error, program_error; /* errno, if it could not be started */
    bool exited;                     /* the command itself has; status is its wait status */
    int status;
    bool gone;                                  /* nothing that it started is left */
    ARRAY(struct keeper_report) failed_orphans; /* they outlived their parents; free the items */
};

/* Always follow with process_end. */
void process_start(struct process *process, const struct launch *launch);
/* Returns early when the state changes or a signal arrives. */
void process_wait(struct process *process, int milliseconds);
/* Ends whatever is left, and waits for that. */
void process_end(struct process *process);

bool process_succeeded(const struct process *process);
/* The wait status of a process that outlived its parent and failed, or else 0. */
int process_orphan_status(const struct process *process, pid_t orphan);
/* The signal that ended the command, or 0. */
int process_signal(const struct process *process);
/* Such as "SIGSEGV". The caller frees it. */
NEVER_NULL char *process_signal_name(int number);

#endif
