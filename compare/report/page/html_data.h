/* What the HTML report's script reads, as JSON. Its layout is private to page/. */
#ifndef UTC_HTML_DATA_H
#define UTC_HTML_DATA_H

#include "compare/analysis/result.h"

void html_data_write(FILE *out, const struct result *result, const struct gate *gate);

#endif
