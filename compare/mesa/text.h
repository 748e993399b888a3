/* The output of Mesa's u_trace_compare.py, byte for byte. */
#ifndef UTC_MESA_TEXT_H
#define UTC_MESA_TEXT_H

#include "compare/mesa/script.h"

void mesa_print(FILE *out, const struct mesa_comparison *comparison);
/* Tab-separated, with every field quoted. It has room for the first comparison alone. */
void mesa_save_table(const char *path, const struct mesa_comparison *comparisons, size_t count);
/* The same of utc's own events. */
void mesa_save_result(const char *path, const struct result *result);
/* One entry of its details command. */
void mesa_write_span(FILE *out, const char *workload, const char *start_event, uint32_t index,
                     uint64_t duration_ns, const struct params *params);

#endif
