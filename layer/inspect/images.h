/* Makes the application's images readable where that is safe, and says how to read each. */
#ifndef UTC_LAYER_INSPECT_IMAGES_H
#define UTC_LAYER_INSPECT_IMAGES_H

#include "layer/gpu/picture_copy.h"

/* The `inspected` part of an image, and of a swapchain, which shares it with its images. */
struct image_facts {
    struct object object;
    enum reason why_unreadable;
    VkImageUsageFlags asked_usage; /* the application's, if we added to it; else 0 */
    VkFormat format;
    VkExtent3D extent;
    uint32_t layers;
    bool is_3d;
    bool opaque; /* of a swapchain: the display ignores alpha */
};

/* The `inspected` part of a view. */
struct view_facts {
    struct object object;
    VkImage image;
    VkImageSubresourceRange range;
};

/* Gives a tracked object its `inspected` part, and takes over the reference. Both may be NULL. */
void facts_attach(void *tracked, void *facts);
/* NULL if memory ran out when the object was created. */
const void *facts_find(struct device *device, enum object_type type, uint64_t key);

/*
 * Completes a copy that has its layout, area and layer, to read that view or that image. It gets a
 * reason if it has none and cannot be read. False if the view has no such layer.
 */
bool picture_copy_from_view(struct picture_copy *copy, struct device *device, VkImageView view);
void picture_copy_from_image(struct picture_copy *copy, struct device *device, VkImage image);

#endif
