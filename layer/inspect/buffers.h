/* Makes the application's buffers readable, and remembers what their ranges hold. */
#ifndef UTC_LAYER_INSPECT_BUFFERS_H
#define UTC_LAYER_INSPECT_BUFFERS_H

#include "layer/inspect/resources.h"

struct buffer_view {
    struct object object;
    VkBuffer buffer;
    struct byte_range range;
    enum element element;
};

/* What a buffer of such texels holds. */
enum element element_of_format(VkFormat format);

/* Cuts the range, which may have VK_WHOLE_SIZE, to the buffer. */
struct byte_range buffer_clip(const struct resource *buffer, struct byte_range range);
/* Both note a write that is being recorded. */
void buffer_note_write(struct resource *buffer, struct device *device, struct typed_range written);
void buffer_note_copy(struct resource *buffer, struct device *device, const struct resource *source,
                      VkDeviceSize from, struct byte_range to);
/* Completes a copy that has its range. It gets the range's type unless it has one. */
void picture_copy_from_buffer(struct picture_copy *copy, struct device *device,
                              const struct resource *buffer);

#endif
