/*
 * One thing that a command does to one of the application's resources. Most are outputs: a layer of
 * an image or a range of a buffer, which the commands here copy into our memory.
 */
#ifndef UTC_LAYER_PICTURE_COPY_H
#define UTC_LAYER_PICTURE_COPY_H

#include "layer/base/contents_type.h"
#include "layer/gpu/family.h"

enum picture_role {
    ROLE_OUTPUT,
    ROLE_READ,
    ROLE_UNSEEN, /* work whose writes cannot be found */
    /* These have no row. */
    ROLE_LAYOUT,    /* some subresources are left in that layout */
    ROLE_REACH,     /* work that may write any resource of some kinds */
    ROLE_INHERITED, /* an output of a secondary, for the caller to copy when the pass ends */
};

struct byte_range {
    VkDeviceSize start, size;
};

/* What two ranges share. Its size is 0 if that is nothing. */
static inline struct byte_range byte_range_overlap(struct byte_range a, struct byte_range b)
{
    VkDeviceSize start = a.start > b.start ? a.start : b.start;
    VkDeviceSize end = a.start + a.size < b.start + b.size ? a.start + a.size : b.start + b.size;
    return (struct byte_range){start, end > start ? end - start : 0};
}

enum { RESOURCE_NAME_SIZE = 64, MOST_BLANKS = 4 };

struct picture_copy {
    enum picture_role role;
    enum reason reason; /* set if it is not copied */
    const char *by;     /* a literal */
    struct slice slice; /* its owner releases it */
    uint64_t resource, like;
    char name[RESOURCE_NAME_SIZE];
    uint32_t alike, attachment, layer;
    struct descriptor_place {
        bool is_known;
        uint32_t set, binding, index;
    } descriptor;
    bool in_span;       /* its work has an id in the trace */
    bool runs_once;     /* so nothing overwrites the slice before the worker has read it */
    bool whole;         /* it is all of the buffer, or of that layer */
    bool maybe_written; /* by work that could reach many resources */
    bool is_upload;     /* it only repeats what the host gave */

    /* For ROLE_LAYOUT, which starts at the subresource. */
    bool discards;
    uint32_t level_count;
    /* For ROLE_REACH: bits of enum reach. */
    uint32_t reach;

    /* Of a buffer. */
    VkBuffer buffer;
    struct byte_range range;
    struct byte_range blanks[MOST_BLANKS]; /* query results, counted from the range's start */
    struct contents_type type;

    /* Of an image. The format is that of the copied texels. */
    VkFormat format;
    VkImage image;
    VkAttachmentLoadOp load_op;
    VkImageLayout layout;
    VkImageAspectFlags layout_aspects; /* those that must change their layout together */
    VkImageSubresourceLayers subresource;
    VkOffset3D offset;
    VkExtent2D extent;
    bool is_attachment, is_resolved, of_swapchain, opaque;
    bool is_3d; /* all slices of a level then have one layout */
};

VkDeviceSize picture_copy_bytes(const struct picture_copy *copy);
/* Its array layer, or its slice of a 3D image. */
uint32_t picture_copy_slice(const struct picture_copy *copy);
/*
 * Waits for all earlier work, fills the slice, and leaves an image in the layout that it had.
 * Must stand outside any pass or gap.
 */
void picture_copy_record(const struct picture_copy *copy, const struct family *family,
                         VkCommandBuffer commands);

/* A barrier for all work and all memory, which also changes the layout if the two differ. */
void barrier_with_layout(const struct device *device, VkCommandBuffer commands, VkImage image,
                         VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to);

#endif
