/* Warnings of flags and variables that an alias is about to run without. */
#ifndef UTC_GATHER_CARRY_OVER_H
#define UTC_GATHER_CARRY_OVER_H

#include "gather/plan/plan.h"

/* Call it before anything is moved. At a terminal it may wait a few seconds. */
void carry_over_warn(const struct plan *plan);

#endif
