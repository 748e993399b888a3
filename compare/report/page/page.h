/* One offline HTML file: page.html's frame around a body, its data and its scripts. */
#ifndef UTC_PAGE_H
#define UTC_PAGE_H

#include "compare/analysis/result.h"
#include "compare/report/formats/json_value.h"

/* The data go between the two, as one JSON value. The lines of the recorded report are shown where
 * scripts are off, as some CI systems serve their artifacts. */
void page_begin(FILE *out, const unsigned char *body, const json_t *report);
/* The script may use text.js, plot.js and figures.js. */
void page_end(FILE *out, const unsigned char *script);

/* html.c: the page of a comparison or a profile. It holds recordings of the report and of each
 * pass's explanation, with the samples and pictures that only a page can draw. */
void html_write_result(FILE *out, const struct result *result,
                       const struct report_options *options);

#endif
