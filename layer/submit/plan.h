/*
 * Decides where our own command buffers go among the application's, and records them. Each batch
 * becomes: reset, the application's buffers, copy. This knows neither form of submit info.
 */
#ifndef UTC_LAYER_PLAN_H
#define UTC_LAYER_PLAN_H

#include "layer/submit/submission.h"

#define PLAN_OURS UINT32_MAX

/* One of the application's batches. */
struct batch {
    uint32_t buffer_count;
    bool rigid; /* it cannot be given more buffers, so ours go in batches beside it */
    bool ends_frame;
};

struct plan_entry {
    VkCommandBuffer handle;
    uint32_t source; /* its index in the application's batch, or PLAN_OURS */
};

struct plan_batch {
    uint32_t source; /* the application's batch, or PLAN_OURS */
    uint32_t first, count;
};

/* A queue keeps one, so that its arrays are reused. */
struct plan {
    /* Input. */
    VECTOR(struct batch) batches;
    VECTOR(VkCommandBuffer) buffers; /* of all batches in turn */

    /* Output. */
    VECTOR(struct plan_batch) planned;
    VECTOR(struct plan_entry) entries;

    struct submission *submission;
    VkCommandBuffer open; /* ours, if it is the last entry so far */
    bool failed;
};

/*
 * Lists the submission's executions and plans them. If the submission has a reason, or gains one
 * because the driver is out of memory, the plan only resets. False if the host's memory ran out.
 */
bool plan_build(struct plan *plan, struct submission *submission);
void plan_finish(struct plan *plan);

static inline bool plan_adds_buffers(const struct plan *plan)
{
    return plan->entries.count > plan->buffers.count;
}

#endif
