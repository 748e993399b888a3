#include "compare/report/page/page_pool.h"

#include <string.h>

void page_pool_init(struct page_pool *pool, size_t limit)
{
    *pool = (struct page_pool){.limit = limit};
}

/* As it is written in the page, where a < takes six bytes, with the comma and line break after it.
 */
static size_t size_in_page(const char *text)
{
    size_t size = strlen(text) + strlen(", ");
    for (const char *angle = text; (angle = strchr(angle, '<')); angle++)
        size += strlen("u003c");
    return size;
}

static uint32_t *place_of(struct page_pool *pool, const char *text)
{
    return map_slot(&pool->places, hash_bytes(0, text, strlen(text)));
}

json_t *page_pool_add(struct page_pool *pool, json_t *items)
{
    size_t count = pool->texts.len, bytes = pool->bytes;
    json_t *places = json_array();
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        char *text = json_dumps(item, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(15));
        uint32_t *place = place_of(pool, text);
        if (*place == MAP_NONE) {
            *place = (uint32_t)pool->texts.len;
            bytes += size_in_page(*array_push(&pool->texts, text));
        } else {
            free(text);
        }
        json_array_append_new(places, json_is_null(item) ? json_null() : json_integer(*place));
    }
    json_decref(items);
    if (bytes <= pool->limit) {
        pool->bytes = bytes;
        return places;
    }
    while (pool->texts.len > count) {
        char *text = pool->texts.items[--pool->texts.len];
        *place_of(pool, text) = MAP_NONE;
        free(text);
    }
    json_decref(places);
    return NULL;
}

void page_pool_write(struct page_pool *pool, struct json_stream *stream, const char *key)
{
    json_stream_open(stream, key, '[');
    array_each (text, &pool->texts)
        json_stream_add_text(stream, NULL, *text);
    json_stream_close(stream, ']');
    strings_finish(&pool->texts);
    map_finish(&pool->places);
}
