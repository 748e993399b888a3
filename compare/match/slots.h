/* The second step: look-alikes become each side's passes. Where a frame always has three spans of
 * one look, or a multiple of three, the first, second and third are different passes: the look has
 * three slots. Where their number varies, they are told apart as far as they can be, and pooled. */
#ifndef UTC_SLOTS_H
#define UTC_SLOTS_H

#include "compare/match/looks.h"

/* One pass of one side. */
struct slot {
    enum side side;
    uint32_t lane;
    struct shape shape; /* without the parts that vary, but with its usual shaders */
    unsigned varying_parts;
};

struct slots {
    struct slot *items;
    size_t len, capacity;
};

/* Renumbers the patterns' groups from looks to slots. A span that could be any of several gets
 * none. */
void slots_init(struct slots *slots, const struct looks *looks, struct patterns *patterns,
                const struct frames *frames, enum frame_model model);

#endif
