/* Memory, buffers, and the list of what to destroy with the device. */
#include <stdlib.h>
#include <string.h>

#include "tests/apps/framework/gpu.h"

#define vkDestroyDeviceMemory vkFreeMemory

struct owned {
    struct owned *older;
    void (*destroy)(const struct owned *);
#define X(Type) Vk##Type Type;
    union {
        OWNED_TYPES(X)
    };
#undef X
};

static struct owned *add_owned(void (*destroy)(const struct owned *))
{
    struct owned *owned = zeroed(sizeof *owned);
    *owned = (struct owned){.older = gpu->owned, .destroy = destroy};
    return gpu->owned = owned;
}

#define X(Type)                                                                                    \
    static void destroy_##Type(const struct owned *owned)                                          \
    {                                                                                              \
        vkDestroy##Type(gpu->device, owned->Type, NULL);                                           \
    }                                                                                              \
    Vk##Type own_##Type(Vk##Type handle)                                                           \
    {                                                                                              \
        return add_owned(destroy_##Type)->Type = handle;                                           \
    }
OWNED_TYPES(X)
#undef X

void gpu_destroy_owned(void)
{
    while (gpu->owned) {
        struct owned *owned = gpu->owned;
        gpu->owned = owned->older;
        owned->destroy(owned);
        free(owned);
    }
}

VkDeviceMemory gpu_memory(VkMemoryRequirements requirements, VkMemoryPropertyFlags flags,
                          const void *chain)
{
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offered);
    for (uint32_t type = 0; type < offered.memoryTypeCount; type++) {
        if (!(requirements.memoryTypeBits >> type & 1) ||
            (offered.memoryTypes[type].propertyFlags & flags) != flags)
            continue;
        VkDeviceMemory memory;
        CHECK(vkAllocateMemory(gpu->device,
                               INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .pNext = chain,
                                    .allocationSize = requirements.size, .memoryTypeIndex = type),
                               NULL, &memory));
        return own_DeviceMemory(memory);
    }
    quit(1, "the device has no suitable memory type");
}

struct buffer gpu_buffer(VkDeviceSize size, VkBufferUsageFlags usage)
{
    struct buffer buffer;
    CREATE(Buffer, INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = usage),
           &buffer.handle);

    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &requirements);
    const void *addressable = INFO(MemoryAllocateFlagsInfo, MEMORY_ALLOCATE_FLAGS_INFO,
                                   .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
    VkDeviceMemory memory = gpu_memory(
        requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? addressable : NULL);
    CHECK(vkBindBufferMemory(gpu->device, buffer.handle, memory, 0));
    CHECK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped));
    memset(buffer.mapped, 0, size);
    return buffer;
}
