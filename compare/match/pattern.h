/* The frames of one side that hold the very same spans form a pattern, and are placed once for all.
 */
#ifndef UTC_PATTERN_H
#define UTC_PATTERN_H

#include "compare/match/frames.h"

struct pattern {
    struct frame *first;
    uint32_t frames;
    bool steady; /* its frames mostly come one after another */
    /* For each span, the group that it belongs to so far, or MAP_NONE. Each step of finding the
     * passes renumbers these, until they are tracks. */
    uint32_t *groups;
};

/* In order of appearance, the sound ones first. */
struct patterns {
    struct pattern *items;
    size_t len, capacity;
};

/* Sets each frame's pattern. */
void patterns_init(struct patterns *patterns, struct frames *frames);
void patterns_finish(struct patterns *patterns);

/* Whether its spans are all there, with all their params. */
static inline bool pattern_is_sound(const struct pattern *pattern)
{
    return !pattern->first->damaged && !pattern->first->holed;
}

#endif
