/*
 * From a Vulkan handle to our state for it. Lookups take no lock: nodes are emptied and reused but
 * never unlinked, and Vulkan forbids using a handle while it is being created or destroyed.
 */
#ifndef UTC_LAYER_HANDLE_MAP_H
#define UTC_LAYER_HANDLE_MAP_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { HANDLE_MAP_BITS = 13 };

struct handle_node {
    _Alignas(8) _Atomic uint64_t key; /* 0 while the node is free */
    void *value;
    struct handle_node *next;
    uint32_t uses; /* a driver may give equal objects the same handle */
};

struct handle_map {
    struct handle_node *_Atomic buckets[1 << HANDLE_MAP_BITS];
    pthread_mutex_t lock; /* among writers */
    struct handle_node *reserved;
};

#define HANDLE_MAP_INIT                                                                            \
    {                                                                                              \
        .lock = PTHREAD_MUTEX_INITIALIZER                                                          \
    }

/* Fibonacci hashing. */
static inline uint32_t handle_map_bucket(uint64_t key)
{
    return (uint32_t)(key * 0x9e3779b97f4a7c15u >> (64 - HANDLE_MAP_BITS));
}

/* The key is never 0. */
static inline void *handle_map_find(struct handle_map *map, uint64_t key)
{
    struct handle_node *node =
        atomic_load_explicit(&map->buckets[handle_map_bucket(key)], memory_order_acquire);
    while (node && atomic_load_explicit(&node->key, memory_order_acquire) != key)
        node = node->next;
    return node ? node->value : NULL;
}

/* The map must be zeroed. */
void handle_map_init(struct handle_map *map);
/* Hands each remaining value to destroy. */
void handle_map_finish(struct handle_map *map, void (*destroy)(void *value));

/* Sets aside the memory for one insertion. Only for maps that are never finished. */
bool handle_map_reserve(struct handle_map *map);
/* False if the value was not stored: memory ran out, or the key has one already. */
bool handle_map_insert(struct handle_map *map, uint64_t key, void *value);
/* Returns the value once its last use is gone. Call it before the driver may reuse the handle. */
void *handle_map_remove(struct handle_map *map, uint64_t key);

#endif
