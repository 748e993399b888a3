/* One workload under A and one B, from loaded runs to measured findings. */
#ifndef UTC_WORKLOAD_H
#define UTC_WORKLOAD_H

#include "compare/analysis/analysis.h"
#include "compare/analysis/loaded_run.h"
#include "compare/analysis/notes.h"
#include "compare/analysis/result.h"

/* The workload has its name. Its findings still need filtering, and deciding. */
void workload_measure(struct workload *workload, const struct alias_runs *a,
                      const struct alias_runs *b, const struct analysis_options *options,
                      struct notes *notes);

#endif
