/* Sorting and grouping the rows of a table by some of its columns. */
#include <math.h>

#include "compare/report/table/table.h"

/* A row, with the cells that it is sorted by. */
struct sorted_row {
    struct table_row *row;
    size_t place;
    struct cell *cells;
};

struct order {
    struct strings names; /* each may begin with - or + */
    ARRAY(struct column) columns;
    struct sorted_row *rows;
    struct cell *cells;
};

static int compare_cells(const struct order *order, const struct cell *a, const struct cell *b)
{
    for (size_t i = 0; i < order->names.len; i++) {
        int sign = cell_compare(&a[i], &b[i]);
        bool reversed =
            *order->names.items[i] == '-' && !cell_is_empty(&a[i]) && !cell_is_empty(&b[i]);
        if (sign)
            return reversed ? -sign : sign;
    }
    return 0;
}

static int compare_rows(const void *left, const void *right, void *order)
{
    const struct sorted_row *a = left, *b = right;
    int sign = compare_cells(order, a->cells, b->cells);
    return sign ? sign : ORDER(a->place, b->place);
}

/* A param that holds a number sorts as one. */
static struct cell with_number(struct cell cell)
{
    char *end = NULL;
    double number = cell.text ? strtod(cell.text, &end) : cell.number;
    cell.number = end && *end ? NAN : number;
    return cell;
}

/* Sorts the table. */
static void order_init(struct order *order, struct table *table, const char *list, const char *flag)
{
    *order = (struct order){.names = table_split_names(list, flag)};
    array_each (name, &order->names)
        array_add(&order->columns,
                  table_find(table, *name + (**name == '-' || **name == '+'), flag));
    size_t count = table->rows.len, width = order->columns.len;
    order->rows = xcalloc(count, sizeof(*order->rows));
    order->cells = xcalloc(count * width, sizeof(*order->cells));
    for (size_t i = 0; i < count; i++) {
        struct sorted_row *sorted = &order->rows[i];
        *sorted = (struct sorted_row){table->rows.items[i], i, &order->cells[i * width]};
        for (size_t k = 0; k < width; k++)
            sorted->cells[k] = with_number(cell_read(table, &order->columns.items[k], sorted->row));
    }
    qsort_r(order->rows, count, sizeof(*order->rows), compare_rows, order);
    for (size_t i = 0; i < count; i++)
        table->rows.items[i] = order->rows[i].row;
}

static void order_finish(struct order *order)
{
    strings_finish(&order->names);
    array_finish(&order->columns);
    free(order->rows);
    free(order->cells);
}

void table_sort(struct table *table, const char *list, const char *flag)
{
    struct order order;
    order_init(&order, table, list, flag);
    order_finish(&order);
}

#define ROW_TYPE struct table_row
TEXT_GETTER(get_key, row->keys, row->keys[column->which] ? row->keys[column->which] : "(none)")

void table_group(struct table *table, struct table members, const char *within, const char *keys,
                 void (*add_up)(struct table *table, struct table_row *const *rows, size_t count))
{
    static const char flag[] = "--group-by";
    struct strings names = table_split_names(keys, flag);
    for (size_t i = 0; i < names.len; i++)
        array_add(&table->keys, (struct column){table_find(&members, names.items[i], flag).name,
                                                CELL_TITLE, .get = get_key, .which = i});
    struct order order;
    order_init(&order, &members, words("%s,%s", within, keys), flag);
    for (size_t first = 0, end = 1; end <= members.rows.len; end++) {
        const struct cell *cells = order.rows[first].cells;
        if (end < members.rows.len && compare_cells(&order, cells, order.rows[end].cells) == 0)
            continue;
        const char **values = xcalloc(names.len, sizeof(*values));
        for (size_t i = 0, k = order.columns.len - names.len; i < names.len; i++, k++) {
            const char *text = cell_text(cells[k], order.columns.items[k].type, FOR_PROGRAMS);
            values[i] = *text ? words("%s", text) : NULL;
        }
        add_up(table, members.rows.items + first, end - first);
        (*array_last(&table->rows))->keys = *array_push(&table->owned, values);
        first = end;
    }
    order_finish(&order);
    strings_finish(&names);
    table_finish(&members);
}
