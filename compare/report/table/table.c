/* Choosing and cutting the rows and columns of a table. */
#include "compare/report/table/table.h"

#include <string.h>

#include "common/diag.h"
#include "common/text.h"

#define PARAM_PREFIX "params."

void *table_add_json(struct table *table, json_t *object)
{
    struct table_row *row =
        xcalloc(1, table->kind->row_size ? table->kind->row_size : sizeof(*row));
    row->object = object;
    return *array_push(&table->rows, row);
}

void *table_add(struct table *table)
{
    return table_add_json(table, NULL);
}

void table_end_with_total(struct table *table)
{
    struct table_row *row = table->rows.items[--table->rows.len];
    row->is_total = true;
    array_add(&table->totals, row);
}

void table_keep_rows(struct table *table, bool (*keeps)(const void *row))
{
    size_t kept = 0;
    array_each (row, &table->rows) {
        if (keeps(*row))
            table->rows.items[kept++] = *row;
        else
            row_destroy(*row);
    }
    table->rows.len = kept;
}

void table_finish(struct table *table)
{
    array_each (row, &table->rows)
        row_destroy(*row);
    array_each (row, &table->totals)
        row_destroy(*row);
    array_each (memory, &table->owned)
        free(*memory);
    array_finish(&table->rows);
    array_finish(&table->totals);
    array_finish(&table->owned);
    array_finish(&table->keys);
    array_finish(&table->shown);
    strings_finish(&table->implied);
}

/* ---- Names ---- */

/* In order of first appearance. The caller finishes the list. */
static struct key_list list_params(const struct table *table, bool with_facts)
{
    struct key_list list = {0};
    array_each (row, &table->rows) {
        for (int side = 0; side < SIDES; side++) {
            params_each (param, (*row)->params[side])
                key_list_add(&list, param.key);
            params_each (fact, with_facts ? (*row)->facts[side] : NULL)
                key_list_add(&list, fact.key);
        }
    }
    return list;
}

/* The table's own columns by number: its keys, then its kind's. NULL after the last. */
static const struct column *own_column(const struct table *table, size_t number)
{
    if (number < table->keys.len)
        return &table->keys.items[number];
    const struct column *lists[] = {table->kind->columns,
                                    table->kind->has_params ? params_columns : NULL};
    number -= table->keys.len;
    for (size_t i = 0; i < COUNT_OF(lists) && lists[i]; i++) {
        for (const struct column *column = lists[i]; column->name; column++) {
            if (number-- == 0)
                return column;
        }
    }
    return NULL;
}

static bool is_named(const struct column *column, const char *name)
{
    const char *names[] = {column->name, column->heading, column->also};
    bool named =
        text_starts_with(name, column->name) && strcmp(name, column_full_name(column)) == 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        named |= names[i] && strcmp(names[i], name) == 0;
    return named;
}

static struct column param_column(const char *name)
{
    name = words("%s", name);
    if (text_starts_with(name, "a.") || text_starts_with(name, "b."))
        return (struct column){name, CELL_TEXT, .path = name + strlen("a."), .get = cell_get_param,
                               .which = *name == 'a' ? SIDE_A : SIDE_B};
    const char *key = name + (text_starts_with(name, PARAM_PREFIX) ? strlen(PARAM_PREFIX) : 0);
    return (struct column){name, CELL_TEXT, .path = key, .get = cell_get_param, .which = SIDES};
}

/* Any name that is not one of the table's columns is that of a param. */
static struct column column_named(const struct table *table, const char *name)
{
    const struct column *column;
    for (size_t i = 0; (column = own_column(table, i)); i++) {
        if (is_named(column, name))
            return *column;
    }
    return param_column(name);
}

static _Noreturn void refuse_name(const struct table *table, const char *name, const char *flag)
{
    struct strings columns = {0};
    struct key_list params = list_params(table, true);
    for (size_t i = 0; own_column(table, i); i++)
        strings_add_once(&columns, own_column(table, i)->name);
    const char *nearest = text_nearest(name, &columns);
    nearest = nearest ? nearest : text_nearest(name, &params.keys);
    const char *hint = nearest ? words("; did you mean '%s'?", nearest) : "";
    const char *of_params = words_join(&params.keys, ", ");
    key_list_finish(&params);
    diag_fatal("%s: unknown column or param '%s'%s\n  columns: %s%s%s", flag, name, hint,
               words_join(&columns, ", "), of_params ? "\n  params: " : "",
               of_params ? of_params : "");
}

struct column table_find(const struct table *table, const char *name, const char *flag)
{
    struct column column = column_named(table, name), either_side = column;
    either_side.which = SIDES;
    bool exists = column.get != cell_get_param;
    for (size_t i = 0; !exists && i < table->rows.len; i++)
        exists = cell_get_param(table->rows.items[i], &either_side).text != NULL;
    if (!exists)
        refuse_name(table, name, flag);
    return column;
}

struct strings table_split_names(const char *list, const char *flag)
{
    struct strings names = {0};
    char *copy = xstrdup(list), *state;
    for (char *name = strtok_r(copy, ", ", &state); name; name = strtok_r(NULL, ", ", &state))
        strings_add(&names, name);
    free(copy);
    if (!names.len)
        diag_fatal("%s needs one or more names, separated by commas", flag);
    return names;
}

/* ---- Arranging ---- */

static bool has_column(const struct column *columns, size_t count, const char *name)
{
    while (count && strcmp(columns[count - 1].name, name) != 0)
        count--;
    return count > 0;
}

/* One that has the name of another column is called params.NAME. */
static void show_every_param(struct table *table)
{
    struct key_list params = list_params(table, false);
    size_t others = table->shown.len;
    array_each (key, &params.keys) {
        for (const char *side = "ab"; table->params_by_side && *side; side++)
            array_add(&table->shown, param_column(words("%c.%s", *side, *key)));
        if (table->params_by_side || has_column(table->keys.items, table->keys.len, *key))
            continue;
        struct column column = param_column(words(PARAM_PREFIX "%s", *key));
        if (!has_column(table->shown.items, others, *key))
            column.name = column.path;
        array_add(&table->shown, column);
    }
    key_list_finish(&params);
}

static void show_column(struct table *table, const char *name, enum audience audience)
{
    static const char flag[] = "--columns";
    if (strcmp(name, "*") == 0) {
        show_every_param(table);
        return;
    }
    struct column column = table_find(table, name, flag);
    if (column.type == CELL_INTERVAL && audience == FOR_PROGRAMS) {
        array_add(&table->shown, table_find(table, "low", flag));
        column = table_find(table, "high", flag);
    }
    array_add(&table->shown, column);
}

static void show_default_column(struct table *table, const char *name, enum audience audience)
{
    if (*name == '+') {
        array_each (key, &table->keys) {
            if (!has_column(table->shown.items, table->shown.len, key->name))
                array_add(&table->shown, *key);
        }
    } else if (*name == '?') {
        array_push(&table->shown, column_named(table, name + 1))->if_filled = true;
    } else if (!has_column(table->shown.items, table->shown.len, name) &&
               !(audience == FOR_PEOPLE && strings_has(&table->implied, name))) {
        show_column(table, name, audience);
    }
}

/* It goes row by row, so that each row's object is made once. */
static void hide_empty_columns(struct table *table)
{
    struct cell *blanks = xcalloc(table->shown.len, sizeof(*blanks));
    array_each (row, &table->rows) {
        array_each (column, &table->shown) {
            if (!column->if_filled)
                continue;
            struct cell cell = cell_read(table, column, *row);
            struct cell *blank = &blanks[column - table->shown.items];
            if (row == table->rows.items && !column->mostly_zero)
                *blank = column->if_varied ? cell : cell_of_text(NULL);
            column->if_filled = cell_is_empty(&cell) || cell_compare(&cell, blank) == 0;
        }
    }
    size_t kept = 0;
    array_each (column, &table->shown) {
        if (!column->if_filled)
            table->shown.items[kept++] = *column;
    }
    table->shown.len = kept;
    free(blanks);
}

static void keep_top(struct table *table, uint64_t top)
{
    uint64_t *seen = xcalloc(UINT16_MAX + 1, sizeof(*seen));
    size_t kept = 0;
    array_each (row, &table->rows) {
        if (seen[(*row)->section]++ < top)
            table->rows.items[kept++] = *row;
        else
            row_destroy(*row);
    }
    table->omitted = table->rows.len - kept;
    table->rows.len = kept;
    free(seen);
}

bool table_flags_given(const struct report_options *options)
{
    return options->rows || options->columns || options->sort || options->group_by ||
           options->top || options->total || options->no_header;
}

void table_arrange(struct table *table, const struct report_options *options,
                   enum audience audience)
{
    static const struct report_options none;
    options = options ? options : &none;
    if (table->kind->rank && (audience == FOR_PEOPLE || options->top))
        table_sort(table, table->kind->rank, "--sort");
    if (options->sort)
        table_sort(table, options->sort, "--sort");

    /* Before rows are cut, so that a param is valid whichever rows have it. */
    const char *usual = audience == FOR_PEOPLE ? table->kind->brief : table->kind->full;
    const char *list = options->columns ? options->columns : usual;
    struct strings names = list ? table_split_names(list, "--columns") : (struct strings){0};
    for (size_t i = 0; !list && own_column(table, i); i++)
        strings_add(&names, own_column(table, i)->name);
    array_each (name, &names)
        (options->columns ? show_column : show_default_column)(table, *name, audience);
    strings_finish(&names);
    array_each (column, &table->shown)
        column->if_filled |= !options->columns && audience == FOR_PEOPLE;

    if (options->top)
        keep_top(table, options->top);
    if (options->total) {
        array_each (total, &table->totals)
            array_add(&table->rows, *total);
        table->totals.len = 0;
    }
    hide_empty_columns(table);
    table->no_header = options->no_header;
}
