/* A document as JSON: an object for each of its lines and tables. */
#include <math.h>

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
static json_t *cell_json(struct cell cell, enum cell_type type)
{
    json_t *text = json_text(words_printable(cell_text(cell, type, FOR_PEOPLE)));
    if (cell_type_is_text(type) || isnan(cell.number))
        return text;
    return json_pack("[ooo*]", text, short_number(cell.number),
                     type == CELL_INTERVAL ? short_number(cell.high) : NULL);
}

json_t *record_columns(const struct table *table)
{
    json_t *columns = json_array();
    array_each (column, &table->shown) {
        const char *kind = column->type == CELL_NOTE         ? "note"
                           : cell_type_is_text(column->type) ? "text"
                                                             : "number";
        json_array_append_new(
            columns, json_pack("{ss ss ss}", "name", words_printable(column->name), "heading",
                               table_cell(table, column, NULL, FOR_PEOPLE), "kind", kind));
    }
    return columns;
}

json_t *record_row(const struct table *table, const struct table_row *row)
{
    json_t *cells = json_array();
    array_each (column, &table->shown)
        json_array_append_new(cells, cell_json(cell_read(table, column, row), column->type));
    struct column id =
        table->kind->id ? table_find(table, table->kind->id, "") : (struct column){0};
    return JSON_OBJECT_OF({"id", id.name ? json_text(cell_read(table, &id, row).text) : NULL},
                          {"verdict", row->verdict ? json_text(verdict_name(row->verdict)) : NULL},
                          {"cells", cells});
}

void record_table(struct output *output, const struct table *table)
{
    json_t *rows = json_array();
    array_each (row, &table->rows)
        json_array_append_new(rows, record_row(table, *row));
    json_array_append_new(output->blocks,
                          json_pack("{ss ss so so}", "block", "table", "of", table->kind->noun,
                                    "columns", record_columns(table), "rows", rows));
}
