#include "gather/plan/looks.h"

/*
 * The shares add up to 1. The early looks get most, because with few runs a smaller share widens an
 * interval far more than it does with many. tests/unit/test_stopping.c tries them on recorded
 * noise.
 */
const struct record_look planned_looks[] = {
    {3, 0.02},   {4, 0.3},    {5, 0.2},     {6, 0.1},      {8, 0.07},
    {10, 0.07},  {14, 0.05},  {20, 0.05},   {30, 0.05},    {50, 0.05},
    {100, 0.02}, {200, 0.01}, {500, 0.005}, {1000, 0.005}, {0},
};

uint64_t looks_next(uint64_t loops)
{
    const struct record_look *look = planned_looks;
    while (look->loops && look->loops <= loops)
        look++;
    return look->loops;
}

void looks_describe(struct record *record, uint64_t comparisons)
{
    record->stopping_rule = xstrdup(RECORD_RULE_LOOKS);
    record->comparisons = comparisons;
    for (const struct record_look *look = planned_looks; look->loops; look++)
        array_add(&record->looks, *look);
}
