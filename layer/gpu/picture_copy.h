/* One layer of one of the application's images, and the commands that copy it into our memory. */
#ifndef UTC_LAYER_PICTURE_COPY_H
#define UTC_LAYER_PICTURE_COPY_H

#include "layer/gpu/family.h"

struct picture_copy {
    /* What its row says. The format is that of the copied texels. */
    uint32_t attachment, layer;
    VkFormat format;
    VkAttachmentLoadOp load_op;
    bool opaque;
    enum reason reason; /* set if it is not copied */

    VkImage image;
    VkImageLayout layout;
    VkImageAspectFlags layout_aspects; /* those that must change their layout together */
    bool is_3d;                        /* all slices of a level then have one layout */
    VkImageSubresourceLayers subresource;
    VkOffset3D offset;
    VkExtent2D extent;

    struct slice slice; /* its owner releases it */
};

VkDeviceSize picture_copy_bytes(const struct picture_copy *copy);
/*
 * Waits for all earlier work, fills the slice, and leaves the image in the layout that it had.
 * Must stand outside any pass or gap.
 */
void picture_copy_record(const struct picture_copy *copy, const struct family *family,
                         VkCommandBuffer commands);

#endif
