/* The first step from spans to passes: spans that look alike. A look is a device, a kind, a queue,
 * names, a form and shaders; how much work a span does is no part of it.
 *
 * A pass can change its shaders while a program runs: a translation layer swaps in a better
 * pipeline, or another material comes into view. Looks that take each other's place from one frame
 * to the next, and never occur in one frame, are therefore one look. */
#ifndef UTC_LOOKS_H
#define UTC_LOOKS_H

#include "compare/match/pattern.h"

struct look {
    struct shape shape; /* with the shaders that a run usually ends on */
    bool changes_shaders;
};

struct looks {
    struct look *items;
    size_t len, capacity;
};

/* Sets the patterns' groups to looks. */
void looks_init(struct looks *looks, struct patterns *patterns, const struct frames *frames);

#endif
