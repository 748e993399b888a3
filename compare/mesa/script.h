/* What Mesa's u_trace_compare.py finds: its choice of frames, its numbering and its verdicts. This
 * goes from the traces to a result by itself, without utc's table of passes. */
#ifndef UTC_SCRIPT_H
#define UTC_SCRIPT_H

#include "compare/analysis/analysis.h"

struct script_sources {
    bool inspected; /* the runs have inspections beside them, which the script does not know */
    bool piped;     /* some trace cannot be read again */
};

/* Like analyse. Each event is also a pass, and there is no GPU time, frame time or picture. */
char *script_analyse(struct result *result, struct script_sources *sources,
                     const struct analysis_options *options);

#endif
