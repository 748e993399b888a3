/* Follows the layouts of images, and fills an image whenever its contents become undefined. */
#ifndef UTC_LAYER_INSPECT_LAYOUTS_H
#define UTC_LAYER_INSPECT_LAYOUTS_H

#include "layer/inspect/outputs.h"

/* What undefined texels of that format are given. It is the same on every driver. */
VkClearValue undefined_pattern(VkFormat format);

/* Notes that those subresources are in that layout from here on. */
void layouts_note(struct output_list *list, VkImage image, VkImageSubresourceRange range,
                  VkImageLayout layout, bool discards);
/* Fills subresources whose contents the application has given up, if that is safe. They go from one
 * layout to the other. Must stand outside any pass or gap. */
void layouts_fill(struct output_list *list, VkImage image, VkImageSubresourceRange range,
                  VkImageLayout from, VkImageLayout to);

#endif
