/* The course of a submit, which is the same for both forms of its info. */
#ifndef UTC_LAYER_SUBMIT_H
#define UTC_LAYER_SUBMIT_H

#include "layer/submit/plan.h"

struct submit_call {
    VkQueue queue;
    uint32_t count;
    const void *infos;
    VkFence fence;
    PFN_vkVoidFunction next;

    /* Appends one batch and its buffers to the plan's input. False if memory ran out. */
    bool (*read)(struct plan *plan, const void *infos, uint32_t index);
    /* Calls down with the planned batches, or with the application's own if the plan is NULL. */
    VkResult (*send)(const struct submit_call *call, const struct plan *plan, VkFence fence);
};

VkResult submit_call_run(const struct submit_call *call);

#endif
