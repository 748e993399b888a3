#ifndef UTC_LCS_H
#define UTC_LCS_H

#include <stdint.h>

#include "common/map.h"

/* A long common subsequence: the longest unless the two differ in over a thousand places.
 * Sets partner[j] to the index in a that b[j] pairs with, or to MAP_NONE. Near-linear time. */
void lcs(const uint64_t *a, uint32_t n, const uint64_t *b, uint32_t m, uint32_t *partner);

#endif
