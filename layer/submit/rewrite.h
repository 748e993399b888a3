/*
 * Decides where our own command buffers go among the application's, and records them. Each batch
 * becomes: reset, stamp, the application's buffers, stamp, copy. submit1.c and submit2.c translate
 * from and to Vulkan's structures.
 */
#ifndef UTC_LAYER_REWRITE_H
#define UTC_LAYER_REWRITE_H

#include "layer/retire/submission.h"

/* The source of a buffer or a batch that the layer added. */
#define SOURCE_LAYER UINT32_MAX

/* One of the application's batches. */
struct batch {
    uint32_t buffer_count;
    bool fixed_length; /* it cannot be given more buffers, so ours go in batches beside it */
    bool ends_frame;
};

struct sent_buffer {
    VkCommandBuffer handle;
    uint32_t source; /* its index in the application's batch, or SOURCE_LAYER */
};

struct sent_batch {
    uint32_t source; /* the application's batch, or SOURCE_LAYER */
    uint32_t first, count;
};

/* A queue keeps one, so that its arrays and command buffers are reused. */
struct rewrite {
    struct fenced_cache fenced;
    struct label_watch picture_labels;

    /* Input. */
    VECTOR(struct batch) batches;
    VECTOR(VkCommandBuffer) buffers; /* of all batches in turn */

    /* Output. */
    VECTOR(struct sent_batch) sent_batches;
    VECTOR(struct sent_buffer) sent_buffers;

    struct submission *submission;
    VkCommandBuffer open; /* ours, if it is the last entry so far */
    bool failed;
};

void rewrite_init(struct rewrite *rewrite, const struct family *family);
/*
 * Lists the submission's executions and fills in the output. If the submission is not to be timed,
 * or the driver runs out of memory, only resets are added. False if the host's memory ran out.
 */
bool rewrite_build(struct rewrite *rewrite, struct submission *submission);
void rewrite_finish(struct rewrite *rewrite);

static inline bool rewrite_adds_buffers(const struct rewrite *rewrite)
{
    return rewrite->sent_buffers.count > rewrite->buffers.count;
}

#endif
