/* Whether the runs of A and B were made alike, as far as their records and traces show. */
#ifndef UTC_FAIRNESS_H
#define UTC_FAIRNESS_H

#include "compare/pipeline/lineup.h"
#include "compare/pipeline/remarks.h"

/* Both sides have runs. */
void fairness_check(const struct lineup *lineup, struct remarks *remarks);

#endif
