/* The commands that a report offers its reader. */
#ifndef UTC_ADVICE_H
#define UTC_ADVICE_H

#include "compare/analysis/result.h"
#include "compare/report/formats/output.h"

/* "Next: utc-compare explain bloom". comparison is NULL for several. */
const char *advice_next(const struct comparison *comparison, const struct report_options *options);
/* A shell script that measures it again, for a reader who lacks the results. */
void advice_write_repeat(struct output *output, const struct result *result);

#endif
