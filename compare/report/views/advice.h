/* The commands that a report offers its reader. */
#ifndef UTC_ADVICE_H
#define UTC_ADVICE_H

#include "compare/analysis/result.h"
#include "compare/report/table/report_options.h"

/* "Next: utc-compare explain bloom". comparison is NULL for several. The caller frees it. */
NEVER_NULL char *advice_next(const struct comparison *comparison,
                             const struct report_options *options);
/* Adds the lines of a shell script that measures it again, for a reader who lacks the results. */
void advice_list_repeat(struct strings *lines, const struct result *result,
                        const struct report_options *options);

#endif
