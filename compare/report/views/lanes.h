/* Spreads the spans of one queue over lanes. In a lane, two slices are either apart or one lies
 * within the other, because viewers drop or misplace slices that merely overlap. */
#ifndef UTC_LANES_H
#define UTC_LANES_H

#include <stdint.h>

#include "common/array.h"

/* A GPU overlaps unrelated work, so lying within another in time does not make a slice its part. */
enum slice_role {
    SLICE_GROUP, /* a label or a command buffer: may hold anything, its own kind too */
    SLICE_WORK,  /* a pass, a dispatch or a frame: never part of other work */
    SLICE_STAGE, /* a draw, or a driver's own step */
};

enum slice_role slice_role_of(const char *kind);

struct slice {
    uint64_t start_ns, end_ns;
    uint32_t position; /* of its start row, among those of the trace */
    uint16_t kind;
    uint8_t role;
    /* Set once it has a lane. */
    uint8_t depth;
    bool
        touches; /* it ends where its holder ends or the next begins; if empty, its holder begins */
    uint32_t lane;
};

/* The order in which to place slices: by start, and whatever could hold another first. */
int slice_compare(const struct slice *a, const struct slice *b);

/* The slices that are open in a lane, outermost first. */
typedef ARRAY(struct slice *) slice_stack;

/* A zeroed one has no lanes. */
struct lanes {
    slice_stack *items;
    size_t len, capacity;
};

/* Gives the slice a lane, which may be a new one. It must stay where it is while lanes lives. */
void lanes_place(struct lanes *lanes, struct slice *slice);
void lanes_finish(struct lanes *lanes);

#endif
