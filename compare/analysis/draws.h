/* The timed draws within a pass. */
#ifndef UTC_DRAWS_H
#define UTC_DRAWS_H

#include "compare/analysis/analysis.h"

/* Gives each pass its timed draws. If the result leaves them out, they are compared apart, in
 * result.draws, so that they change no verdict on a pass. only is a workload's name, or NULL. */
void draws_analyse(struct result *result, const struct analysis_options *options, const char *only);

#endif
