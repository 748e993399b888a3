/* Several candidates, in order. */
#ifndef UTC_BEST_H
#define UTC_BEST_H

#include "compare/analysis/result.h"

/* From 1, by GPU time, fastest first. One that misses a workload comes after the others. */
size_t gate_rank(const struct result *result, const struct comparison *comparison);
/* For result.best, once the verdicts are known. */
const char *best_alias(const struct result *result);

#endif
