/* The functions behind the rows of the format table in output.c. */
#ifndef UTC_FORMATS_H
#define UTC_FORMATS_H

#include "compare/report/formats/output.h"

void text_write_table(struct output *output, const struct table *table);
void text_write_line(struct output *output, enum block block, const char *text);

void markdown_write_table(struct output *output, const struct table *table);
void markdown_write_line(struct output *output, enum block block, const char *text);

void record_table(struct output *output, const struct table *table);
void record_line(struct output *output, enum block block, const char *text);

void csv_write_table(struct output *output, const struct table *table);
void gnuplot_write_table(struct output *output, const struct table *table);

#endif
