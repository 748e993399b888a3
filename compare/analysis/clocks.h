/* What the GPU's clock and throttling take away from a comparison. */
#ifndef UTC_CLOCKS_H
#define UTC_CLOCKS_H

#include "compare/analysis/result.h"

void clocks_add_caveats(struct workload *workload, const struct run_pairs *pairs);

#endif
