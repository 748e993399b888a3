/* A list of values that a page refers to by their places. Each is in it once, and it has a limit.
 */
#ifndef UTC_PAGE_POOL_H
#define UTC_PAGE_POOL_H

#include "common/map.h"
#include "compare/report/formats/json_value.h"

struct page_pool {
    struct strings texts; /* each value as JSON */
    struct map places;
    size_t bytes, limit;
};

void page_pool_init(struct page_pool *pool, size_t limit);
/* Takes an array, and returns one of its items' places; null stays null. If they do not all fit, it
 * adds none of them and returns NULL. */
json_t *page_pool_add(struct page_pool *pool, json_t *items);
/* Writes the list, and finishes the pool. */
void page_pool_write(struct page_pool *pool, struct json_stream *stream, const char *key);

#endif
