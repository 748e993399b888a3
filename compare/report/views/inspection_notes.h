/* What the inspections of a whole comparison found, as sentences for its report. */
#ifndef UTC_INSPECTION_NOTES_H
#define UTC_INSPECTION_NOTES_H

#include "compare/analysis/shaders.h"

/* Add sentences: those that a reviewer must see, and the small print. */
void list_inspection_facts(struct strings *facts, const struct comparison *comparison,
                           const struct shader_summary *shaders);
void list_inspection_notes(struct strings *notes, const struct result *result,
                           const struct comparison *comparison,
                           const struct shader_summary *shaders);
/* "3 of 12 shaders compiled differently", or why that is not known. The caller frees it. */
NEVER_NULL char *describe_shader_counts(const struct shader_summary *shaders);
/* The caveat for counts that come from two different drivers, or NULL. The caller frees it. */
char *describe_counting(const struct workload *workload);

#endif
