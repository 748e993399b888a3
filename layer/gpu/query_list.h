/*
 * The queries that some commands write, and the commands that reset and copy them. A list is of one
 * type, but takes queries of other types as guests if their results fit its slots.
 */
#ifndef UTC_LAYER_QUERY_LIST_H
#define UTC_LAYER_QUERY_LIST_H

#include "layer/base/kind.h"
#include "layer/base/vector.h"
#include "layer/gpu/page_cache.h"
#include "layer/gpu/query_cache.h"

/* A slot numbers the queries of one list from 0. Two kinds of value stand for no query: */
typedef uint32_t slot_t;
#define SLOT_DEFERRED UINT32_C(0xffffff00) /* it may be illegal here, so a later one will serve */
#define SLOT_MISSING(reason) (SLOT_DEFERRED + (reason))

/* The new number of an inner list's slot, when its slot 0 has become `base`. */
static inline slot_t slot_renumber(slot_t slot, slot_t base)
{
    return slot >= SLOT_DEFERRED ? slot : base >= SLOT_DEFERRED ? base : base + slot;
}

/* Consecutive slots whose values lie together: in a pool, or in a page that they were saved to. */
struct query_range {
    const struct query_pool *pool;
    const struct page *page;
    uint32_t first, count, slot;
};

/* Memory for results, addressed by slot. Empty when zeroed but for the cache. */
struct query_results {
    struct query_cache *cache;
    VECTOR(struct page *) pages;
};

struct query_list {
    struct query_cache *cache;
    uint32_t slot_count;
    VECTOR(struct query_range) ranges; /* only what is written: waiting on more could hang a GPU */
    VECTOR(struct query_pool *) pools; /* to reset before each execution; some are adopted */
    struct query_pool *current;
    struct query_results saved;
    uint32_t saved_count;
};

struct query {
    VkQueryPool pool;
    uint32_t index;
    slot_t slot;
};

void query_list_init(struct query_list *list, struct query_cache *cache);
/* Both return its queries; the first keeps its own memory for more. Do either to a list before any
 * that it adopted. */
void query_list_empty(struct query_list *list);
void query_list_finish(struct query_list *list);

/*
 * Takes a query for each view, all in one slot. The caller must write it, unless the slot is
 * missing because memory ran out.
 */
struct query query_list_add(struct query_list *list, uint32_t views);
/* The same for a guest, but with a slot for each view, since a driver may spread a count over them.
 */
struct query query_list_add_guest(struct query_list *list, struct query_cache *cache,
                                  uint32_t views);
/*
 * Both give the slots of an inner list new numbers, and return the first. Adopted queries are reset
 * and copied along with our own. Saving copies their values now, so that they can be written again.
 */
slot_t query_list_adopt(struct query_list *list, const struct query_list *inner);
slot_t query_list_save(struct query_list *list, const struct query_list *inner,
                       VkCommandBuffer commands);

void query_list_reset(const struct query_list *list, VkCommandBuffer commands);
/* Slot 0 goes to slot `base` of the results, which grow as needed. False if they could not. */
bool query_list_copy(const struct query_list *list, VkCommandBuffer commands,
                     struct query_results *results, uint32_t base);

static inline bool query_list_used(const struct query_list *list)
{
    return list->ranges.count || list->pools.count;
}

/* Both give the slot's values, or NULL if the GPU has not delivered them. */
const uint64_t *query_results_get_guest(const struct query_results *results, uint32_t slot,
                                        const struct query_cache *cache);
static inline const uint64_t *query_results_get(const struct query_results *results, uint32_t slot)
{
    return query_results_get_guest(results, slot, results->cache);
}

/* Leaves them empty. */
void query_results_finish(struct query_results *results);

#endif
