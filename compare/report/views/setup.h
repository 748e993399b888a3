/* What the aliases ran on and ran with, from their records. The phrases hold application text as
 * it came. */
#ifndef UTC_SETUP_H
#define UTC_SETUP_H

#include "compare/analysis/result.h"

/* Adds a phrase for each thing that B has otherwise, such as "TU_DEBUG=sysmem (was unset)". */
void setup_compare(struct strings *phrases, const struct record *a, const struct record *b);
/* The same over all workloads. */
struct strings setup_list_differences(const struct comparison *comparison);
const char *describe_setup_change(const struct comparison *comparison); /* as a sentence, or NULL */
/* What the sides have in common. only is one of the result's comparisons, or NULL for them all. */
const char *describe_shared_setup(const struct result *result, const struct comparison *only);
const char *describe_command(const struct strings *command); /* as a shell reads it; may be empty */

/* As it was given to the gather. */
const struct strings *setup_command(const struct record *setup);
/* Whether B's driver or program is another build in the place of A's. */
bool setup_was_rebuilt(const struct record *a, const struct record *b);

/* B's "NAME=VALUE" for the variable that --sweep varied between the sides, or NULL. */
const char *swept_setting(const struct comparison *comparison);
/* Its name and version, or NULL. */
const char *setup_driver(const struct record *setup);

#endif
