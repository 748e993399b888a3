/* Which runs of A and B are compared, and which go together. */
#ifndef UTC_LINEUP_H
#define UTC_LINEUP_H

#include "compare/match/event.h"
#include "compare/pipeline/run.h"

struct lineup {
    /* Those with samples. When paired, both are as long, and NULL stands for a missing partner. */
    ARRAY(const struct loaded_run *) runs[SIDES];
    uint32_t counts[SIDES]; /* not counting those */
    bool paired;
    uint32_t pairs;
};

/* by_loop pairs runs by their numbers, whatever the records say. */
void lineup_init(struct lineup *lineup, const struct alias_runs *a, const struct alias_runs *b,
                 bool by_loop);
/* NULL if that side has none. */
const struct loaded_run *lineup_first(const struct lineup *lineup, enum side side);
void lineup_finish(struct lineup *lineup);

#endif
