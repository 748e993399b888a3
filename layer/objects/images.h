/* Images, those of swapchains included, and their views. */
#ifndef UTC_LAYER_IMAGES_H
#define UTC_LAYER_IMAGES_H

#include "layer/base/vector.h"
#include "layer/device/device.h"

struct image {
    struct object object;
    VkSampleCountFlagBits samples;
};

struct view {
    struct object object;
    VkFormat format;
    struct image *image; /* a reference, or NULL if the image is not tracked */
};

struct swapchain {
    struct object object;
    VECTOR(VkImage) images; /* those that the application has asked for */
};

/* Finds it, or starts to track it. NULL if memory ran out. */
struct swapchain *swapchain_track(struct device *device, VkSwapchainKHR handle);

/* Its debug name, else its image's, else NULL. Accepts NULL. Hold the registry's name_lock. */
const char *view_name(const struct view *view);

#endif
