/* Images and their views, as far as a pass's description needs them. */
#ifndef UTC_LAYER_IMAGES_H
#define UTC_LAYER_IMAGES_H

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

#endif
