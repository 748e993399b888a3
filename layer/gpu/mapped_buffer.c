#include "layer/gpu/mapped_buffer.h"

/* Vulkan promises a coherent type for every buffer. A cached one is much faster to read. */
static uint32_t choose_memory_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed)
{
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t chosen = UINT32_MAX;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = memory->memoryTypes[i].propertyFlags;
        /* VUID-vkAllocateMemory-deviceCoherentMemory-02790 */
        if (!(allowed >> i & 1) || (flags & needed) != needed ||
            flags & VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD)
            continue;
        if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            return i;
        if (chosen == UINT32_MAX)
            chosen = i;
    }
    return chosen;
}

static bool allocate(struct mapped_buffer *buffer, const struct device *device, VkDeviceSize size)
{
    const struct dispatch *vk = &device->vk;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer handle;
    if (vk->CreateBuffer(device->handle, &info, NULL, &handle))
        return false;
    buffer->handle = handle;

    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(device->handle, handle, &needs);
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = choose_memory_type(&device->memory, needs.memoryTypeBits)};
    VkDeviceMemory memory;
    if (allocation.memoryTypeIndex == UINT32_MAX ||
        vk->AllocateMemory(device->handle, &allocation, NULL, &memory))
        return false;
    buffer->memory = memory;
    return !vk->BindBufferMemory(device->handle, handle, memory, 0) &&
           !vk->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &buffer->bytes);
}

bool mapped_buffer_init(struct mapped_buffer *buffer, const struct device *device,
                        VkDeviceSize size)
{
    *buffer = (struct mapped_buffer){0};
    if (allocate(buffer, device, size))
        return true;
    mapped_buffer_finish(buffer, device);
    return false;
}

void mapped_buffer_finish(struct mapped_buffer *buffer, const struct device *device)
{
    if (buffer->handle)
        device->vk.DestroyBuffer(device->handle, buffer->handle, NULL);
    if (buffer->memory)
        device->vk.FreeMemory(device->handle, buffer->memory, NULL);
}
