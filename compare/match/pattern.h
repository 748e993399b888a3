/* Frames with the very same events form a pattern, and are matched once for all. */
#ifndef UTC_PATTERN_H
#define UTC_PATTERN_H

#include "compare/match/align.h"
#include "compare/match/frames.h"

struct pattern {
    struct frame *first[SIDES]; /* NULL where that side has none */
    struct frame *any;          /* A's if there is one */
    ARRAY(struct frame *) members;
    bool recurs;            /* at least twice a run */
    bool steady;            /* and mostly in stretches of frames */
    struct sequence events; /* filled by pattern_events */
};

struct patterns {
    /* The best guides first: sound before damaged, both sides' before A's before B's, then by
     * how many frames have them. */
    ARRAY(struct pattern) list;
};

/* In a replay, frames also need the same number to share a pattern. */
void patterns_init(struct patterns *patterns, struct frames *frames, enum frame_model model);
void patterns_finish(struct patterns *patterns);

const struct sequence *pattern_events(struct pattern *pattern);
/* Adds their typical times. */
void pattern_measure(struct pattern *pattern);
/* Frees what pattern_events made. */
void pattern_release_events(struct pattern *pattern);

#endif
