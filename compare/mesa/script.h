/* What Mesa's u_trace_compare.py finds: its choice of frames, its numbering and its verdicts. This
 * goes from the traces to the text by itself, and shares neither the table nor the statistics. */
#ifndef UTC_SCRIPT_H
#define UTC_SCRIPT_H

#include "compare/analysis/analysis.h"

/* The events that A and one B both have. */
struct mesa_comparison {
    const char *aliases[SIDES];
    const char *filter;     /* NULL if none */
    struct findings events; /* by workload and number; only event, means, ks and verdict count */
};

struct script {
    ARRAY(struct mesa_comparison) comparisons;
    struct strings warnings;
    bool inspected; /* the runs have inspections beside them, which the script does not know */

    struct strings aliases, workloads, names;
    ARRAY(struct finding *) owned;
};

/* Exits where there is nothing to compare. */
void script_init(struct script *script, const struct analysis_options *options);
void script_finish(struct script *script);

#endif
