#include "layer/gpu/picture_copy.h"

#include "layer/write/enum_names.h"

VkDeviceSize picture_copy_bytes(const struct picture_copy *copy)
{
    return (VkDeviceSize)copy->extent.width * copy->extent.height * vk_format_bytes(copy->format);
}

/*
 * Both scopes are as wide as can be, so that the application's own barriers and semaphores chain
 * onto it whichever stages they name.
 */
static void change_layout(const struct picture_copy *copy, const struct family *family,
                          VkCommandBuffer commands, VkImageLayout from, VkImageLayout to)
{
    const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                              any};
    VkImageMemoryBarrier image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = any,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = copy->image,
        .subresourceRange = {copy->layout_aspects, copy->subresource.mipLevel, 1,
                             copy->subresource.baseArrayLayer,
                             copy->is_3d ? VK_REMAINING_ARRAY_LAYERS : 1}};
    family->device->vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory, 0,
                                          NULL, from != to, &image);
}

void picture_copy_record(const struct picture_copy *copy, const struct family *family,
                         VkCommandBuffer commands)
{
    bool is_readable = copy->layout == VK_IMAGE_LAYOUT_GENERAL ||
                       copy->layout == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR;
    VkImageLayout layout = is_readable ? copy->layout : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkBufferImageCopy region = {.bufferOffset = copy->slice.offset,
                                .imageSubresource = copy->subresource,
                                .imageOffset = copy->offset,
                                .imageExtent = {copy->extent.width, copy->extent.height, 1}};
    change_layout(copy, family, commands, copy->layout, layout);
    family->device->vk.CmdCopyImageToBuffer(commands, copy->image, layout,
                                            copy->slice.block->buffer.handle, 1, &region);
    change_layout(copy, family, commands, layout, copy->layout);
}
