#ifndef UTC_GATHER_PREFLIGHT_H
#define UTC_GATHER_PREFLIGHT_H

#include "gather/plan/plan.h"

/* Checks drivers, programs and file names before the first run, so that a long gather does not fail
 * once the user has left. Exits where going on is pointless, and otherwise warns. */
void preflight_check(const struct plan *plan);

#endif
