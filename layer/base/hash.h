/* The hash behind shaders= and variant=. Stored traces are matched by it: never change it. */
#ifndef UTC_LAYER_HASH_H
#define UTC_LAYER_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_step(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u + 1;
    return hash ^ hash >> 29;
}

static inline uint64_t hash_memory(uint64_t hash, const void *data, size_t size)
{
    const char *bytes = data;
    uint64_t word, tail = 0;
    size_t at = 0;
    for (; size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        hash = hash_step(hash, word);
    }
    memcpy(&tail, bytes + at, size - at);
    return hash_step(hash_step(hash, tail), size);
}

/* Order, repeats and zeroes make no difference, and an empty set gives 0. Sorts the hashes. */
uint64_t hash_set(uint64_t *hashes, size_t count);

#endif
