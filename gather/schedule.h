/* The order in which a loop runs the aliases. Pure: the same inputs give the same order on any
 * machine, whatever other workloads there are and however many loops follow. */
#ifndef UTC_GATHER_SCHEDULE_H
#define UTC_GATHER_SCHEDULE_H

#include <stddef.h>
#include <stdint.h>

/* Fills order with a permutation of 0 to aliases - 1. In each block of as many loops as there are
 * aliases, every alias takes every place once. */
void schedule_order(uint64_t seed, const char *workload, uint32_t loop, size_t aliases,
                    size_t *order);

#endif
