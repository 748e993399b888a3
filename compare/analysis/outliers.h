#ifndef UTC_OUTLIERS_H
#define UTC_OUTLIERS_H

#include "compare/match/match.h"

struct outlier {
    uint32_t run;
    double percent; /* how much slower it was than its side's usual run */
};

struct outliers {
    struct outlier *items;
    size_t len, capacity;
};

/* Finds the few runs of a side whose typical frame is far from that of all its others, as when
 * something else had the machine, and takes their samples out. A run with a hitch is not one of
 * them: its typical frame is ordinary. Nor is one that took turns with a run that was as slow. The
 * caller finishes the array. */
struct outliers outliers_set_aside(struct matching *matching, enum side side, bool in_turns);

#endif
