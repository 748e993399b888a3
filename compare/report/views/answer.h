/* The one sentence that a report leads with. It holds application text as it came. */
#ifndef UTC_ANSWER_H
#define UTC_ANSWER_H

#include "compare/analysis/result.h"

const char *describe_answer(const struct result *result, const struct comparison *comparison);
/* The same for several candidates. */
const char *describe_ranking(const struct result *result);
/* The line under a candidate: what it ran with, and what its GPU time would hide. May be NULL. */
const char *describe_candidate(const struct comparison *comparison);

/* "frame", or "run" where nothing ends a frame in any workload. */
const char *comparison_unit(const struct comparison *comparison);

#endif
