/* The course of a submit, which is the same for both forms of its info. */
#ifndef UTC_LAYER_SUBMIT_H
#define UTC_LAYER_SUBMIT_H

#include "layer/submit/rewrite.h"

struct submit_call {
    VkQueue queue;
    uint32_t count;
    const void *infos;
    VkFence fence;
    PFN_vkVoidFunction next;

    /* Appends one batch and its buffers to the rewrite's input. False if memory ran out. */
    bool (*read)(struct rewrite *rewrite, const void *infos, uint32_t index);
    /* Calls down with the rewritten batches, or with the application's own if given NULL. */
    VkResult (*send)(struct submit_call *call, const struct rewrite *rewrite, VkFence fence);

    uint64_t start_ns, end_ns; /* of the driver's call, for cpu_submit */
};

VkResult submit_call_run(struct submit_call *call);

/* `send` brackets its call down with these. The second returns the result. */
void submit_call_start_clock(struct submit_call *call);
VkResult submit_call_stop_clock(struct submit_call *call, VkResult result);

#endif
