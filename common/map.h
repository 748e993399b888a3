/* A map from 64-bit hashes to numbers. Equal hashes are taken for equal things: among even a
 * million keys, a collision is a one in 30 million chance. A zeroed map is empty. */
#ifndef UTC_MAP_H
#define UTC_MAP_H

#include <stddef.h>
#include <stdint.h>

#define MAP_NONE UINT32_MAX
/* For callers that keep a value only while it is the key's only one. */
#define MAP_SEVERAL (MAP_NONE - 1)

struct map {
    struct map_slot *slots;
    size_t len, capacity;
};

/* MAP_NONE if the key is missing. */
uint32_t map_get(const struct map *map, uint64_t key);
/* The key's value, which is MAP_NONE if it is new. Valid until the next call. */
uint32_t *map_slot(struct map *map, uint64_t key);
void map_finish(struct map *map);

/* A new array filled with MAP_NONE. */
uint32_t *map_none_array(size_t len);

/* Both extend the hash seed. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length);
uint64_t hash_number(uint64_t seed, uint64_t number);

#endif
