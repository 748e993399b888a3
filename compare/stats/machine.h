/* Two signs that a difference is the machine's doing. */
#ifndef UTC_MACHINE_H
#define UTC_MACHINE_H

#include "compare/stats/verdict.h"

struct wild_run {
    bool found;
    uint32_t run;
    double percent; /* how much slower it was than its side's usual run */
    /* Without it B looks better, and the runs are too few to show that it does not recur. */
    bool may_recur;
};

/* Finds on each side the one run whose mean is far from those of all its others, as when something
 * else had the machine. Two such runs are how that side behaves, and neither is wild. Nor is a run
 * whose partner was as slow. */
void wild_runs_find(struct wild_run wild[SIDES], const struct samples *a, const struct samples *b,
                    const struct design *design);

/* Between separate gathers, the change of the median pass if most passes moved the same way by more
 * than the margin, in percent. Otherwise 0. */
double passes_moved_together(const struct findings *passes);

#endif
