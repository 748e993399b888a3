/*
 * What a classic render pass and its framebuffer will do to their attachments, as noted when they
 * are created. An attachment that the pass does not load is cleared instead.
 */
#ifndef UTC_LAYER_PASS_FACTS_H
#define UTC_LAYER_PASS_FACTS_H

#include "layer/inspect/images.h"

/* One aspect of an attachment, as a pass leaves it. */
struct side {
    enum reason reason;
    VkAttachmentLoadOp load_op;
    VkImageLayout layout;
    bool is_filled; /* we clear it, where the application does not care */
};

enum { MAIN, STENCIL, SIDES };

struct attachment_facts {
    bool is_used;
    bool drawn_to; /* else it is an input, a shading rate or unused, and gets no row */
    bool is_resolved;
    bool starts_undefined;
    VkFormat format;
    struct side sides[SIDES];
};

/* The `inspected` parts of a render pass and of a framebuffer. */
struct pass_facts {
    struct object object;
    uint32_t count;
    struct attachment_facts attachments[];
};

struct framebuffer_facts {
    struct object object;
    uint32_t layers, count; /* it has no views if it is imageless */
    VkImageView views[];
};

static inline VkImageAspectFlags aspect_of(VkFormat format, int side)
{
    const VkImageAspectFlags stencil = VK_IMAGE_ASPECT_STENCIL_BIT;
    return aspects_of_format(format) & (side == STENCIL ? stencil : ~stencil);
}

/* Another queue may be reading such an aspect, and a change of its layout would disturb that. */
static inline bool is_read_only(VkImageLayout layout, int side)
{
    return layout == VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL ||
           layout == VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL ||
           layout == VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL ||
           layout == VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL ||
           layout == (side == STENCIL ? VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL
                                      : VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL);
}

/* A pass that stores nothing leaves alone what it did not write. */
static inline enum reason why_not_stored(VkAttachmentStoreOp store)
{
    return store == VK_ATTACHMENT_STORE_OP_STORE  ? REASON_NONE
           : store == VK_ATTACHMENT_STORE_OP_NONE ? REASON_READ_ONLY
                                                  : REASON_NOT_STORED;
}

#endif
