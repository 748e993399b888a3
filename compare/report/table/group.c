#include "compare/report/table/group.h"

static const char flag[] = "--group-by";
static const char missing[] = "(none)";

static struct cell get_key(const void *item, const struct column *column)
{
    const struct group_row *row = item;
    return cell_of_text(row->keys ? xstrdup(row->keys[column->offset]) : NULL);
}

static struct strings values_of(const struct table *members, size_t row)
{
    struct strings values = {0};
    for (size_t i = 0; row < members->rows.len && i < members->shown.len; i++)
        array_add(&values,
                  cell_format(&members->shown.items[i], members->rows.items[row], FOR_PROGRAMS));
    return values;
}

void group_rows(struct table *table, struct table *members, const struct grouping *grouping)
{
    struct strings names = {0};
    table_split_names(&names, grouping->within, flag);
    size_t first_key = names.len;
    table_split_names(&names, grouping->keys, flag);
    for (size_t i = 0; i < names.len; i++) {
        const struct column *column =
            array_push(&members->shown, table_find(members, names.items[i], flag));
        if (i >= first_key)
            array_add(&table->keys, (struct column){table_keep(table, column->name), CELL_TITLE,
                                                    .offset = i - first_key, .get = get_key});
    }
    char *order = strings_join_and_finish(&names, ",");
    table_sort(members, order, flag);
    free(order);

    struct strings values = values_of(members, 0);
    for (size_t first = 0, end = 1; end <= members->rows.len; end++) {
        struct strings next = values_of(members, end);
        if (!strings_equal(&values, &next)) {
            struct group_row *group = table_add(table);
            group->keys = table_own(table, xcalloc(table->keys.len, sizeof(*group->keys)));
            for (size_t i = first_key; i < values.len; i++)
                group->keys[i - first_key] =
                    *values.items[i] ? table_keep(table, values.items[i]) : missing;
            grouping->add_up(table, group, members->rows.items + first, end - first);
            first = end;
        }
        strings_finish(&values);
        values = next;
    }
}

const char *group_key(const struct table_row *row, const struct column *key)
{
    const char *value = ((const struct group_row *)row)->keys[key->offset];
    return value == missing ? NULL : value;
}
