#ifndef UTC_GATHER_HASH_H
#define UTC_GATHER_HASH_H

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

/* Chains: pass one text's hash as the seed of the next. Equal on every machine and release. */
static inline uint64_t hash_text(uint64_t seed, const char *text)
{
    return XXH64(text, strlen(text), seed);
}

#endif
