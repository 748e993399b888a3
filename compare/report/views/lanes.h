/* Spreads the spans of a timeline over lanes. In a lane, two slices are either apart or one lies
 * within the other, because viewers drop or misplace slices that merely overlap. */
#ifndef UTC_LANES_H
#define UTC_LANES_H

#include <stdint.h>

#include "common/array.h"

enum track { TRACK_FRAMES, TRACK_GPU, TRACK_CPU };

/* A GPU overlaps unrelated work, so lying within another in time does not make a slice its part. */
enum slice_role {
    SLICE_GROUP, /* a label or a command buffer: may hold anything, its own kind too */
    SLICE_WORK,  /* a pass, a dispatch or a frame: never part of other work */
    SLICE_STAGE, /* a draw, or a driver's own step */
};

/* A span, or the extent of a frame. Those of one device, track and place share a set of lanes. */
struct slice {
    uint64_t start_ns, end_ns;
    const char *place; /* the queue, which may be empty, or the kind of a span of the CPU */
    uint32_t context;
    uint32_t position; /* among the run's spans, or its frames */
    uint16_t kind;
    uint8_t track, role;
    /* The rest is set by lanes_assign. */
    uint32_t lane;       /* among all lanes */
    uint32_t first_lane; /* of its place */
    uint8_t depth;
    bool
        touches; /* it ends with its holder or as the next begins; if empty, as its holder begins */
};
typedef ARRAY(struct slice) slice_list;

/* Sorts them by place and time. Lanes are numbered in the order in which they are first used. */
void lanes_assign(slice_list *slices);

#endif
