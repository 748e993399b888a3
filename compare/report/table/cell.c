/* The cells of a table: reading them from rows, and writing them as text. */
#include <math.h>
#include <string.h>

#include "compare/report/table/table.h"

bool cell_type_is_text(enum cell_type type)
{
    return type == CELL_TEXT || type == CELL_TITLE || type == CELL_NOTE;
}

static bool is_time(enum cell_type type)
{
    return type == CELL_DURATION || type == CELL_DELTA;
}

static bool is_percent(enum cell_type type)
{
    return type == CELL_CHANGE || type == CELL_SHARE;
}

const char *column_full_name(const struct column *column)
{
    const char *unit = is_time(column->type) ? "_ns" : is_percent(column->type) ? "_percent" : "";
    return words("%s%s", column->name, unit);
}

struct cell cell_of_number(double number)
{
    return (struct cell){.number = number};
}

struct cell cell_of_text(const char *text)
{
    return (struct cell){.number = NAN, .text = text};
}

bool cell_is_empty(const struct cell *cell)
{
    return cell->text ? !*cell->text : isnan(cell->number);
}

int cell_compare(const struct cell *a, const struct cell *b)
{
    if (cell_is_empty(a) || cell_is_empty(b))
        return ORDER(cell_is_empty(a), cell_is_empty(b));
    int order = ORDER(isnan(a->number) != 0, isnan(b->number) != 0);
    order = order ? order : ORDER(a->number, b->number);
    return order || !a->text || !b->text ? order : strverscmp(a->text, b->text);
}

/* ---- Reading ---- */

/* Of the objects that are made on demand, only the last is kept. */
static struct {
    const struct table_row *row;
    json_t *object;
} last_read;

static const json_t *object_of(const struct table *table, const struct table_row *row)
{
    if (!row->object && row != last_read.row) {
        json_decref(last_read.object);
        last_read.object = table->kind->object(row);
        last_read.row = row;
    }
    return row->object ? row->object : last_read.object;
}

void row_destroy(struct table_row *row)
{
    last_read.row = NULL;
    json_decref(row->object);
    free(row);
}

static const json_t *follow(const json_t *object, const char *path)
{
    for (const json_t *value = object;; path++) {
        size_t length = strcspn(path, ".|");
        char key[32] = "";
        value = json_object_get(value, memcpy(key, path, length));
        path += length;
        if (!*path || (*path == '|' && value && !json_is_null(value)))
            return value;
        value = *path == '|' ? object : value;
    }
}

/* A number is bare, or in an object that names its unit. */
static double number_in(const json_t *value, enum cell_type type)
{
    const char *unit = is_time(type) ? "nanoseconds" : is_percent(type) ? "percent" : "count";
    value = json_is_object(value) ? json_object_get(value, unit) : value;
    if (json_is_boolean(value))
        return json_is_true(value);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

struct cell cell_read(const struct table *table, const struct column *column,
                      const struct table_row *row)
{
    if (column->get)
        return column->get(row, column);
    const json_t *value = follow(object_of(table, row), column->path ? column->path : column->name);
    if (column->type == CELL_INTERVAL)
        return (struct cell){number_in(json_object_get(value, "low"), CELL_CHANGE),
                             number_in(json_object_get(value, "high"), CELL_CHANGE), NULL};
    return json_is_string(value) ? cell_of_text(words_copy(json_string_value(value)))
                                 : cell_of_number(number_in(value, column->type));
}

const struct params *row_params(const struct table_row *row)
{
    return row->params[SIDE_A] ? row->params[SIDE_A] : row->params[SIDE_B];
}

struct cell cell_get_param(const void *item, const struct column *column)
{
    const struct table_row *row = item;
    const char *value = NULL;
    for (size_t side = SIDE_A; side < SIDES && !value; side++) {
        if (column->which == side || column->which == SIDES) {
            value = params_get(row->params[side], column->path);
            value = value ? value : params_get(row->facts[side], column->path);
        }
    }
    return cell_of_text(value);
}

static const char *describe_params(const struct params *params)
{
    char *text = xcalloc(params_size(params) + 1, 2), *end = text;
    params_each (param, params) {
        end = stpcpy(end, end == text ? "" : ", ");
        end = stpcpy(stpcpy(stpcpy(end, param.key), "="), param.value);
    }
    return words_take(text);
}

#define ROW_TYPE struct table_row
TEXT_GETTER(get_label, true, params_label(row_params(row)))
TEXT_GETTER(get_shape, true, describe_shape(row_params(row)))
TEXT_GETTER(get_shader, true, describe_shaders(row_params(row)))
TEXT_GETTER(get_params, true, describe_params(row_params(row)))

const struct column params_columns[] = {
    {"label", CELL_TITLE, .get = get_label},
    {"shape", CELL_TITLE, .get = get_shape},
    {"shader", CELL_TEXT, .get = get_shader},
    {"params", CELL_TEXT, .get = get_params},
    {0},
};

/* ---- Writing ---- */

/* A table may have millions of different numbers, so these are not kept as words. */
static const char *in_full(double number)
{
    static char text[32];
    if (number == trunc(number) && fabs(number) < 0x1p63)
        snprintf(text, sizeof(text), "%lld", (long long)number);
    else
        snprintf(text, sizeof(text), "%.12g", number);
    return text;
}

const char *cell_text(struct cell cell, enum cell_type type, enum audience audience)
{
    double number = cell.number;
    if (cell.text || isnan(number))
        return cell.text ? cell.text : "";
    if (audience == FOR_PROGRAMS && type != CELL_INTERVAL)
        return in_full(number);
    switch (type) {
    case CELL_DURATION:
        return describe_duration(number);
    case CELL_DELTA:
        return describe_delta(number);
    case CELL_CHANGE:
        return describe_percent(number);
    case CELL_SHARE:
        return words("%.1f%%", number);
    case CELL_INTERVAL:
        return describe_interval(number, cell.high);
    case CELL_STATISTIC:
        return words("%.2f", number);
    case CELL_PVALUE:
        return number < 1e-99 ? "<1e-99" : words(number < 0.001 ? "%.0e" : "%.3f", number);
    default:
        return number == trunc(number) ? in_full(number) : words("%.1f", number);
    }
}

static const struct column *first_empty_column(const struct table *table,
                                               const struct table_row *row)
{
    array_each (column, &table->shown) {
        struct cell cell = cell_read(table, column, row);
        if (cell_is_empty(&cell))
            return column;
    }
    return NULL;
}

const char *table_cell(const struct table *table, const struct column *column,
                       const struct table_row *row, enum audience audience)
{
    if (!row && audience == FOR_PROGRAMS)
        return words_printable(column_full_name(column));
    if (!row)
        return words_printable(column->heading ? column->heading : column->name);
    if (row->is_total && column == first_empty_column(table, row))
        return "TOTAL";
    return words_printable(cell_text(cell_read(table, column, row), column->type, audience));
}
