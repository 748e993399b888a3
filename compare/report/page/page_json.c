#include "compare/report/page/page_json.h"

#include "common/text.h"

json_t *page_text(const char *text)
{
    char *printable = text ? text_printable(text) : NULL;
    json_t *value = json_text(printable);
    free(printable);
    return value;
}

json_t *page_text_and_free(char *text)
{
    json_t *value = page_text(text);
    free(text);
    return value;
}

json_t *page_texts(const struct strings *list)
{
    json_t *array = json_array();
    array_each (text, list)
        json_array_append_new(array, page_text(*text));
    return array;
}

json_t *page_number(double number)
{
    char text[32];
    snprintf(text, sizeof(text), "%.6g", number);
    return json_number(strtod(text, NULL));
}

json_t *page_table(const struct table *table)
{
    json_t *columns = json_array(), *rows = json_array();
    array_each (column, &table->shown)
        json_array_append_new(columns,
                              json_pack("{so so sb sb}", "name", page_text(column->name), "heading",
                                        page_text_and_free(column_heading(column, FOR_PEOPLE)),
                                        "isText", cell_type_is_text(column->type), "isNote",
                                        column->type == CELL_NOTE));
    array_each (row, &table->rows) {
        json_t *cells = json_array();
        array_each (column, &table->shown)
            json_array_append_new(cells, page_text_and_free(cell_format(column, *row, FOR_PEOPLE)));
        json_array_append_new(
            rows, json_pack("{ss so}", "verdict", verdict_name((*row)->verdict), "cells", cells));
    }
    return json_pack("{so so}", "columns", columns, "rows", rows);
}
