#include "layer/base/handle_map.h"

#include <stdlib.h>

#include "layer/base/vector.h"

void handle_map_init(struct handle_map *map)
{
    pthread_mutex_init(&map->lock, NULL);
}

void handle_map_finish(struct handle_map *map, void (*destroy)(void *value))
{
    for (size_t i = 0; i < COUNT_OF(map->buckets); i++) {
        for (struct handle_node *node = map->buckets[i], *next; node; node = next) {
            next = node->next;
            if (node->value)
                destroy(node->value);
            free(node);
        }
    }
    pthread_mutex_destroy(&map->lock);
}

static struct handle_node *node_in(struct handle_map *map, uint32_t bucket, uint64_t key)
{
    struct handle_node *node = map->buckets[bucket];
    while (node && node->key != key)
        node = node->next;
    return node;
}

bool handle_map_reserve(struct handle_map *map)
{
    struct handle_node *node = calloc(1, sizeof *node);
    if (!node)
        return false;
    pthread_mutex_lock(&map->lock);
    node->next = map->reserved;
    map->reserved = node;
    pthread_mutex_unlock(&map->lock);
    return true;
}

static struct handle_node *new_node(struct handle_map *map)
{
    struct handle_node *node = map->reserved;
    if (!node)
        return calloc(1, sizeof *node);
    map->reserved = node->next;
    return node;
}

static struct handle_node *free_node_in(struct handle_map *map, uint32_t bucket)
{
    struct handle_node *node = node_in(map, bucket, 0);
    if (!node && (node = new_node(map))) {
        node->next = map->buckets[bucket];
        map->buckets[bucket] = node;
    }
    return node;
}

bool handle_map_insert(struct handle_map *map, uint64_t key, void *value)
{
    if (!key)
        return false;
    uint32_t bucket = handle_map_bucket(key);
    bool stored = false;

    pthread_mutex_lock(&map->lock);
    struct handle_node *node = node_in(map, bucket, key);
    if (node) {
        node->uses++;
    } else if ((node = free_node_in(map, bucket))) {
        node->value = value;
        node->uses = 1;
        node->key = key;
        stored = true;
    }
    pthread_mutex_unlock(&map->lock);
    return stored;
}

void *handle_map_remove(struct handle_map *map, uint64_t key)
{
    if (!key)
        return NULL;
    void *value = NULL;

    pthread_mutex_lock(&map->lock);
    struct handle_node *node = node_in(map, handle_map_bucket(key), key);
    if (node && --node->uses == 0) {
        value = node->value;
        node->key = 0;
        node->value = NULL;
    }
    pthread_mutex_unlock(&map->lock);
    return value;
}
