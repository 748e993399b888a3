#include "layer/gpu/picture_copy.h"

#include "layer/write/enum_names.h"

VkDeviceSize picture_copy_bytes(const struct picture_copy *copy)
{
    if (copy->buffer)
        return copy->range.size;
    return (VkDeviceSize)copy->extent.width * copy->extent.height * vk_format_bytes(copy->format);
}

uint32_t picture_copy_slice(const struct picture_copy *copy)
{
    return copy->subresource.baseArrayLayer + (uint32_t)copy->offset.z;
}

/*
 * Both scopes are as wide as can be, so that the application's own barriers and semaphores chain
 * onto it whichever stages they name.
 */
void barrier_with_layout(const struct device *device, VkCommandBuffer commands, VkImage image,
                         VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to)
{
    const VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                              any};
    VkImageMemoryBarrier change = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                   .dstAccessMask = any,
                                   .oldLayout = from,
                                   .newLayout = to,
                                   .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                   .image = image,
                                   .subresourceRange = range};
    device->vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                  VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory, 0, NULL,
                                  from != to, &change);
}

void picture_copy_record(const struct picture_copy *copy, const struct family *family,
                         VkCommandBuffer commands)
{
    const struct device *device = family->device;
    bool is_readable = copy->buffer || copy->layout == VK_IMAGE_LAYOUT_GENERAL ||
                       copy->layout == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR;
    VkImageLayout layout = is_readable ? copy->layout : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkImageSubresourceRange range = {copy->layout_aspects, copy->subresource.mipLevel, 1,
                                     copy->subresource.baseArrayLayer,
                                     copy->is_3d ? VK_REMAINING_ARRAY_LAYERS : 1};
    VkBufferImageCopy texels = {.bufferOffset = copy->slice.offset,
                                .imageSubresource = copy->subresource,
                                .imageOffset = copy->offset,
                                .imageExtent = {copy->extent.width, copy->extent.height, 1}};
    VkBufferCopy bytes = {copy->range.start, copy->slice.offset, copy->range.size};
    VkBuffer ours = copy->slice.block->buffer.handle;

    barrier_with_layout(device, commands, copy->image, range, copy->layout, layout);
    if (copy->buffer)
        device->vk.CmdCopyBuffer(commands, copy->buffer, ours, 1, &bytes);
    else
        device->vk.CmdCopyImageToBuffer(commands, copy->image, layout, ours, 1, &texels);
    barrier_with_layout(device, commands, copy->image, range, layout, copy->layout);
}
