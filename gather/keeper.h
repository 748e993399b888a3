/* The keeper is a forked child that starts one workload and adopts whatever that leaves behind. So
 * it can end them all, also those that changed their process group, and also if gather is killed.
 *
 * It talks to gather over a socket. It sends reports; a byte from gather asks it to end the
 * processes gently; the socket's end asks it to kill them. It exits once none is left. */
#ifndef UTC_GATHER_KEEPER_H
#define UTC_GATHER_KEEPER_H

#include "common/array.h"

struct launch {
    const struct strings *command, *environment;
    const char *folder;
    int output; /* becomes stdout and stderr */
};

struct keeper_report {
    enum { KEEPER_NO_FOLDER, KEEPER_NO_PROGRAM, KEEPER_EXITED, KEEPER_ORPHAN_FAILED } event;
    int value; /* errno, or the wait status */
    pid_t orphan;
};

_Noreturn void keeper_main(const struct launch *launch, int channel);

#endif
