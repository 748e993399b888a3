/* What Mesa's u_trace_compare.py finds: its choice of frames, its numbering and its verdicts. This
 * goes from the traces to findings by itself, without utc's table of passes. */
#ifndef UTC_SCRIPT_H
#define UTC_SCRIPT_H

#include "compare/analysis/analysis.h"

/* Like workload_measure. Each event is also a pass, and there is no GPU time, frame time or
 * picture. */
void script_measure(struct workload *workload, const struct alias_runs *a,
                    const struct alias_runs *b, const struct analysis_options *options);

#endif
