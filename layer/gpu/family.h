/* A queue family: what its queues share, and the commands of our own that we record for them. */
#ifndef UTC_LAYER_FAMILY_H
#define UTC_LAYER_FAMILY_H

#include "layer/device/device.h"
#include "layer/gpu/picture_memory.h"
#include "layer/gpu/query_list.h"

/*
 * The counters that one query reads. A compute queue allows only the last set, and a draw with mesh
 * shaders only the second.
 */
enum counter_set { COUNT_DRAW, COUNT_FRAGMENTS, COUNT_DISPATCH, COUNTER_SETS };

enum { SPARE_RECORDINGS = 16 };

struct family {
    struct device *device;
    uint32_t index, valid_bits, queue_count;
    enum reason why_untimed; /* set if nothing on this family can be timed */
    struct query_cache timestamps;
    struct page_cache pages;
    struct recording *_Atomic spare_recordings[SPARE_RECORDINGS]; /* record/recording.h */

    /* For an inspecting run. Counts are guests in the lists of timestamps. */
    struct query_cache counts[COUNTER_SETS];
    struct picture_memory recorded_pictures, kept_pictures;
};

void family_init(struct family *family, struct device *device, uint32_t index,
                 const VkQueueFamilyProperties *properties);
/* Every query pool must have been returned. */
void family_finish(struct family *family);

/* For command buffers of the layer's own. Each gives a null handle or false on failure. */
VkCommandPool family_create_pool(const struct family *family, VkCommandPoolCreateFlags flags);
VkCommandBuffer family_allocate_commands(const struct family *family, VkCommandPool pool);
bool family_begin_commands(const struct family *family, VkCommandBuffer commands,
                           VkCommandBufferUsageFlags usage);

/* Takes a query and resets it, outside any pass. */
struct query timestamp_prepare(struct query_list *stamps, VkCommandBuffer commands);
/* Does nothing if the query is missing. */
void timestamp_write(const struct family *family, VkCommandBuffer commands, struct query query);

/* Makes what was copied visible to the host. */
void barrier_for_host(const struct family *family, VkCommandBuffer commands);
/* Lets earlier copies finish before later ones start. */
void barrier_between_copies(const struct family *family, VkCommandBuffer commands);
/* Lets all earlier work finish before any later work starts. */
void barrier_for_all(const struct family *family, VkCommandBuffer commands);
/*
 * Call after the timestamp that starts a span, outside a pass. A timestamp holds back nothing, so
 * without this the span's work could run early and be counted for its neighbour. No cache is
 * flushed.
 */
void barrier_after_start(const struct family *family, VkCommandBuffer commands);
/* Call where a buffer with timestamps ends, outside a pass. Only lavapipe needs it. */
void barrier_at_end(const struct family *family, VkCommandBuffer commands);
/* Call after any other timestamp outside a pass. Does nothing unless the driver would take it late.
 */
void barrier_after_stamp(const struct family *family, VkCommandBuffer commands);

#endif
