/* Makes the application's images readable where that is safe, and says how to read each. */
#ifndef UTC_LAYER_INSPECT_IMAGES_H
#define UTC_LAYER_INSPECT_IMAGES_H

#include "layer/inspect/outputs.h"

/* The `inspected` part of a view. */
struct view_facts {
    struct object object;
    VkImage image;
    VkFormat format;
    VkImageSubresourceRange range; /* a 3D view has a layer for each slice */
};

VkImageAspectFlags aspects_of_format(VkFormat format);
/* That of the texels which a copy of one aspect gives. */
VkFormat format_of_aspect(VkFormat format, VkImageAspectFlags aspect);

/* Both are NULL for a null handle, and if memory ran out when it was created. */
const struct view_facts *view_of(struct device *device, VkImageView view);
struct resource *resource_of_view(struct device *device, VkImageView view);

/*
 * Completes a copy that has its image, layout and area. It may have an aspect, and the format of a
 * view. It gets a reason if it has none and cannot be read. False if the image has no such layer.
 */
bool picture_copy_from_image(struct picture_copy *copy, struct device *device, uint32_t level,
                             uint32_t layer);
/* Each completes a copy and lists it as an output, unless there is no such layer. The second takes
 * the image from a view, and the layer from the copy. */
bool image_write_layer(struct output_list *list, struct picture_copy copy, uint32_t level,
                       uint32_t layer);
bool view_write_layer(struct output_list *list, VkImageView view, struct picture_copy copy);

#endif
