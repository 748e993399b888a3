/* One workload under A and one B, from loaded runs to measured findings. */
#ifndef UTC_WORKLOAD_H
#define UTC_WORKLOAD_H

#include "compare/pipeline/remarks.h"
#include "compare/pipeline/run.h"
#include "compare/result.h"
#include "compare/settings.h"

/* The workload has its name. Its findings still need filtering and their verdicts. */
void workload_measure(struct workload *workload, const struct alias_runs *a,
                      const struct alias_runs *b, const struct settings *settings,
                      struct remarks *remarks);

#endif
