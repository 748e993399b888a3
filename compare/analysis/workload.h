/* One workload under A and one B, from loaded runs to measured findings. */
#ifndef UTC_WORKLOAD_H
#define UTC_WORKLOAD_H

#include "compare/analysis/analysis.h"

/* The workload has its name. Its findings still need filtering, and deciding. b has no alias in a
 * table of one side. */
void workload_measure(struct workload *workload, const struct alias_runs *a,
                      const struct alias_runs *b, const struct analysis_options *options);

/* ---- Its steps, each in the file of its name. The workload has its design, and gains notes ----
 */

/* Makes the table, and says what is not in it. A table of one side also places each span. */
void tabulate(struct matching *matching, struct workload *workload, const struct run_pairs *pairs,
              const struct analysis_options *options);
/* Says where the timestamps around passes made GPU time much longer, and which passes overlap. */
void overlap_describe(struct workload *workload, const struct matching *matching,
                      const struct run_pairs *pairs);
/* Takes the samples of whole frames out of the table, and reads the CPU's from the records. */
void metrics_collect(struct workload *workload, struct matching *matching,
                     const struct run_pairs *pairs);
/* Says whether the runs of A and B were made alike. The workload has its passes. */
void fairness_judge(struct workload *workload, const struct run_pairs *pairs);

#endif
