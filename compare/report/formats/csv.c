/* CSV: numbers bare and in full, text quoted. */
#include <csv.h>
#include <string.h>

#include "common/text.h"
#include "compare/report/formats/formats.h"

static void write_text(FILE *out, const char *text)
{
    char *safe = text_for_spreadsheet(text);
    csv_fwrite(out, safe, strlen(safe));
    free(safe);
}

/* The header where row is NULL. */
static void write_row(FILE *out, const struct table *table, const struct table_row *row)
{
    array_each (column, &table->shown) {
        char *text = row ? table_cell(table, column, row, FOR_PROGRAMS)
                         : column_heading(column, FOR_PROGRAMS);
        if (column != table->shown.items)
            fputc(',', out);
        /* A line with nothing on it would not count as a row. */
        if (!row || (*text ? cell_type_is_text(column->type) : table->shown.len == 1))
            write_text(out, text);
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
