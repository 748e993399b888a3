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
    VkResult (*send)(const struct submit_call *call, const struct rewrite *rewrite, VkFence fence);
};

VkResult submit_call_run(const struct submit_call *call);

#endif
