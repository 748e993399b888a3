/* Whether the runs of A and B were made alike, as far as their records and traces show. */
#ifndef UTC_FAIRNESS_H
#define UTC_FAIRNESS_H

#include "compare/analysis/notes.h"
#include "compare/analysis/run_pairs.h"

/* Both sides have runs. */
void fairness_check(const struct run_pairs *pairs, struct notes *notes);

#endif
