/* The samples of whole frames: their GPU time, and the time from one to the next. */
#ifndef UTC_WHOLE_FRAMES_H
#define UTC_WHOLE_FRAMES_H

#include "compare/match/frames.h"

/* Fills matching.frames, and counts the frames in its tallies. */
void whole_frames_collect(struct matching *matching, const struct frames *frames);
/* Where nothing ends a frame, a run that repeats all of its passes more often is no slower for it.
 * This scales its GPU time to the repetitions of A's runs. The passes have their samples. */
void whole_frames_even_repetitions(struct matching *matching);

#endif
