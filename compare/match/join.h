/* Finds the pass of each span of an untimed run. The passes come from the timed runs alone: a span
 * joins the one that timed spans like it went to, and none if those went to several. */
#ifndef UTC_JOIN_H
#define UTC_JOIN_H

#include "compare/match/frames.h"

struct join {
    struct frames frames; /* of the untimed runs */
    struct joined_run *const *runs;
};

/* What the timed spans became: frame.tracks gives a track, and places gives that a place in list.
 */
struct join_target {
    const struct frames *timed;
    const uint32_t *places;
    const struct events *list;
    bool of_events; /* each frame has tracks of its own, which give each span's event */
    bool by_index;
};

/* Fills matching.joined, with no span joined yet. The timed frames are marked as omitted, and have
 * not been dropped. */
void join_init(struct join *join, struct matching *matching, const struct match_input *input,
               const struct frames *timed);
/* Fills matching.timed. The frames are those that are kept. */
void join_place_timed(struct matching *matching, const struct join_target *target);
void join_assign(const struct join *join, const struct join_target *target);
void join_finish(struct join *join);

#endif
