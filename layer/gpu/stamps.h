/* The timestamps that some commands write, and the commands that reset them and copy them out. */
#ifndef UTC_LAYER_STAMPS_H
#define UTC_LAYER_STAMPS_H

#include "layer/gpu/family.h"
#include "layer/vector.h"

/* A stamp is a slot, which numbers the timestamps of one struct stamps from 0, or one of these. */
typedef uint32_t stamp_t;
#define STAMP_DEFERRED UINT32_C(0xffffff00) /* wanted where it may be illegal; settled later */
#define STAMP_MISSING(reason) (STAMP_DEFERRED + (reason))

/* A stamp of inner commands whose slot 0 has become `base`, which may itself be missing. */
static inline stamp_t stamp_renumber(stamp_t stamp, stamp_t base)
{
    return stamp >= STAMP_DEFERRED ? stamp : base >= STAMP_DEFERRED ? base : base + stamp;
}

/* Consecutive slots whose values lie together: in queries, or in a page they were saved to. */
struct run {
    const struct chunk *chunk;
    const struct page *page;
    uint32_t first, count, slot;
};

/* Memory for results, addressed by slot. */
struct landing {
    VECTOR(struct page *) pages;
};

/* Empty when zeroed but for the family. */
struct stamps {
    struct family *family;
    uint32_t slot_count;
    VECTOR(struct run) runs;       /* exactly what is written: waiting on more could hang a GPU */
    VECTOR(struct chunk *) chunks; /* to reset before each execution; some are adopted */
    struct chunk *current;
    struct landing saved;
    uint32_t saved_count;
};

/* Finish this before any stamps that it adopted. */
void stamps_finish(struct stamps *stamps);

/* Takes `views` queries, as a timestamp does in a multiview pass. Resets them first if asked. */
stamp_t stamps_write(struct stamps *stamps, VkCommandBuffer commands, uint32_t views, bool reset);
/* Each gives the slots of inner new numbers, and returns the first. Adopted queries are reset and
 * copied with our own. Saving copies their values now, so that inner may run again. */
stamp_t stamps_adopt(struct stamps *stamps, const struct stamps *inner);
stamp_t stamps_save(struct stamps *stamps, const struct stamps *inner, VkCommandBuffer commands);

void stamps_reset(const struct stamps *stamps, VkCommandBuffer commands);
/* Slot 0 goes to slot `base` of the landing, which grows as needed. False if it could not. */
bool stamps_copy(const struct stamps *stamps, VkCommandBuffer commands, struct landing *landing,
                 uint32_t base);

static inline bool stamps_used(const struct stamps *stamps)
{
    return stamps->runs.count || stamps->chunks.count;
}

/* NULL until the GPU has delivered it. */
const struct query_result *landing_result(const struct landing *landing, uint32_t slot);
void landing_finish(struct landing *landing, struct family *family);

/* Makes what was copied visible to the host. */
void barrier_for_host(const struct family *family, VkCommandBuffer commands);
/* Lets all earlier work finish before any later work starts. */
void barrier_for_all(const struct family *family, VkCommandBuffer commands);
/* Call after a timestamp outside a pass. Does nothing unless the driver would take it late. */
void barrier_after_stamp(const struct family *family, VkCommandBuffer commands);

#endif
