#include "compare/report/table/group.h"

#include <assert.h>
#include <string.h>

static const char flag[] = "--group-by";
static const char missing[] = "(none)";

static struct cell get_key(const void *item, const struct column *column)
{
    const struct group_row *row = item;
    return cell_of_text(row->keys ? xstrdup(row->keys[column->offset]) : NULL);
}

static void show(struct table *members, const char *list)
{
    struct strings names = {0};
    table_split_names(&names, list, flag);
    array_each (name, &names)
        array_add(&members->shown, table_find(members, *name, flag));
    strings_finish(&names);
}

static void read_values(struct strings *values, const struct table *members, size_t row)
{
    array_each (column, &members->shown)
        array_add(values, cell_format(column, members->rows.items[row], FOR_PROGRAMS));
}

static bool has_values(const struct table *members, size_t row, const struct strings *expected)
{
    struct strings values = {0};
    read_values(&values, members, row);
    bool same = values.len == expected->len;
    for (size_t i = 0; same && i < values.len; i++)
        same = strcmp(values.items[i], expected->items[i]) == 0;
    strings_finish(&values);
    return same;
}

/* Adds the group that starts at the row first, and returns where the next one starts. */
static size_t add_group(struct table *table, const struct table *members, size_t first,
                        const struct grouping *grouping)
{
    struct strings values = {0};
    read_values(&values, members, first);
    assert(values.items && values.len >= table->keys.len);
    size_t end = first + 1;
    while (end < members->rows.len && has_values(members, end, &values))
        end++;

    struct group_row *group = table_add(table);
    group->keys = table_own(table, xcalloc(table->keys.len, sizeof(*group->keys)));
    for (size_t i = 0; i < table->keys.len; i++) {
        const char *value = values.items[values.len - table->keys.len + i];
        group->keys[i] = *value ? table_keep(table, value) : missing;
    }
    grouping->add_up(table, group, members->rows.items + first, end - first, grouping->context);
    strings_finish(&values);
    return end;
}

void group_rows(struct table *table, struct table *members, const struct grouping *grouping)
{
    show(members, grouping->within);
    size_t first_key = members->shown.len;
    show(members, grouping->keys);
    for (size_t i = first_key; i < members->shown.len; i++)
        array_add(&table->keys,
                  (struct column){table_keep(table, members->shown.items[i].name), CELL_TITLE,
                                  .offset = i - first_key, .get = get_key});

    char *order = xasprintf("%s,%s", grouping->within, grouping->keys);
    table_sort(members, order, flag);
    free(order);
    for (size_t first = 0; first < members->rows.len;)
        first = add_group(table, members, first, grouping);
}

const char *group_key(const struct table_row *row, const struct column *key)
{
    const char *value = ((const struct group_row *)row)->keys[key->offset];
    return value == missing ? NULL : value;
}
