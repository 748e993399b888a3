#ifndef UTC_FREQUENCY_H
#define UTC_FREQUENCY_H

#include "compare/stats/finding.h"

/* Notes whether a frame of B runs a pass more or less often than a frame of A. If so, and its
 * executions differ much in cost, then the two sides' means are over different mixes of them, and
 * their pairing is a guess. */
void frequency_check(struct finding *pass, enum evidence evidence);

#endif
