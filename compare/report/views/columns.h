/* What the tables whose rows are struct change_row have in common. */
#ifndef UTC_COLUMNS_H
#define UTC_COLUMNS_H

#include "compare/report/views/tables.h"

#define ROW_TYPE struct change_row
#define AT(field) .offset = offsetof(struct change_row, field)

/* These read the side that the column has as its offset. */
#define SIDE_OF(owner) ((owner)->sides[column->offset])
#define OF_SIDE(array) ((array)[column->offset])

/* finding_columns.c */
struct cell change_get_alias(const void *item, const struct column *column);
struct cell change_get_workload(const void *item, const struct column *column);
struct cell change_get_evidence(const void *item, const struct column *column);
struct cell change_get_picture(const void *item, const struct column *column); /* the workload's */
struct cell change_get_impact(const void *item, const struct column *column);

/* clang-format off */
#define BOTH_SIDES(name, type, getter)                                                             \
    {name "_a", type, .offset = SIDE_A, .get = (getter)},                                          \
    {name "_b", type, .offset = SIDE_B, .get = (getter)}

#define CHANGE_COLUMNS                                                                             \
    {"alias", CELL_TEXT, .get = change_get_alias},                                                        \
    {"evidence", CELL_TEXT, .get = change_get_evidence},                                                  \
    {"a", CELL_DURATION, AT(total.change.ns[SIDE_A]), .heading = "A"},                             \
    {"b", CELL_DURATION, AT(total.change.ns[SIDE_B]), .heading = "B"},                             \
    {"delta", CELL_DELTA, AT(total.change.delta_ns)},                                              \
    {"delta_low", CELL_DELTA, AT(total.change.low_ns)},                                            \
    {"delta_high", CELL_DELTA, AT(total.change.high_ns)},                                          \
    {"impact", CELL_DURATION, .get = change_get_impact},                                                  \
    {"change", CELL_CHANGE, AT(total.change.percent)},                                             \
    {"interval", CELL_INTERVAL, AT(total.change.low_percent)},                                     \
    {"low", CELL_CHANGE, AT(total.change.low_percent)},                                            \
    {"high", CELL_CHANGE, AT(total.change.high_percent)}
/* clang-format on */

#define CHANGE_FULL "evidence,a,b,delta,change,low,high"

#endif
