/* Runs may differ in length, or begin at different points of the same sequence of frames. Means
 * over different stretches of a workload differ whatever the driver does, so only the stretch that
 * the runs share is compared. */
#ifndef UTC_OVERLAP_H
#define UTC_OVERLAP_H

#include "compare/match/frames.h"

/* Gives each frame its offset and its identity. Without may_shift, every offset is 0. */
void overlap_line_up(struct frames *frames, bool may_shift);
/* Marks the frames outside the shared stretch as left out, and counts them. Returns false if the
 * runs are best compared whole: then the longer ones cover the same ground in more frames, as when
 * a program moves by the clock. With by_number, that is not considered. */
bool overlap_keep_shared(struct frames *frames, bool by_number, struct match_tally tallies[SIDES]);

#endif
