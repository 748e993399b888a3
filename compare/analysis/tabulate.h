/* From the loaded runs of one workload to its table, with what there is to say of its frames. */
#ifndef UTC_TABULATE_H
#define UTC_TABULATE_H

#include "compare/analysis/analysis.h"

/* The workload has its name and design, and gains caveats. b has no alias in a table of one side,
 * which also places each span. */
void tabulate(struct matching *matching, struct workload *workload, const struct run_pairs *pairs,
              const struct alias_runs *a, const struct alias_runs *b,
              const struct analysis_options *options, struct notes *notes);

#endif
