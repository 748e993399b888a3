/* A gnuplot data file: fields between blanks, text in quotes, NaN for a missing number. The header
 * and the totals are comments, so that they are not plotted. */
#include <string.h>

#include "compare/report/formats/formats.h"

/* A data file has no way to escape a quote. Old gnuplots run what stands between backquotes. */
static void write_text(FILE *out, const char *text)
{
    fputc('"', out);
    for (; *text; text++)
        fputc(*text == '"' || *text == '`' ? '\'' : *text == '\\' ? '/' : *text, out);
    fputc('"', out);
}

static bool is_digits(const char *text)
{
    return *text && !text[strspn(text, "-.0123456789")];
}

static void write_row(FILE *out, const struct table *table, const struct table_row *row)
{
    fputs(row->is_total ? "# " : "", out);
    array_each (column, &table->shown) {
        char *text = table_cell(table, column, row, FOR_PROGRAMS);
        if (cell_type_is_text(column->type) && !is_digits(text))
            write_text(out, text);
        else
            fputs(*text ? text : "NaN", out);
        fputc(column == array_last(&table->shown) ? '\n' : ' ', out);
        free(text);
    }
}

void gnuplot_write_table(struct output *output, const struct table *table)
{
    if (!table->no_header) {
        fputc('#', output->stream);
        array_each (column, &table->shown) {
            char *heading = column_heading(column, FOR_PROGRAMS);
            fprintf(output->stream, " %s", heading);
            free(heading);
        }
        fputc('\n', output->stream);
    }
    array_each (row, &table->rows)
        write_row(output->stream, table, *row);
}
