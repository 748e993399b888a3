/* The functions behind the rows of the format table in output.c. Each format has its own file. */
#ifndef UTC_FORMATS_H
#define UTC_FORMATS_H

#include "compare/report/output.h"

void text_write_table(struct output *output, const struct table *table);
void text_write_line(struct output *output, enum block block, const char *text);

void markdown_write_table(struct output *output, const struct table *table);
void markdown_write_line(struct output *output, enum block block, const char *text);

/* The document that text and Markdown share. */
void overview_write(struct output *output, const struct result *result, const struct table *table);

void csv_write_table(struct output *output, const struct table *table);
/* One quoted field that no spreadsheet takes for a formula. text must be printable. */
void csv_write_text(FILE *out, const char *text);

void gnuplot_write_table(struct output *output, const struct table *table);

void json_write_result(struct output *output, const struct result *result,
                       const struct table *table);

/* One file that needs no network. The page arranges its own table, so it ignores this one. */
void html_write_result(struct output *output, const struct result *result,
                       const struct table *table);

#endif
