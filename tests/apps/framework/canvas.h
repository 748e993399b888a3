/*
 * An image of any kind, which passes fill with known values. Unlike a target's, it is made with no
 * more usage than it needs, and goes through the layouts that real programs use.
 */
#ifndef UTC_SCENES_CANVAS_H
#define UTC_SCENES_CANVAS_H

#include "tests/apps/framework/target.h"

struct canvas {
    VkImage image;
    VkImageView view;
    VkFormat format;
    VkImageAspectFlags aspects;
    VkImageCreateInfo info; /* zeroed for an image that was made elsewhere */
};

/* Zero means the default: 6 by 4, 2D, one level, layer and sample. Attachment usage is added. */
struct canvas canvas_create(VkImageCreateInfo info);
/* The same image through another view. */
struct canvas canvas_part(struct canvas canvas, uint32_t level, uint32_t first_layer,
                          uint32_t layers);

/* One pass. Zero means the default: all of 6 by 4 and one layer, cleared and stored. */
struct paint {
    enum pass_style style;
    bool imageless;
    VkExtent2D size;
    VkRect2D area;
    uint32_t layers;
    VkClearValue value;
    const VkClearValue *corner; /* if set, for the area's first pixel */
    bool loads, drops;
    VkImageLayout layout, stencil_layout; /* within the pass */
    VkImageLayout final_layout;
    const struct canvas *resolve;
};

/*
 * Unless the pass loads, the image is first moved to its layout. Afterwards a barrier names the
 * layout that it should then have, so that validation sees whether it does.
 */
VkCommandBuffer canvas_paint(VkCommandBuffer cmd, const struct canvas *canvas, struct paint paint);
void canvas_move(VkCommandBuffer cmd, const struct canvas *canvas, VkImageAspectFlags aspects,
                 VkImageLayout from, VkImageLayout to);

#endif
