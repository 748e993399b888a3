#include "layer/inspect/memory.h"

#include <stdlib.h>

#include "layer/inspect/inspector.h"
#include "layer/inspect/readback.h"

static void memory_finish(void *memory)
{
    free(((struct memory *)memory)->bound.items);
}

/* Anything else in the chain may bring contents along, or let the driver lay an image out. */
static bool is_fresh(const VkBaseInStructure *link)
{
    for (; link; link = link->pNext) {
        bool for_buffer = link->sType == VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO &&
                          !((const VkMemoryDedicatedAllocateInfo *)link)->image;
        if (!for_buffer && link->sType != VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO &&
            link->sType != VK_STRUCTURE_TYPE_MEMORY_PRIORITY_ALLOCATE_INFO_EXT &&
            link->sType != VK_STRUCTURE_TYPE_MEMORY_OPAQUE_CAPTURE_ADDRESS_ALLOCATE_INFO)
            return false;
    }
    return true;
}

/* The application has not been given the memory yet, so nothing of its own can be in there. */
static void fill_with_zeroes(struct device *device, VkDeviceMemory memory,
                             const VkMemoryAllocateInfo *info, VkMemoryPropertyFlags flags)
{
    static const char page[4096];
    void *mapped;
    if (device->vk.MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped))
        return;
    for (VkDeviceSize at = 0; at < info->allocationSize; at += sizeof page) {
        VkDeviceSize left = info->allocationSize - at;
        size_t size = left < sizeof page ? (size_t)left : sizeof page;
        /* A page that is only read takes no memory, but only cached memory is quick to read. */
        if (!(flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) ||
            memcmp((char *)mapped + at, page, size) != 0)
            memset((char *)mapped + at, 0, size);
    }
    device->inspector->vk.UnmapMemory(device->handle, memory);
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_AllocateMemory(VkDevice handle,
                                                             const VkMemoryAllocateInfo *info,
                                                             ALLOCATOR allocator,
                                                             VkDeviceMemory *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.AllocateMemory(handle, info, allocator, created);
    if (result != VK_SUCCESS || !inspector_wants_outputs(device))
        return result;
    VkMemoryPropertyFlags flags = device->memory.memoryTypes[info->memoryTypeIndex].propertyFlags;
    bool fresh = is_fresh(info->pNext);
    if (fresh && flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
        fill_with_zeroes(device, *created, info, flags);
    struct memory *memory = object_create(sizeof *memory, memory_finish);
    if (memory && (!fresh || flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
        memory->unfilled_from = VK_WHOLE_SIZE;
    tracked_add(device, TRACKED_MEMORY, HANDLE_KEY(*created), memory);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL inspect_FreeMemory(VkDevice handle, VkDeviceMemory freed,
                                                     ALLOCATOR allocator)
{
    struct device *device = device_of(handle);
    struct memory *memory = tracked_find(device, TRACKED_MEMORY, HANDLE_KEY(freed));
    inspector_wait_for_readback(device->inspector);
    pthread_mutex_lock(&device->inspector->resources.lock);
    while (memory && memory->bound.count) {
        readback_note_leaving(device->inspector, vector_last(&memory->bound));
        memory_forget(vector_last(&memory->bound));
    }
    pthread_mutex_unlock(&device->inspector->resources.lock);
    inspector_allow_readback(device->inspector);
    tracked_remove(device, TRACKED_MEMORY, HANDLE_KEY(freed));
    device->vk.FreeMemory(handle, freed, allocator);
}

void memory_forget(struct resource *resource)
{
    struct memory *memory = resource->memory;
    resource->memory = NULL;
    for (uint32_t i = memory ? memory->bound.count : 0; i--;) {
        if (memory->bound.items[i] == resource) {
            memory->bound.items[i] = memory->bound.items[--memory->bound.count];
            return;
        }
    }
}

static void note_binding(struct device *device, struct resource *resource, VkDeviceMemory handle,
                         VkDeviceSize offset)
{
    struct memory *memory = tracked_find(device, TRACKED_MEMORY, HANDLE_KEY(handle));
    if (!resource || !memory || resource->memory)
        return;
    VkMemoryRequirements needs = {.size = resource->size};
    /* An image with several planes may be in several allocations. It is never read. */
    if (resource->image && resource->why_unreadable != REASON_FORMAT)
        device->inspector->vk.GetImageMemoryRequirements(device->handle, resource->image, &needs);
    else if (resource->image)
        needs.size = (VkDeviceSize)resource->extent.width * resource->extent.height;

    pthread_mutex_lock(&device->inspector->resources.lock);
    resource->in_memory = (struct byte_range){offset, needs.size};
    vector_each (other, &memory->bound) {
        if (byte_range_overlap((*other)->in_memory, resource->in_memory).size)
            (*other)->is_aliased = resource->is_aliased = true;
    }
    /* A buffer may take over what an earlier resource left, so only untouched memory is filled. */
    resource->is_unfilled =
        resource->buffer && resource->can_fill && offset >= memory->unfilled_from;
    if (resource->is_unfilled)
        device->inspector->has_unfilled = true;
    if (memory->unfilled_from < offset + needs.size)
        memory->unfilled_from = offset + needs.size;
    if (vector_push(&memory->bound, resource))
        resource->memory = memory;
    else
        device->picture_frames.rows_lost = true;
    pthread_mutex_unlock(&device->inspector->resources.lock);
}

static void record_fills(struct device *device, VkCommandBuffer commands)
{
    struct resources *resources = &device->inspector->resources;
    pthread_mutex_lock(&resources->lock);
    device->inspector->has_unfilled = false;
    for (struct resource *at = resources->first; at; at = at->next) {
        if (commands && at->is_unfilled && at->memory && !at->is_aliased &&
            at->size >= sizeof(uint32_t))
            device->vk.CmdFillBuffer(commands, at->buffer, 0, VK_WHOLE_SIZE, 0);
        at->is_unfilled = false;
    }
    pthread_mutex_unlock(&resources->lock);
}

/* No other thread can submit meanwhile, so the fills come before any work that uses the buffers. */
void memory_fill_buffers(struct queue *queue)
{
    struct device *device = queue->family->device;
    if (!device->inspector->has_unfilled)
        return;
    bool is_alone = readback_lock(device);
    struct submission *submission =
        is_alone && !queue->family->why_untimed && readback_wait_until_idle(device)
            ? readback_create(queue)
            : NULL;
    record_fills(device, submission ? readback_commands(submission, queue) : NULL);
    if (submission)
        readback_send(submission, queue, NULL);
    if (is_alone)
        inspector_allow_readback(device->inspector);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_BINDING_HOOK(name, table, type, find)                                               \
    static VKAPI_ATTR VkResult VKAPI_CALL inspect_##name(VkDevice handle, type bound,              \
                                                         VkDeviceMemory memory, VkDeviceSize at)   \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        VkResult result = table.name(handle, bound, memory, at);                                   \
        if (result == VK_SUCCESS)                                                                  \
            note_binding(device, find(device, bound), memory, at);                                 \
        return result;                                                                             \
    }
DEFINE_BINDING_HOOK(BindBufferMemory, device->vk, VkBuffer, resource_of_buffer)
DEFINE_BINDING_HOOK(BindImageMemory, device->inspector->vk, VkImage, resource_of_image)

#define BINDING_LISTS(X)                                                                           \
    WITH_KHR(X, BindBufferMemory2, VkBindBufferMemoryInfo, buffer)                                 \
    WITH_KHR(X, BindImageMemory2, VkBindImageMemoryInfo, image)
#define X(name, type, kind)                                                                        \
    static VKAPI_ATTR VkResult VKAPI_CALL inspect_##name(VkDevice handle, uint32_t count,          \
                                                         const type *infos)                        \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        VkResult result = device->inspector->vk.name(handle, count, infos);                        \
        for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)                               \
            note_binding(device, resource_of_##kind(device, infos[i].kind), infos[i].memory,       \
                         infos[i].memoryOffset);                                                   \
        return result;                                                                             \
    }
BINDING_LISTS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
const struct inspecting_hook memory_hooks[] = {
    INSPECTING_HOOK(AllocateMemory,)
    INSPECTING_HOOK(FreeMemory,)
    INSPECTING_HOOK(BindBufferMemory,)
    INSPECTING_HOOK(BindImageMemory,)
    BINDING_LISTS(INSPECTING_HOOK)
    {0},
};
// clang-format on
