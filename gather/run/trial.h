/* Before a kept baseline is timed, one run of it must show that it is the build that it was: the
 * same files, shaders and outputs. Nothing in the results changes until then. */
#ifndef UTC_GATHER_TRIAL_H
#define UTC_GATHER_TRIAL_H

#include "gather/run/run.h"

/* Makes that run for the job's kept series. Returns NULL, or why the series cannot stand for the
 * baseline, for the caller to free. */
char *trial_run(struct run_context *context, struct job *job);

#endif
