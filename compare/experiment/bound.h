/* What each render pass is bound by, from the variant runs of utc-gather --why. */
#ifndef UTC_BOUND_H
#define UTC_BOUND_H

#include "common/record.h"
#include "compare/match/match.h"

/* The last is the sum of those that the runs could not tell apart. */
enum cost { COST_GEOMETRY, COST_FILL, COST_SHADING, COST_TEXTURES, COST_UNTOLD, COSTS };

/* Of a pass's time, with a 95 % interval. What is not known is NAN. */
struct cost_share {
    double percent, low, high;
};

struct bound {
    const char *by;     /* the name of the cost that is shown to be the largest, or NULL */
    const char *reason; /* why none is; NULL if one is, or if this is no render pass */
    struct cost_share shares[COSTS];
};

/* Beside the passes of a table. It is empty if --why was not run. */
struct bounds {
    struct bound *items;
    size_t len, capacity;
};

/* The table has one side. The path and the record are those of one of its runs. */
void bounds_init(struct bounds *bounds, const struct matching *matching, const char *trace_path,
                 const struct record *record);
/* Takes a pass's place in the table, or MAP_NONE. NULL if --why has nothing to say of it. */
const struct bound *bounds_find(const struct bounds *bounds, uint32_t place);

/* "geometry" and so on. */
const char *cost_name(enum cost cost);

#endif
