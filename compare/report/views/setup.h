/* What the aliases ran on and ran with, from their records. The phrases hold application text as
 * it came. */
#ifndef UTC_SETUP_H
#define UTC_SETUP_H

#include "compare/analysis/result.h"

/* Adds a phrase for each thing that B has otherwise, such as "TU_DEBUG=sysmem (was unset)". */
void setup_compare(struct strings *phrases, const struct provenance *a, const struct provenance *b);
/* The same over all workloads. */
void setup_list_differences(struct strings *phrases, const struct comparison *comparison);
/* Whether both sides have records, so that finding no difference means something. */
bool setup_is_recorded(const struct comparison *comparison);
/* Adds sentences on the runs, and on what the sides have in common. only is one of the result's
 * comparisons, or NULL for them all. */
void setup_list_shared(struct strings *sentences, const struct result *result,
                       const struct comparison *only);

/* B's "NAME=VALUE" for the variable that --sweep varied between the sides, or NULL. */
const char *swept_setting(const struct comparison *comparison);

#endif
