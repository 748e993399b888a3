#ifndef UTC_GATHER_EXECUTE_H
#define UTC_GATHER_EXECUTE_H

#include "gather/run/run.h"

enum outcome {
    OUTCOME_SUCCEEDED,
    OUTCOME_OUT_OF_TIME, /* nothing failed, and --resume could go on */
    OUTCOME_SOME_FAILED,
    OUTCOME_STOPPED,
};

/* Does the plan's steps until they are done, the disk is full or a signal arrives, and then says
 * how they went. */
enum outcome execute_plan(struct run_context *context);

#endif
