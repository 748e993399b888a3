#include "compare/report/page/page_pool.h"

#include <string.h>

void page_pool_init(struct page_pool *pool, size_t limit)
{
    *pool = (struct page_pool){json_array(), .limit = limit};
}

/* As it is written in the page, where a < takes six bytes, with the comma and blank after it. */
static size_t size_in_page(const char *text)
{
    size_t size = strlen(text) + strlen(", ");
    for (const char *angle = text; (angle = strchr(angle, '<')); angle++)
        size += strlen("u003c");
    return size;
}

json_t *page_pool_add(struct page_pool *pool, json_t *items)
{
    size_t count = json_array_size(items), bytes = pool->bytes;
    uint64_t *keys = xcalloc(count, sizeof(*keys));
    for (size_t i = 0; i < count; i++) {
        char *text = json_dumps(json_array_get(items, i), JSON_ENCODE_ANY);
        keys[i] = hash_bytes(0, text, strlen(text));
        bytes += map_get(&pool->places, keys[i]) == MAP_NONE && !(i && keys[i] == keys[i - 1])
                     ? size_in_page(text)
                     : 0;
        free(text);
    }
    json_t *places = bytes <= pool->limit ? json_array() : NULL;
    for (size_t i = 0; places && i < count; i++) {
        json_t *item = json_array_get(items, i);
        uint32_t *place = map_slot(&pool->places, keys[i]);
        if (*place == MAP_NONE) {
            *place = (uint32_t)json_array_size(pool->values);
            json_array_append(pool->values, item);
        }
        json_array_append_new(places, json_is_null(item) ? json_null() : json_integer(*place));
    }
    pool->bytes = places ? bytes : pool->bytes;
    free(keys);
    json_decref(items);
    return places;
}

json_t *page_pool_take(struct page_pool *pool)
{
    map_finish(&pool->places);
    return pool->values;
}
