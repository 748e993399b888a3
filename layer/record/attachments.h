/* What we remember of render passes, images and views, to describe a pass when it begins. */
#ifndef UTC_LAYER_ATTACHMENTS_H
#define UTC_LAYER_ATTACHMENTS_H

#include "layer/loader/device.h"
#include "layer/write/span.h"

struct render_pass {
    struct pass_shape shape; /* without a size */
    uint32_t subpass_count;
    uint32_t view_masks[];
};

/* NULL if memory ran out when it was created. */
static inline const struct render_pass *render_pass_of(struct device *device, VkRenderPass handle)
{
    return device_object(device, OBJECT_RENDER_PASS, HANDLE_KEY(handle));
}

/* Fills in a zeroed shape, but for its size. */
void pass_shape_from_rendering(struct pass_shape *shape, struct device *device,
                               const VkRenderingInfo *info);

#endif
