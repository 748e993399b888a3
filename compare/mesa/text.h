/* The output of Mesa's u_trace_compare.py, byte for byte. */
#ifndef UTC_MESA_TEXT_H
#define UTC_MESA_TEXT_H

#include "compare/analysis/result.h"

void mesa_print(FILE *out, const struct result *result);
/* Tab-separated, with every field quoted. It has room for the first comparison alone. */
void mesa_save_result(const char *path, const struct result *result);
/* One entry of its details command. */
void mesa_write_span(FILE *out, const char *workload, const char *start_event, uint32_t index,
                     uint64_t duration_ns, const struct params *params);

#endif
