/* The output of Mesa's u_trace_compare.py, byte for byte. */
#ifndef UTC_MESA_TEXT_H
#define UTC_MESA_TEXT_H

#include "compare/mesa/script.h"

void mesa_print(FILE *out, const struct mesa_comparison *comparison);
/* Tab-separated, with every field quoted. It has room for the first comparison alone. */
void mesa_save_table(const char *path, const struct mesa_comparison *comparisons, size_t count);
/* The same of utc's own events. */
void mesa_save_result(const char *path, const struct result *result);
void mesa_write_text(FILE *out, const struct result *result, const struct comparison *comparison);
void mesa_write_csv(FILE *out, const struct result *result, const struct comparison *comparison);
/* One entry of its details command. */
void mesa_write_span(FILE *out, const char *workload, const char *start_event, uint32_t index,
                     uint64_t duration_ns, const struct params *params);

/* Adds the four lines from TOTAL: to FILTER:, with application text as it came. */
void mesa_closing_lines(struct strings *lines, const struct result *result,
                        const struct comparison *comparison);

#endif
