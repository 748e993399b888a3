/* Finds the fastest right contender of a large grid in far fewer runs than the grid would take. */
#ifndef UTC_GATHER_TUNE_H
#define UTC_GATHER_TUNE_H

#include "gather/experiment/launch.h"

/*
 * Narrows the contenders to the baseline and those that may be best, and adds the flag that has the
 * final gather confirm the leader. None of the runs made here counts there. A short list stays as
 * it is. Frames are those whose outputs are checked, or NULL for the usual ones.
 */
void tune_choose_finalists(const struct request *request, const char *frames,
                           contender_list *contenders, struct strings *flags);

#endif
