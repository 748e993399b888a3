/* The query pools of one type for one queue family. A pool is reused once its owner returns it. */
#ifndef UTC_LAYER_QUERY_CACHE_H
#define UTC_LAYER_QUERY_CACHE_H

#include <pthread.h>

#include "layer/api/headers.h"

enum { POOL_QUERIES = 128 };

/* It has one owner at a time, so handing out its queries takes no lock. */
struct query_pool {
    VkQueryPool handle;
    /* Resets the whole pool. Recorded in advance, because a submit cannot do without a reset. */
    VkCommandBuffer reset;
    struct query_cache *cache;
    const void *owner;
    uint32_t used;
    struct query_pool *next_spare;
};

struct query_cache {
    struct family *family;
    VkQueryPoolCreateInfo info;
    /* A copied result is this many 64-bit values, and then a word that is set if they arrived. */
    uint32_t value_count;
    uint32_t slot_words; /* the room for each result in a list of this type, and for its guests */

    pthread_mutex_t lock; /* for the rest */
    VkCommandPool reset_commands;
    struct query_pool *spare;
};

/* The statistics are 0 unless the type is VK_QUERY_TYPE_PIPELINE_STATISTICS. */
void query_cache_init(struct query_cache *cache, struct family *family, VkQueryType type,
                      VkQueryPipelineStatisticFlags statistics);
/* Every pool must have been returned. */
void query_cache_finish(struct query_cache *cache);

/* NULL when memory has run out. */
struct query_pool *query_cache_take(struct query_cache *cache);
/* The GPU must be done with it. */
void query_pool_return(struct query_pool *pool);

#endif
