/* --group-by: one row for all the rows of another table that agree in some columns. */
#ifndef UTC_GROUP_H
#define UTC_GROUP_H

#include "compare/report/table/table.h"

/* The rows of a grouped table begin with this. */
struct group_row {
    struct table_row row;
    const char **keys; /* the value of each of table.keys; NULL for a total */
};

struct grouping {
    const char *within; /* columns that always keep rows apart */
    const char *keys;   /* as the user gave them; they become table.keys */
    void (*add_up)(struct table *table, struct group_row *group, struct table_row *const *members,
                   size_t count);
};

/* Reorders the members. Exits on an unknown key. */
void group_rows(struct table *table, struct table *members, const struct grouping *grouping);

/* The value of one of table.keys; NULL where the group lacks it. */
const char *group_key(const struct table_row *row, const struct column *key);

#endif
