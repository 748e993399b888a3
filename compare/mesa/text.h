/* The output of Mesa's u_trace_compare.py, byte for byte. */
#ifndef UTC_MESA_TEXT_H
#define UTC_MESA_TEXT_H

#include "compare/analysis/result.h"

void mesa_write_text(FILE *out, const struct result *result, const struct comparison *comparison);
/* Tab-separated, with every field quoted. */
void mesa_write_csv(FILE *out, const struct result *result, const struct comparison *comparison);
/* One entry of its details command. */
void mesa_write_span(FILE *out, const char *workload, const char *start_event, uint32_t index,
                     uint64_t duration_ns, const struct params *params);

/* Adds the four lines from TOTAL: to FILTER:, with application text as it came. */
void mesa_closing_lines(struct strings *lines, const struct result *result,
                        const struct comparison *comparison);

#endif
