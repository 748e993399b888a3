/* The frames, numbering and verdicts of Mesa's u_trace_compare.py, in place of ours. */
#ifndef UTC_RULES_H
#define UTC_RULES_H

#include "compare/analysis/analysis.h"

void mesa_rules_apply(struct analysis_options *options);

#endif
