/* A track is one event followed through the frames of all runs. Assigning tracks sets
 * frame.tracks, and match.c then collects the samples. */
#ifndef UTC_TRACKS_H
#define UTC_TRACKS_H

#include "common/map.h"
#include "compare/match/frames.h"

/* The span that gives an event its index and params on one side. */
struct exemplar {
    const struct frame *frame; /* NULL until a timed span is found */
    uint32_t position;
};

struct track {
    struct exemplar exemplars[SIDES];
    uint64_t group; /* events are listed by this, then by position */
    uint64_t key;
    unsigned varying_parts, naming_parts;
    bool guessed;
};

struct tracks {
    ARRAY(struct track) list;
    ARRAY(uint32_t *) assignments; /* owns what frames point to */
    bool aligned;                  /* some event of B does not have the index of its A */
};

/* The group for the events of a scene that begins with this frame. */
uint64_t tracks_group_of(const struct frame *frame);
uint32_t tracks_add(struct tracks *tracks, uint64_t group);
/* Every span starts without a track. */
uint32_t *tracks_new_assignment(struct tracks *tracks, uint32_t len);
/* Makes a span the track's exemplar on its frame's side, if it is timed and the first such. */
void tracks_offer(struct tracks *tracks, uint32_t track, const struct frame *frame,
                  uint32_t position);
void tracks_finish(struct tracks *tracks);

/* passes.c: a track for each pass, pooled over all frames. */
void tracks_assign_passes(struct tracks *tracks, struct frames *frames, enum frame_model model);
/* by_index.c: the same for --match index. */
void tracks_assign_by_index(struct tracks *tracks, struct frames *frames);
/* by_index.c: the frames have the tracks of passes, and get one for each execution in each frame.
 */
void tracks_split_by_frame(struct tracks *events, const struct tracks *passes,
                           struct frames *frames, bool by_index);

#endif
