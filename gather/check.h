#ifndef UTC_GATHER_CHECK_H
#define UTC_GATHER_CHECK_H

#include "gather/plan.h"

/* Looks for what would fail hours from now, while someone is still there to be told: drivers,
 * programs and file names. Exits where going on is pointless, and otherwise warns. */
void check_plan(const struct plan *plan);

#endif
