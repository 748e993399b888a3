#include "layer/base/hash.h"

#include <stdlib.h>

static int compare_hashes(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

uint64_t hash_set(uint64_t *hashes, size_t count)
{
    uint64_t hash = 0;
    if (count > 1)
        qsort(hashes, count, sizeof *hashes, compare_hashes);
    for (size_t i = 0; i < count; i++) {
        if (hashes[i] && (!i || hashes[i] != hashes[i - 1]))
            hash = hash_step(hash, hashes[i]);
    }
    return hash;
}
