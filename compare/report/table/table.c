/* Choosing, ordering and cutting the rows and columns of a table. */
#include "compare/report/table/table.h"

#include <math.h>
#include <string.h>

#include "common/diag.h"
#include "common/text.h"

#define PARAM_PREFIX "params."

void *table_add(struct table *table)
{
    size_t size = table->kind->row_size ? table->kind->row_size : sizeof(struct table_row);
    return *array_push(&table->rows, xcalloc(1, size));
}

void *table_add_json(struct table *table, json_t *object)
{
    struct table_row *row = table_add(table);
    row->object = object;
    return row;
}

void *table_add_total(struct table *table)
{
    struct table_row *row = *array_push(&table->totals, xcalloc(1, table->kind->row_size));
    row->is_total = true;
    return row;
}

void table_keep_rows(struct table *table, bool (*keeps)(const struct table_row *row))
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

void *table_own(struct table *table, void *memory)
{
    return *array_push(&table->owned, memory);
}

const char *table_keep(struct table *table, const char *text)
{
    return table_own(table, xstrdup(text));
}

void table_finish(struct table *table)
{
    array_each (row, &table->rows)
        row_destroy(*row);
    array_each (row, &table->totals)
        row_destroy(*row);
    array_finish(&table->rows);
    array_finish(&table->totals);
    array_finish(&table->keys);
    array_finish(&table->shown);
    strings_finish(&table->implied);
    array_each (memory, &table->owned)
        free(*memory);
    array_finish(&table->owned);
}

/* In order of first appearance. The caller finishes the list. */
static struct key_list list_keys(const struct table *table, bool with_facts)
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

/* ---- Names ---- */

static bool is_named(const struct column *column, const char *name)
{
    if (strcmp(name, column->name) == 0 ||
        (column->heading && strcmp(name, column->heading) == 0) ||
        (column->also && strcmp(name, column->also) == 0))
        return true;
    return text_starts_with(name, column->name) &&
           strcmp(name + strlen(column->name), cell_type_suffix(column->type)) == 0;
}

static const struct column *find_key(const struct table *table, const char *name)
{
    array_each (column, &table->keys) {
        if (is_named(column, name))
            return column;
    }
    return NULL;
}

static const struct column *find_own(const struct table *table, const char *name)
{
    const struct column *key = find_key(table, name);
    if (key)
        return key;
    for (const struct column *column = table->kind->columns; column->name; column++) {
        if (is_named(column, name))
            return column;
    }
    return NULL;
}

static struct column param_column(const char *name)
{
    struct column column = {.name = name, .type = CELL_TEXT, .get = cell_get_param, .key = name};
    if (text_starts_with(name, PARAM_PREFIX)) {
        column.key += strlen(PARAM_PREFIX);
    } else if (text_starts_with(name, "a.") || text_starts_with(name, "b.")) {
        column.get = cell_get_side_param;
        column.offset = name[0] == 'a' ? SIDE_A : SIDE_B;
        column.key += strlen("a.");
    }
    return column;
}

static _Noreturn void refuse_name(const struct table *table, const char *name, const char *flag)
{
    struct strings columns = {0};
    struct key_list params = list_keys(table, true);
    array_each (column, &table->keys)
        strings_add(&columns, column->name);
    for (const struct column *column = table->kind->columns; column->name; column++)
        strings_add_once(&columns, column->name);

    const char *nearest = text_nearest(name, &columns);
    nearest = nearest ? nearest : text_nearest(name, &params.keys);
    char *hint = nearest ? xasprintf("; did you mean '%s'?", nearest) : xstrdup("");
    char *column_list = strings_join_and_finish(&columns, ", "),
         *param_list = strings_join(&params.keys, ", ");
    diag_error("%s: unknown column or param '%s'%s\n  columns: %s%s%s", flag, name, hint,
               column_list, *param_list ? "\n  params: " : "", param_list);
    free(hint);
    free(column_list);
    free(param_list);
    key_list_finish(&params);
    exit(EXIT_BAD_INPUT);
}

struct column table_find(struct table *table, const char *name, const char *flag)
{
    const struct column *own = find_own(table, name);
    if (own)
        return *own;

    struct column column = param_column(table_keep(table, name));
    array_each (row, &table->rows) {
        if (row_value(*row, SIDE_A, column.key) || row_value(*row, SIDE_B, column.key))
            return column;
    }
    refuse_name(table, name, flag);
}

void table_split_names(struct strings *names, const char *list, const char *flag)
{
    size_t before = names->len;
    char *copy = xstrdup(list);
    for (char *state, *name = strtok_r(copy, ", ", &state); name;
         name = strtok_r(NULL, ", ", &state))
        strings_add(names, name);
    free(copy);
    if (names->len == before)
        diag_fatal("%s needs one or more names, separated by commas", flag);
}

/* ---- Sorting ---- */

struct sort_item {
    struct cell cell;
    size_t place;
    struct table_row *row;
};

/* Numbers come before text, and empty cells last in either direction. */
static int compare_items(const void *left, const void *right, void *descending)
{
    const struct sort_item *first = left, *second = right;
    const struct cell *a = &first->cell, *b = &second->cell;
    int order = ORDER(isnan(a->number) != 0, isnan(b->number) != 0);
    order = order ? order : ORDER(a->number, b->number);
    order = order || !a->text || !b->text ? order : strverscmp(a->text, b->text);
    if (cell_is_empty(a) || cell_is_empty(b))
        order = ORDER(cell_is_empty(a), cell_is_empty(b));
    else if (*(const bool *)descending)
        order = -order;
    return order ? order : ORDER(first->place, second->place);
}

static void sort_by(struct table *table, struct column column, bool descending)
{
    struct sort_item *items = xcalloc(table->rows.len, sizeof(*items));
    for (size_t i = 0; i < table->rows.len; i++) {
        struct cell cell = cell_read(&column, table->rows.items[i]);
        char *end = NULL;
        /* A param that holds a number sorts as one. */
        double number = cell.text ? strtod(cell.text, &end) : cell.number;
        cell.number = end && *end ? NAN : number;
        items[i] = (struct sort_item){cell, i, table->rows.items[i]};
    }
    qsort_r(items, table->rows.len, sizeof(*items), compare_items, &descending);
    for (size_t i = 0; i < table->rows.len; i++) {
        table->rows.items[i] = items[i].row;
        free(items[i].cell.text);
    }
    free(items);
}

void table_sort(struct table *table, const char *order, const char *flag)
{
    struct strings names = {0};
    table_split_names(&names, order, flag);
    for (size_t i = names.len; i-- > 0;) {
        const char *name = names.items[i];
        sort_by(table, table_find(table, name + (*name == '-' || *name == '+'), flag),
                *name == '-');
    }
    strings_finish(&names);
}

/* ---- Arranging ---- */

static bool is_shown(const struct table *table, const char *name)
{
    array_each (column, &table->shown) {
        if (strcmp(column->name, name) == 0)
            return true;
    }
    return false;
}

static void show_every_param(struct table *table)
{
    struct key_list params = list_keys(table, false), names = {0};
    array_each (column, &table->shown)
        key_list_add(&names, column->name);
    array_each (key, &params.keys) {
        for (const char *side = "ab"; table->params_by_side && *side; side++)
            array_add(&table->shown,
                      param_column(table_own(table, xasprintf("%c.%s", *side, *key))));
        if (table->params_by_side || find_key(table, *key))
            continue;
        char *prefixed = xasprintf(PARAM_PREFIX "%s", *key);
        struct column column = param_column(table_keep(table, prefixed));
        if (key_list_add(&names, *key))
            column.name = column.key;
        array_add(&table->shown, column);
        free(prefixed);
    }
    key_list_finish(&names);
    key_list_finish(&params);
}

static void show_columns(struct table *table, const char *list, enum audience audience)
{
    static const char flag[] = "--columns";
    struct strings names = {0};
    table_split_names(&names, list, flag);
    array_each (name, &names) {
        if (strcmp(*name, "*") == 0) {
            show_every_param(table);
            continue;
        }
        struct column column = table_find(table, *name, flag);
        if (column.type == CELL_INTERVAL && audience == FOR_PROGRAMS) {
            array_add(&table->shown, table_find(table, "low", flag));
            column = table_find(table, "high", flag);
        }
        array_add(&table->shown, column);
    }
    strings_finish(&names);
}

static bool has_content(const struct table *table, const struct column *column)
{
    bool found = false;
    char *first = NULL;
    for (size_t i = 0; i < table->rows.len && !found; i++) {
        char *text = cell_format(column, table->rows.items[i], FOR_PROGRAMS);
        first = first ? first : xstrdup(column->if_varied ? text : column->mostly_zero ? "0" : "");
        found = *text && strcmp(text, first) != 0;
        free(text);
    }
    free(first);
    return found;
}

static void show_default_columns(struct table *table, enum audience audience)
{
    struct strings names = {0};
    strings_split(&names, audience == FOR_PEOPLE ? table->kind->brief : table->kind->full, ',');
    array_each (name, &names) {
        if (strcmp(*name, "+") == 0) {
            array_each (key, &table->keys) {
                if (!is_shown(table, key->name))
                    array_add(&table->shown, *key);
            }
        } else if (**name == '?') {
            const struct column *own = find_own(table, *name + 1);
            struct column column = own ? *own : param_column(table_keep(table, *name + 1));
            if (has_content(table, &column))
                array_add(&table->shown, column);
        } else if (!is_shown(table, *name) &&
                   !(audience == FOR_PEOPLE && strings_has(&table->implied, *name))) {
            show_columns(table, *name, audience);
        }
    }
    strings_finish(&names);
}

static void hide_empty_columns(struct table *table)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->shown.len; i++) {
        if (has_content(table, &table->shown.items[i]))
            table->shown.items[kept++] = table->shown.items[i];
    }
    table->shown.len = kept;
}

static void keep_top(struct table *table, uint64_t top)
{
    ARRAY(uint64_t) seen = {0};
    size_t kept = 0;
    array_each (row, &table->rows) {
        while (seen.len <= (*row)->section)
            array_add(&seen, 0);
        if (seen.items[(*row)->section]++ < top)
            table->rows.items[kept++] = *row;
        else
            row_destroy(*row);
    }
    table->omitted = table->rows.len - kept;
    table->rows.len = kept;
    array_finish(&seen);
}

bool table_flags_given(const struct report_options *options)
{
    return options->rows || options->columns || options->sort || options->group_by ||
           options->top || options->total || options->no_header;
}

void table_arrange(struct table *table, const struct report_options *options,
                   enum audience audience)
{
    if (table->kind->rank && (audience == FOR_PEOPLE || options->top))
        table_sort(table, table->kind->rank, "--sort");
    if (options->sort)
        table_sort(table, options->sort, "--sort");

    /* Before rows are cut, so that a param is valid whichever rows have it. */
    if (options->columns)
        show_columns(table, options->columns, audience);
    else
        show_default_columns(table, audience);

    if (options->top)
        keep_top(table, options->top);
    if (options->total) {
        array_each (total, &table->totals)
            array_add(&table->rows, *total);
        table->totals.len = 0;
    }
    if (!options->columns && audience == FOR_PEOPLE)
        hide_empty_columns(table);
    table->no_header = options->no_header;
}
