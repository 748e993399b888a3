/* Last stage: a result, written in one of the formats. */
#ifndef UTC_REPORT_H
#define UTC_REPORT_H

#include "compare/analysis/result.h"
#include "compare/report/table/report_options.h"

/* Writes every output asked for. */
void report_result(const struct result *result, const struct report_options *options);

/* Whether the report goes to the terminal that stderr does, and has the warnings in it. */
bool report_shows_warnings(const struct report_options *options);

#endif
