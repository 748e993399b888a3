#include "common/map.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/alloc.h"

struct map_slot {
    uint64_t key;
    uint32_t value;
    bool used;
};

static struct map_slot *find(const struct map *map, uint64_t key)
{
    size_t mask = map->capacity - 1, i = (size_t)(key * 0x9e3779b97f4a7c15u >> 32) & mask;
    while (map->slots[i].used && map->slots[i].key != key)
        i = (i + 1) & mask;
    return &map->slots[i];
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = xcalloc(map->capacity, sizeof(*map->slots));
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].used)
            *find(map, old.slots[i].key) = old.slots[i];
    }
    free(old.slots);
}

uint32_t map_get(const struct map *map, uint64_t key)
{
    const struct map_slot *slot = map->len ? find(map, key) : NULL;
    return slot && slot->used ? slot->value : MAP_NONE;
}

uint32_t *map_slot(struct map *map, uint64_t key)
{
    if (2 * map->len >= map->capacity)
        grow(map);
    struct map_slot *slot = find(map, key);
    if (!slot->used) {
        *slot = (struct map_slot){key, MAP_NONE, true};
        map->len++;
    }
    return &slot->value;
}

void map_finish(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}

uint32_t *map_none_array(size_t len)
{
    return memset(xreallocarray(NULL, len, sizeof(uint32_t)), 0xff, len * sizeof(uint32_t));
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length)
{
    return XXH3_64bits_withSeed(bytes, length, seed);
}

uint64_t hash_number(uint64_t seed, uint64_t number)
{
    return hash_bytes(seed, &number, sizeof(number));
}
