/* The cells of a table: reading them from rows, and writing them as text. */
#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/report/table/describe.h"
#include "compare/report/table/table.h"

static struct phrase whole_or_decimal(double number)
{
    struct phrase phrase;
    if (number == trunc(number) && fabs(number) < 0x1p63)
        snprintf(phrase.text, sizeof(phrase.text), "%lld", (long long)number);
    else
        snprintf(phrase.text, sizeof(phrase.text), "%.12g", number);
    return phrase;
}

static struct phrase one_decimal(double number, const char *unit)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof(phrase.text), "%.1f%s", number, unit);
    return phrase;
}

static struct phrase plain(double number)
{
    return number == trunc(number) ? whole_or_decimal(number) : one_decimal(number, "");
}

static struct phrase share(double percent)
{
    return one_decimal(percent, "%");
}

static struct phrase statistic(double number)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof(phrase.text), "%.2f", number);
    return phrase;
}

static const struct {
    const char *unit, *suffix;
    struct phrase (*for_people)(double number);
} types[] = {
    [CELL_COUNT] = {"count", NULL, plain},
    [CELL_NUMBER] = {NULL, NULL, plain},
    [CELL_DURATION] = {"nanoseconds", "_ns", describe_duration},
    [CELL_DELTA] = {"nanoseconds", "_ns", describe_delta},
    [CELL_CHANGE] = {"percent", "_percent", describe_percent},
    [CELL_SHARE] = {"percent", "_percent", share},
    [CELL_STATISTIC] = {NULL, NULL, statistic},
    [CELL_PVALUE] = {NULL, NULL, describe_pvalue},
};

bool cell_type_is_text(enum cell_type type)
{
    return type == CELL_TEXT || type == CELL_TITLE || type == CELL_NOTE;
}

const char *cell_type_unit(enum cell_type type)
{
    return types[type].unit;
}

const char *cell_type_suffix(enum cell_type type)
{
    return types[type].suffix ? types[type].suffix : "";
}

struct cell cell_of_number(double number)
{
    return (struct cell){.number = number};
}

struct cell cell_of_text(char *text)
{
    return (struct cell){.number = NAN, .text = text};
}

static struct cell cell_of_copy(const char *text)
{
    return cell_of_text(xstrdup_or_null(text));
}

/* A table may have millions of rows, so only the last that was read keeps its JSON. */
static struct {
    const struct table_row *row;
    json_t *json;
} last_read;

static void remember(const struct table_row *row)
{
    json_decref(last_read.json);
    last_read.row = row;
    last_read.json = row ? row->json(row) : NULL;
}

json_t *row_member(const struct table_row *row, const char *path)
{
    if (!row->object && row != last_read.row)
        remember(row);
    json_t *object = row->object ? row->object : last_read.json, *value = object;
    for (;; path++) {
        char key[32] = "";
        size_t length = strcspn(path, ".|");
        value = json_object_get(value, memcpy(key, path, length));
        path += length;
        if (*path != '.' && value && !json_is_null(value))
            return value;
        if (!*path)
            return NULL;
        value = *path == '|' ? object : value;
    }
}

void row_destroy(struct table_row *row)
{
    if (row == last_read.row)
        remember(NULL);
    json_decref(row->object);
    free(row);
}

static double number_in(const json_t *value, const char *unit)
{
    value = json_is_object(value) ? json_object_get(value, unit ? unit : "count") : value;
    return json_is_boolean(value)  ? json_is_true(value)
           : json_is_number(value) ? json_number_value(value)
                                   : NAN;
}

struct cell cell_read(const struct column *column, const struct table_row *row)
{
    if (column->get)
        return column->get(row, column);
    if (column->path || row->object) {
        const json_t *value = row_member(row, column->path ? column->path : column->name);
        if (column->type == CELL_INTERVAL)
            return (struct cell){number_in(json_object_get(value, "low"), "percent"),
                                 number_in(json_object_get(value, "high"), "percent"), NULL};
        return json_is_string(value) ? cell_of_copy(json_string_value(value))
                                     : cell_of_number(number_in(value, types[column->type].unit));
    }

    const void *field = (const char *)row + column->offset;
    if (cell_type_is_text(column->type))
        return cell_of_copy(*(const char *const *)field);
    if (column->type == CELL_COUNT)
        return cell_of_number((double)*(const size_t *)field);
    const double *numbers = field;
    return (struct cell){numbers[0], column->type == CELL_INTERVAL ? numbers[1] : 0, NULL};
}

bool cell_is_empty(const struct cell *cell)
{
    return cell->text ? !*cell->text : isnan(cell->number);
}

char *cell_format(const struct column *column, const struct table_row *row, enum audience audience)
{
    struct cell cell = cell_read(column, row);
    if (cell.text)
        return cell.text;
    if (isnan(cell.number))
        return xstrdup("");
    if (column->type == CELL_INTERVAL)
        return xstrdup(describe_interval(cell.number, cell.high).text);
    if (audience == FOR_PROGRAMS)
        return xstrdup(whole_or_decimal(cell.number).text);
    return xstrdup(types[column->type].for_people(cell.number).text);
}

static char *make_printable(char *text)
{
    for (const char *c = text; *c; c++) {
        if (*c < ' ' || *c > '~') {
            char *safe = text_printable(text);
            free(text);
            return safe;
        }
    }
    return text;
}

static const struct column *first_empty_column(const struct table *table,
                                               const struct table_row *row)
{
    array_each (column, &table->shown) {
        struct cell cell = cell_read(column, row);
        bool empty = cell_is_empty(&cell);
        free(cell.text);
        if (empty)
            return column;
    }
    return NULL;
}

char *table_cell(const struct table *table, const struct column *column,
                 const struct table_row *row, enum audience audience)
{
    if (row->is_total && column == first_empty_column(table, row))
        return xstrdup("TOTAL");
    return make_printable(cell_format(column, row, audience));
}

char *column_heading(const struct column *column, enum audience audience)
{
    if (audience == FOR_PEOPLE)
        return text_printable(column->heading ? column->heading : column->name);
    return make_printable(xasprintf("%s%s", column->name, cell_type_suffix(column->type)));
}

const struct params *row_params(const struct table_row *row)
{
    return row->params[SIDE_A] ? row->params[SIDE_A] : row->params[SIDE_B];
}

const char *row_value(const struct table_row *row, enum side side, const char *key)
{
    const char *value = params_get(row->params[side], key);
    return value || !row->facts[side] ? value : params_get(row->facts[side], key);
}

struct cell cell_get_param(const void *row, const struct column *column)
{
    const char *value = row_value(row, SIDE_A, column->key);
    return cell_of_copy(value ? value : row_value(row, SIDE_B, column->key));
}

struct cell cell_get_side_param(const void *row, const struct column *column)
{
    return cell_of_copy(row_value(row, (enum side)column->offset, column->key));
}

struct cell cell_get_label(const void *row, const struct column *column)
{
    (void)column;
    return cell_of_copy(params_label(row_params(row)));
}

struct cell cell_get_shape(const void *row, const struct column *column)
{
    (void)column;
    return cell_of_text(describe_shape(row_params(row)));
}

struct cell cell_get_shader(const void *row, const struct column *column)
{
    (void)column;
    return cell_of_text(describe_shaders(row_params(row)));
}

struct cell cell_get_params(const void *row, const struct column *column)
{
    (void)column;
    const struct params *params = row_params(row);
    char *text = xcalloc(params_size(params) + 1, 2), *end = text;
    params_each (param, params) {
        end = stpcpy(end, end == text ? "" : ", ");
        end = stpcpy(stpcpy(stpcpy(end, param.key), "="), param.value);
    }
    return cell_of_text(text);
}
