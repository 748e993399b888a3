/* Render passes and framebuffers, and what a pass draws into when it begins. */
#ifndef UTC_LAYER_RENDER_PASSES_H
#define UTC_LAYER_RENDER_PASSES_H

#include "layer/device/device.h"
#include "layer/write/span.h"

struct render_pass {
    struct object object;
    struct pass_shape shape; /* without a size */
    uint32_t subpass_count;
    uint32_t view_masks[];
};

/* NULL if memory ran out when it was created. */
static inline const struct render_pass *render_pass_of(struct device *device, VkRenderPass handle)
{
    return registry_find(&device->objects, OBJECT_RENDER_PASS, HANDLE_KEY(handle));
}

/* Fills in a zeroed shape, but for its size. */
void pass_shape_from_rendering(struct pass_shape *shape, struct device *device,
                               const VkRenderingInfo *info);

/* The view of a pass's first attachment, or a null handle. */
VkImageView first_view_of_pass(struct device *device, const VkRenderPassBeginInfo *info);
VkImageView first_view_of_rendering(const VkRenderingInfo *info);

#endif
