/* Gathers whose work the layer alters: edited shaders, constants, grids, --why and --watch. */
#ifndef UTC_GATHER_EXPERIMENT_H
#define UTC_GATHER_EXPERIMENT_H

#include "gather/plan/plan.h"

bool experiment_is_asked(const struct settings *settings);
/* Returns the exit status. */
int experiment_run(const struct settings *settings);

/* For a plain gather, some of whose aliases may have alterations. Both exit where its result would
 * be a false "same". Before the runs: where the alterations are gone, or their sources were edited.
 * Afterwards: where a replacement was never used. */
void experiment_check_plan(const struct plan *plan);
void experiment_check_runs(const struct plan *plan);

#endif
