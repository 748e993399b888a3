/* A document as JSON: an object for each of its lines and tables. */
#include <math.h>
#include <string.h>

#include "compare/report/formats/formats.h"
#include "compare/report/formats/json_value.h"

void record_line(struct output *output, enum block block, const char *text)
{
    static const char *const names[] = {
        [BLOCK_HEADING] = "heading", [BLOCK_ANSWER] = "answer",    [BLOCK_TEXT] = "text",
        [BLOCK_CAPTION] = "caption", [BLOCK_ITEM] = "item",        [BLOCK_FOLD] = "fold",
        [BLOCK_ASIDE] = "aside",     [BLOCK_VERBATIM] = "command", [BLOCK_CODE] = "code"};
    json_array_append_new(output->blocks, json_pack("{ssss}", "block", names[block], "text", text));
}

/* Six digits are enough to sort by and to draw. */
static json_t *short_number(double number)
{
    char text[32];
    snprintf(text, sizeof(text), "%.6g", number);
    return json_number(strtod(text, NULL));
}

/* Its text; or for a figure, that and the one or two numbers that it stands for. */
static json_t *cell_json(const struct table *table, const struct column *column,
                         const struct table_row *row)
{
    json_t *text = json_text_and_free(table_cell(table, column, row, FOR_PEOPLE));
    struct cell cell =
        cell_type_is_text(column->type) ? cell_of_text(NULL) : cell_read(column, row);
    free(cell.text);
    if (isnan(cell.number))
        return text;
    return json_pack("[ooo*]", text, short_number(cell.number),
                     column->type == CELL_INTERVAL ? short_number(cell.high) : NULL);
}

json_t *json_table(const struct table *table)
{
    json_t *columns = json_array(), *rows = json_array();
    array_each (column, &table->shown)
        json_array_append_new(
            columns, json_pack("{sososs}", "name", json_printable(column->name), "heading",
                               json_text_and_free(column_heading(column, FOR_PEOPLE)), "kind",
                               column->type == CELL_NOTE         ? "note"
                               : cell_type_is_text(column->type) ? "text"
                                                                 : "number"));
    const struct column *id = table->kind->id ? table->kind->columns : NULL;
    while (id && strcmp(id->name, table->kind->id) != 0)
        id++;
    array_each (row, &table->rows) {
        json_t *cells = json_array();
        array_each (column, &table->shown)
            json_array_append_new(cells, cell_json(table, column, *row));
        json_array_append_new(
            rows, json_pack("{so*ss*so}", "id",
                            id ? json_text_and_free(cell_format(id, *row, FOR_PROGRAMS)) : NULL,
                            "verdict", (*row)->verdict ? verdict_name((*row)->verdict) : NULL,
                            "cells", cells));
    }
    return json_pack("{sssssoso}", "block", "table", "of", table->kind->noun, "columns", columns,
                     "rows", rows);
}

void record_table(struct output *output, const struct table *table)
{
    json_array_append_new(output->blocks, json_table(table));
}
