#include "layer/inspect/layouts.h"

#include "layer/inspect/images.h"
#include "layer/inspect/inspector.h"
#include "layer/write/enum_names.h"

/* The colour is one that few programs draw, and that 8 bits hold exactly. Whole numbers are often
 * counts or indices, for which only 0 is safe. */
VkClearValue undefined_pattern(VkFormat format)
{
    const char *name = vk_format_name(format);
    if (!(aspects_of_format(format) & VK_IMAGE_ASPECT_COLOR_BIT))
        return (VkClearValue){.depthStencil = {0.2f, 0x55}};
    return name && !strstr(name, "INT") ? (VkClearValue){.color.float32 = {0.8f, 0.2f, 0.6f, 1}}
                                        : (VkClearValue){0};
}

static struct picture_copy change_of(VkImage image, VkImageSubresourceRange range,
                                     VkImageLayout layout, bool discards)
{
    return (struct picture_copy){.role = ROLE_LAYOUT,
                                 .image = image,
                                 .layout = layout,
                                 .subresource = {range.aspectMask, range.baseMipLevel,
                                                 range.baseArrayLayer, range.layerCount},
                                 .level_count = range.levelCount,
                                 .discards = discards};
}

void layouts_note(struct output_list *list, VkImage image, VkImageSubresourceRange range,
                  VkImageLayout layout, bool discards)
{
    const struct resource *resource = resource_of_image(list->device, image);
    if (resource && resource->is_3d)
        range.baseArrayLayer = 0;
    if (resource && resource->image)
        output_list_note(list, change_of(image, range, layout, discards));
}

void layouts_fill(struct output_list *list, VkImage image, VkImageSubresourceRange range,
                  VkImageLayout from, VkImageLayout to)
{
    const struct device *device = list->device;
    const struct resource *resource = resource_of_image(list->device, image);
    const struct recording *recording = list->buffer->recording;
    bool is_colour = range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT;
    if (!resource || !resource->can_fill || recording->is_protected ||
        recording->family->why_untimed ||
        !(is_colour || inspector_draws_on(device->inspector, recording->family)))
        return;

    VkCommandBuffer commands = list->buffer->handle;
    VkImageLayout layout =
        from == VK_IMAGE_LAYOUT_GENERAL ? from : VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkClearValue pattern = undefined_pattern(resource->format);
    barrier_with_layout(device, commands, image, range, from, layout);
    if (is_colour)
        device->vk.CmdClearColorImage(commands, image, layout, &pattern.color, 1, &range);
    else
        device->vk.CmdClearDepthStencilImage(commands, image, layout, &pattern.depthStencil, 1,
                                             &range);
    barrier_with_layout(device, commands, image, range, layout, to ? to : layout);
}

static void note_barrier(struct output_list *list, const VkImageMemoryBarrier *barrier)
{
    const struct recording *recording = list->buffer->recording;
    const struct resource *resource = resource_of_image(list->device, barrier->image);
    bool changes_hands = barrier->srcQueueFamilyIndex != barrier->dstQueueFamilyIndex;
    /* With synchronization2, two equal layouts may be any, and mean that it stays as it is. */
    if (!resource || (barrier->oldLayout == barrier->newLayout && !changes_hands))
        return;
    bool discards = barrier->oldLayout == VK_IMAGE_LAYOUT_UNDEFINED;
    struct picture_copy change =
        change_of(barrier->image, barrier->subresourceRange, barrier->newLayout, discards);
    if (changes_hands && barrier->dstQueueFamilyIndex != recording->family->index &&
        barrier->dstQueueFamilyIndex != VK_QUEUE_FAMILY_IGNORED)
        change.reason = REASON_OTHER_QUEUE;
    if (resource->image)
        output_list_note(list, change);
    if (discards && !changes_hands && recording->place == PLACE_OUTSIDE)
        layouts_fill(list, barrier->image, barrier->subresourceRange, barrier->newLayout,
                     barrier->newLayout);
}

static void note_barriers(struct output_list *list, uint32_t count,
                          const VkImageMemoryBarrier *barriers)
{
    for (uint32_t i = 0; i < count; i++)
        note_barrier(list, &barriers[i]);
}

static void note_dependencies(struct output_list *list, uint32_t count,
                              const VkDependencyInfo *infos)
{
    for (const VkDependencyInfo *info = infos; info < infos + count; info++) {
        for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) {
            const VkImageMemoryBarrier2 *given = &info->pImageMemoryBarriers[i];
            note_barrier(list,
                         &(VkImageMemoryBarrier){.oldLayout = given->oldLayout,
                                                 .newLayout = given->newLayout,
                                                 .srcQueueFamilyIndex = given->srcQueueFamilyIndex,
                                                 .dstQueueFamilyIndex = given->dstQueueFamilyIndex,
                                                 .image = given->image,
                                                 .subresourceRange = given->subresourceRange});
        }
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define BARRIER_COMMANDS(X) \
    X(CmdPipelineBarrier, (XYZ, uint32_t, INFO, uint32_t, INFO, uint32_t, INFO), \
      note_barriers(list, h, i)) \
    WITH_KHR(X, CmdPipelineBarrier2, (INFO), note_dependencies(list, 1, a)) \
    X(CmdWaitEvents, (uint32_t, INFO, XYZ, INFO, uint32_t, INFO, uint32_t, INFO), \
      note_barriers(list, i, j)) \
    WITH_KHR(X, CmdWaitEvents2, (uint32_t, INFO, INFO), note_dependencies(list, a, c))

#define X(name, types, follow) \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkCommandBuffer handle PARAMETERS types) \
    { \
        hook_##name(handle ARGUMENTS types); \
        struct output_list *list = output_list_of(buffer_of(handle)); \
        if (list) \
            follow; \
    }
BARRIER_COMMANDS(X)
#undef X
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

const struct inspecting_hook layout_hooks[] = {BARRIER_COMMANDS(INSPECTING_HOOK){0}};
