#include "layer/inspect/buffers.h"

#include "layer/base/hash.h"
#include "layer/gpu/picture_addresses.h"
#include "layer/inspect/chain.h"
#include "layer/inspect/inspector.h"
#include "layer/write/enum_names.h"

#define STORAGE (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT)
#define WRITABLE                                                                                   \
    (STORAGE | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |      \
     VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT)
/* The numbers are those of sampler and resource descriptor buffers, micromaps and heaps. */
#define OPAQUE                                                                                     \
    (VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |                                      \
     VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | 0x200000 | 0x400000 | 0x1000000 | 0x10000000)

/* Of one buffer. The oldest is forgotten, and its bytes are then compared as bytes. */
enum { MOST_RANGES = 256 };

/* Lets a buffer that the GPU can write be read and filled. Returns why it cannot. */
static enum reason make_readable(VkBufferCreateInfo *info, struct chain_copies *copies)
{
    VkFlags64 usage = chain_flags(info->pNext, WIDE_BUFFER_USAGE, info->usage);
    if (info->flags & VK_BUFFER_CREATE_PROTECTED_BIT)
        return REASON_PROTECTED;
    if (layer_config.picture_frames.count && usage & WRITABLE &&
        chain_add_flags(copies, &info->pNext, WIDE_BUFFER_USAGE, &info->usage,
                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT))
        return REASON_NONE;
    return REASON_IMAGE_USAGE;
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_CreateBuffer(VkDevice handle,
                                                           const VkBufferCreateInfo *asked,
                                                           ALLOCATOR allocator, VkBuffer *created)
{
    struct device *device = device_of(handle);
    VkBufferCreateInfo info = *asked;
    struct chain_copies copies = {0};
    enum reason why_unreadable = make_readable(&info, &copies);
    VkResult result = device->vk.CreateBuffer(handle, &info, allocator, created);
    chain_copies_finish(&copies);
    if (result != VK_SUCCESS)
        return result;

    VkFlags64 usage = chain_flags(asked->pNext, WIDE_BUFFER_USAGE, asked->usage);
    struct resource *buffer = resource_create(
        &(struct resource){.why_unreadable = why_unreadable,
                           .reach = usage & STORAGE ? 1u << REACH_STORAGE : 0,
                           .is_opaque = usage & OPAQUE,
                           .can_fill = !why_unreadable && !(usage & OPAQUE),
                           .is_sparse = info.flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT,
                           .buffer = *created,
                           .size = info.size});
    if (tracked_add(device, TRACKED_BUFFER, HANDLE_KEY(*created), buffer))
        resource_enter(buffer, device);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL inspect_DestroyBuffer(VkDevice handle, VkBuffer buffer,
                                                        ALLOCATOR allocator)
{
    struct device *device = device_of(handle);
    resource_leave(resource_of_buffer(device, buffer), device);
    tracked_remove(device, TRACKED_BUFFER, HANDLE_KEY(buffer));
    device->vk.DestroyBuffer(handle, buffer, allocator);
}

/* The answer must be for the buffer that we would create. */
#define REQUIREMENT_COMMANDS(X) WITH_KHR(X, GetDeviceBufferMemoryRequirements, )
#define X(name, ...)                                                                               \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(                                              \
        VkDevice handle, const VkDeviceBufferMemoryRequirements *asked,                            \
        VkMemoryRequirements2 *needs)                                                              \
    {                                                                                              \
        VkBufferCreateInfo buffer = *asked->pCreateInfo;                                           \
        VkDeviceBufferMemoryRequirements info = *asked;                                            \
        struct chain_copies copies = {0};                                                          \
        make_readable(&buffer, &copies);                                                           \
        info.pCreateInfo = &buffer;                                                                \
        device_of(handle)->inspector->vk.name(handle, &info, needs);                               \
        chain_copies_finish(&copies);                                                              \
    }
REQUIREMENT_COMMANDS(X)
#undef X

static VkDeviceAddress note_address(struct device *device, VkBuffer handle, VkDeviceAddress address)
{
    struct resource *buffer = resource_of_buffer(device, handle);
    if (!buffer || atomic_fetch_or(&buffer->reach, 1u << REACH_ADDRESS) >> REACH_ADDRESS & 1)
        return address;
    pthread_mutex_lock(&device->inspector->resources.lock);
    buffer->address = address;
    pthread_mutex_unlock(&device->inspector->resources.lock);
    picture_addresses_add(address, buffer->size, buffer->identity);
    return address;
}

#define ADDRESS_COMMANDS(X) WITH_KHR(X, GetBufferDeviceAddress, ) X(GetBufferDeviceAddressEXT, )
#define X(name, ...)                                                                               \
    static VKAPI_ATTR VkDeviceAddress VKAPI_CALL inspect_##name(                                   \
        VkDevice handle, const VkBufferDeviceAddressInfo *info)                                    \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        return note_address(device, info->buffer, device->inspector->vk.name(handle, info));       \
    }
ADDRESS_COMMANDS(X)
#undef X

/* Which structure an address is of shows in what the rays then hit. */
static VKAPI_ATTR VkDeviceAddress VKAPI_CALL
inspect_GetAccelerationStructureDeviceAddressKHR(VkDevice handle, const void *info)
{
    VkDeviceAddress address =
        device_of(handle)->inspector->vk.GetAccelerationStructureDeviceAddressKHR(handle, info);
    picture_addresses_add(address, 1, 1);
    return address;
}

/* A build leaves the driver's own data in its scratch buffer. */
static VKAPI_ATTR void VKAPI_CALL inspect_CmdBuildAccelerationStructuresKHR(
    VkCommandBuffer handle, uint32_t count,
    const VkAccelerationStructureBuildGeometryInfoKHR *infos, const void *ranges)
{
    struct resources *resources = &device_of(handle)->inspector->resources;
    pthread_mutex_lock(&resources->lock);
    for (struct resource *buffer = resources->first; buffer; buffer = buffer->next) {
        for (uint32_t i = 0; buffer->address && i < count; i++) {
            if (infos[i].scratchData.deviceAddress - buffer->address < buffer->size)
                buffer->is_opaque = true;
        }
    }
    pthread_mutex_unlock(&resources->lock);
    hook_CmdBuildAccelerationStructuresKHR(handle, count, infos, ranges);
}

enum element element_of_format(VkFormat format)
{
    const char *name = vk_format_name(format);
    if (!name || strstr(name, "PACK"))
        return ELEMENT_UNKNOWN;
    if (strstr(name, "SFLOAT"))
        return strstr(name, "16") ? ELEMENT_F16 : ELEMENT_F32;
    return strstr(name, "8_UNORM") || strstr(name, "8_SRGB") ? ELEMENT_UNORM8 : ELEMENT_UNKNOWN;
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_CreateBufferView(VkDevice handle,
                                                               const VkBufferViewCreateInfo *info,
                                                               ALLOCATOR allocator,
                                                               VkBufferView *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->inspector->vk.CreateBufferView(handle, info, allocator, created);
    if (result != VK_SUCCESS)
        return result;
    struct buffer_view *view = object_create(sizeof *view, NULL);
    if (view) {
        view->buffer = info->buffer;
        view->range = (struct byte_range){info->offset, info->range};
        view->element = element_of_format(info->format);
    }
    tracked_add(device, TRACKED_BUFFER_VIEW, HANDLE_KEY(*created), view);
    return result;
}

DEFINE_TRACKED_DESTROY(DestroyBufferView, VkBufferView, TRACKED_BUFFER_VIEW)

static VKAPI_ATTR VkResult VKAPI_CALL
inspect_SetDebugUtilsObjectNameEXT(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct device *device = device_of(handle);
    struct object *buffer = info->objectType == VK_OBJECT_TYPE_BUFFER
                                ? tracked_find(device, TRACKED_BUFFER, info->objectHandle)
                                : NULL;
    pthread_mutex_lock(&device->objects.name_lock);
    if (buffer)
        object_set_name(buffer, info->pObjectName);
    pthread_mutex_unlock(&device->objects.name_lock);
    return hook_SetDebugUtilsObjectNameEXT(handle, info);
}

struct byte_range buffer_clip(const struct resource *buffer, struct byte_range range)
{
    VkDeviceSize room = range.start < buffer->size ? buffer->size - range.start : 0;
    return (struct byte_range){range.start, range.size < room ? range.size : room};
}

/* Hold the lock. What is left of a range on either side of the new one stays as it was. */
static void replace_range(struct resource *buffer, struct typed_range written)
{
    VkDeviceSize end = written.range.start + written.range.size;
    struct typed_range after = {0};
    uint32_t kept = 0;
    vector_each (old, &buffer->ranges) {
        VkDeviceSize old_end = old->range.start + old->range.size;
        if (byte_range_overlap(old->range, written.range).size) {
            if (old_end > end && !*old->type.words)
                after = (struct typed_range){{end, old_end - end}, old->type, old->holds_queries};
            if (old->range.start >= written.range.start)
                continue;
            old->range.size = written.range.start - old->range.start;
        }
        if (buffer->ranges.count - (uint32_t)(old - buffer->ranges.items) < MOST_RANGES)
            buffer->ranges.items[kept++] = *old;
    }
    buffer->ranges.count = kept;
    if (!vector_reserve(&buffer->ranges, 2))
        return;
    if (after.range.size)
        vector_put(&buffer->ranges, after);
    if (written.type.element || *written.type.words || written.holds_queries)
        vector_put(&buffer->ranges, written);
}

void buffer_note_write(struct resource *buffer, struct device *device, struct typed_range written)
{
    written.range = buffer_clip(buffer, written.range);
    pthread_mutex_lock(&device->inspector->resources.lock);
    replace_range(buffer, written);
    pthread_mutex_unlock(&device->inspector->resources.lock);
}

/* The part of a range's type that still holds for a piece of it. */
static struct contents_type type_of_piece(const struct typed_range *whole, struct byte_range piece)
{
    return piece.start == whole->range.start
               ? whole->type
               : (struct contents_type){.element = whole->type.element};
}

void buffer_note_copy(struct resource *buffer, struct device *device, const struct resource *source,
                      VkDeviceSize from, struct byte_range to)
{
    struct typed_range pieces[2 * MOST_BLANKS];
    size_t count = 0;
    pthread_mutex_lock(&device->inspector->resources.lock);
    vector_each (known, &source->ranges) {
        struct byte_range piece =
            byte_range_overlap(known->range, (struct byte_range){from, to.size});
        if (piece.size && count < COUNT_OF(pieces))
            pieces[count++] = (struct typed_range){{piece.start - from + to.start, piece.size},
                                                   type_of_piece(known, piece),
                                                   known->holds_queries};
    }
    replace_range(buffer, (struct typed_range){.range = to});
    for (size_t i = 0; i < count; i++)
        replace_range(buffer, pieces[i]);
    pthread_mutex_unlock(&device->inspector->resources.lock);
}

/* Results that follow one another make one blank. */
static void add_blank(struct picture_copy *copy, struct byte_range blank)
{
    for (struct byte_range *at = copy->blanks; at < copy->blanks + MOST_BLANKS; at++) {
        if (!at->size)
            at->start = blank.start;
        if (at->start + at->size == blank.start) {
            at->size += blank.size;
            return;
        }
    }
}

void picture_copy_from_buffer(struct picture_copy *copy, struct device *device,
                              const struct resource *buffer)
{
    resource_describe(buffer, device, copy);
    copy->range = buffer_clip(buffer, copy->range);
    copy->whole = copy->range.size == buffer->size;
    if (!copy->reason)
        copy->reason = buffer->why_unreadable;
    pthread_mutex_lock(&device->inspector->resources.lock);
    vector_each (known, &buffer->ranges) {
        struct byte_range piece = byte_range_overlap(known->range, copy->range);
        if (piece.size && known->holds_queries)
            add_blank(copy, (struct byte_range){piece.start - copy->range.start, piece.size});
        if (piece.size == copy->range.size && !copy->type.element && !*copy->type.words)
            copy->type = type_of_piece(known, piece);
    }
    pthread_mutex_unlock(&device->inspector->resources.lock);
}

// clang-format off
const struct inspecting_hook buffer_hooks[] = {
    INSPECTING_HOOK(CreateBuffer,)
    INSPECTING_HOOK(DestroyBuffer,)
    REQUIREMENT_COMMANDS(INSPECTING_HOOK)
    ADDRESS_COMMANDS(INSPECTING_HOOK)
    INSPECTING_HOOK(GetAccelerationStructureDeviceAddressKHR,)
    INSPECTING_HOOK(CmdBuildAccelerationStructuresKHR,)
    INSPECTING_HOOK(CreateBufferView,)
    INSPECTING_HOOK(DestroyBufferView,)
    INSPECTING_HOOK(SetDebugUtilsObjectNameEXT,)
    {0},
};
// clang-format on
