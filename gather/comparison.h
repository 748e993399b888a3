/* The comparison that follows a gather. */
#ifndef UTC_GATHER_COMPARISON_H
#define UTC_GATHER_COMPARISON_H

#include "gather/plan/plan.h"

/* Adds the aliases to compare, the baseline first, out of those that now have traces. One alone is
 * waiting for its other side; none means that a side has failed. */
void comparison_list_sides(struct strings *sides, const struct plan *plan);
/* Adds utc-compare's flags for those sides, after --results. */
void comparison_add_flags(struct strings *words, const struct strings *sides);

/* The utc-compare beside this program, or else on the PATH. Exits if there is none. */
NEVER_NULL char *comparison_find_program(void);
/* Returns whether it printed a report. */
bool comparison_run(const char *program, const struct plan *plan, const struct strings *sides);

#endif
