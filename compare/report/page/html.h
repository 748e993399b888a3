/* The HTML report. Its data are recordings of the report and of each pass's explanation, with the
 * samples and pictures that only a page can draw. */
#ifndef UTC_HTML_H
#define UTC_HTML_H

#include "compare/analysis/result.h"
#include "compare/report/formats/output.h"

void html_write_result(struct output *output, const struct result *result);

#endif
