/* A table for programs, with numbers in full: as CSV, or as a gnuplot data file. */
#include <csv.h>
#include <string.h>

#include "common/text.h"
#include "compare/report/formats/formats.h"

/* The header where row is NULL. Text is quoted, and numbers are bare. */
static void write_csv_row(FILE *out, const struct table *table, const struct table_row *row)
{
    array_each (column, &table->shown) {
        const char *text = table_cell(table, column, row, FOR_PROGRAMS);
        /* A line with nothing on it would not count as a row. */
        if (!row || (*text ? cell_type_is_text(column->type) : table->shown.len == 1)) {
            char *safe = text_for_spreadsheet(text);
            csv_fwrite(out, safe, strlen(safe));
            free(safe);
        } else {
            fputs(text, out);
        }
        fputc(column == array_last(&table->shown) ? '\n' : ',', out);
    }
}

void csv_write_table(struct output *output, const struct table *table)
{
    if (!table->no_header)
        write_csv_row(output->stream, table, NULL);
    array_each (row, &table->rows)
        write_csv_row(output->stream, table, *row);
}

/* A data file has no way to escape a quote. Old gnuplots run what stands between backquotes. */
static void write_gnuplot_text(FILE *out, const char *text)
{
    fputc('"', out);
    for (; *text; text++)
        fputc(*text == '"' || *text == '`' ? '\'' : *text == '\\' ? '/' : *text, out);
    fputc('"', out);
}

/* The header where row is NULL. That and the totals are comments, so that they are not plotted. */
static void write_gnuplot_row(FILE *out, const struct table *table, const struct table_row *row)
{
    fputs(!row || row->is_total ? "# " : "", out);
    array_each (column, &table->shown) {
        const char *text = table_cell(table, column, row, FOR_PROGRAMS);
        bool is_number = *text && !text[strspn(text, "-.0123456789")];
        if (row && cell_type_is_text(column->type) && !is_number)
            write_gnuplot_text(out, text);
        else
            fputs(*text ? text : "NaN", out);
        fputc(column == array_last(&table->shown) ? '\n' : ' ', out);
    }
}

void gnuplot_write_table(struct output *output, const struct table *table)
{
    if (!table->no_header)
        write_gnuplot_row(output->stream, table, NULL);
    array_each (row, &table->rows)
        write_gnuplot_row(output->stream, table, *row);
}
