/* CSV: numbers bare and in full, text quoted. */
#include <csv.h>
#include <string.h>

#include "compare/report/formats.h"

static bool is_plain_number(const char *text)
{
    char *end;
    strtod(text, &end);
    return !*end && !text[strspn(text, "+-.0123456789eE")];
}

/* Spreadsheets skip leading blanks. Dashes alone are how drivers write "none". */
static bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@", *text) && !is_plain_number(text) && text[strspn(text, "-")];
}

void csv_write_text(FILE *out, const char *text)
{
    char *defused = looks_like_formula(text) ? xasprintf("'%s", text) : NULL;
    text = defused ? defused : text;
    csv_fwrite(out, text, strlen(text));
    free(defused);
}

/* The header where row is NULL. */
static void write_row(FILE *out, const struct table *table, const struct row *row)
{
    array_each (column, &table->shown) {
        char *text = row ? table_cell(table, column, row, FOR_PROGRAMS)
                         : column_heading(column, FOR_PROGRAMS);
        if (column != table->shown.items)
            fputc(',', out);
        /* A line with nothing on it would not count as a row. */
        if (!row || (*text ? cell_type_is_text(column->type) : table->shown.len == 1))
            csv_write_text(out, text);
        else
            fputs(text, out);
        free(text);
    }
    fputc('\n', out);
}

void csv_write_table(struct output *output, const struct table *table)
{
    if (!table->no_header)
        write_row(output->stream, table, NULL);
    array_each (row, &table->rows)
        write_row(output->stream, table, *row);
}
