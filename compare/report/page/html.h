/* The HTML report: the files of this folder and the result's data, joined into one. */
#ifndef UTC_HTML_H
#define UTC_HTML_H

#include "compare/analysis/result.h"
#include "compare/report/formats/output.h"

/* The page arranges its own table, so it ignores this one. */
void html_write_result(struct output *output, const struct result *result,
                       const struct table *table);

#endif
