/* --export-dir: every table of a result in full, as CSV. */
#ifndef UTC_EXPORTS_H
#define UTC_EXPORTS_H

#include "compare/report/views/tables.h"

void exports_write(const struct result *result, const struct report_options *options);
/* A row for each, by rank. */
struct table exports_candidates(const struct result *result);

#endif
