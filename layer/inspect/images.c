#include "layer/inspect/images.h"

#include "layer/inspect/inspector.h"
#include "layer/objects/images.h"
#include "layer/write/enum_names.h"

#define READABLE VK_IMAGE_USAGE_TRANSFER_SRC_BIT
#define ATTACHMENT                                                                                 \
    (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)

void facts_attach(void *tracked, void *facts)
{
    struct object *object = tracked;
    if (object && !object->inspected)
        object->inspected = facts;
    else
        object_release(facts);
}

const void *facts_find(struct device *device, enum object_type type, uint64_t key)
{
    const struct object *object = registry_find(&device->objects, type, key);
    return object ? object->inspected : NULL;
}

static struct image_facts *image_facts_create(struct image_facts facts)
{
    struct image_facts *created = object_create(sizeof facts, NULL);
    if (created) {
        facts.object.references = 1;
        *created = facts;
    }
    return created;
}

/* Others may share the image's memory, or depend on its layout there. */
static bool chain_allows_more_usage(const VkBaseInStructure *link)
{
    for (; link; link = link->pNext) {
        bool is_private = link->sType == VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO &&
                          !((const VkExternalMemoryImageCreateInfo *)link)->handleTypes;
        if (!is_private && link->sType != VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO &&
            link->sType != VK_STRUCTURE_TYPE_IMAGE_COMPRESSION_CONTROL_EXT &&
            link->sType != VK_STRUCTURE_TYPE_DEDICATED_ALLOCATION_IMAGE_CREATE_INFO_NV)
            return false;
    }
    return true;
}

static bool can_become_readable(struct device *device, const VkImageCreateInfo *info)
{
    /* An image that is bound to a swapchain's memory must have that swapchain's usage. */
    const VkImageSwapchainCreateInfoKHR *bound =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR);
    if (bound && bound->swapchain) {
        const struct image_facts *swapchain =
            facts_find(device, OBJECT_SWAPCHAIN, HANDLE_KEY(bound->swapchain));
        return swapchain && swapchain->asked_usage;
    }

    const struct inspector *inspector = device->inspector;
    VkImageFormatProperties limits;
    return layer_config.picture_frames.count && info->usage & ATTACHMENT &&
           info->tiling == VK_IMAGE_TILING_OPTIMAL &&
           !(info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) &&
           chain_allows_more_usage(info->pNext) &&
           !inspector->image_limits(inspector->physical, info->format, info->imageType,
                                    info->tiling, info->usage | READABLE, info->flags, &limits) &&
           info->extent.width <= limits.maxExtent.width &&
           info->extent.height <= limits.maxExtent.height &&
           info->extent.depth <= limits.maxExtent.depth && info->mipLevels <= limits.maxMipLevels &&
           info->arrayLayers <= limits.maxArrayLayers;
}

/* Adds to the usage where that is needed and safe. Returns why the image cannot be read. */
static enum reason make_readable(struct device *device, VkImageCreateInfo *info)
{
    /* A change of layout would need the sample locations, or a copy is not allowed at all. */
    const VkImageCreateFlags special = VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT |
                                       VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT;
    const VkImageStencilUsageCreateInfo *stencil =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
    if (info->samples != VK_SAMPLE_COUNT_1_BIT)
        return REASON_MULTISAMPLED;
    if (info->usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT)
        return REASON_TRANSIENT;
    if (info->flags & VK_IMAGE_CREATE_PROTECTED_BIT)
        return REASON_PROTECTED;
    if (info->flags & special ||
        (info->imageType == VK_IMAGE_TYPE_3D && device->inspector->separate_slice_layouts))
        return REASON_IMAGE_KIND;
    if ((stencil && !(stencil->stencilUsage & READABLE)) ||
        (!(info->usage & READABLE) && !can_become_readable(device, info)))
        return REASON_IMAGE_USAGE;
    info->usage |= READABLE;
    return REASON_NONE;
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_CreateImage(VkDevice handle,
                                                          const VkImageCreateInfo *asked,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkImage *created)
{
    struct device *device = device_of(handle);
    VkImageCreateInfo info = *asked;
    enum reason why_unreadable = make_readable(device, &info);
    struct image_facts *facts = image_facts_create(
        (struct image_facts){.why_unreadable = why_unreadable,
                             .asked_usage = info.usage != asked->usage ? asked->usage : 0,
                             .format = info.format,
                             .extent = info.extent,
                             .layers = info.arrayLayers,
                             .is_3d = info.imageType == VK_IMAGE_TYPE_3D});
    VkResult result =
        facts ? hook_CreateImage(handle, &info, allocator, created) : VK_ERROR_OUT_OF_HOST_MEMORY;
    facts_attach(
        result ? NULL : registry_find(&device->objects, OBJECT_IMAGE, HANDLE_KEY(*created)), facts);
    return result;
}

/* The answer must be for the image that we would create. */
#define REQUIREMENT_COMMANDS(X)                                                                    \
    X(GetDeviceImageMemoryRequirements, ) X(GetDeviceImageMemoryRequirementsKHR, )
#define X(name, ...)                                                                               \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkDevice handle,                              \
                                                     const VkDeviceImageMemoryRequirements *asked, \
                                                     VkMemoryRequirements2 *needs)                 \
    {                                                                                              \
        VkImageCreateInfo image = *asked->pCreateInfo;                                             \
        VkDeviceImageMemoryRequirements info = *asked;                                             \
        make_readable(device_of(handle), &image);                                                  \
        info.pCreateInfo = &image;                                                                 \
        device_of(handle)->vk.name(handle, &info, needs);                                          \
    }
REQUIREMENT_COMMANDS(X)
#undef X

static VKAPI_ATTR VkResult VKAPI_CALL
inspect_CreateImageView(VkDevice handle, const VkImageViewCreateInfo *asked,
                        const VkAllocationCallbacks *allocator, VkImageView *created)
{
    struct device *device = device_of(handle);
    const struct image_facts *image = facts_find(device, OBJECT_IMAGE, HANDLE_KEY(asked->image));
    /*
     * VUID-VkRenderPassBeginInfo-framebuffer-04627: an imageless framebuffer repeats the usage of
     * its views. They keep the one that the application knows, so the framebuffer needs no change.
     */
    VkImageViewCreateInfo info = *asked;
    VkImageViewUsageCreateInfo usage = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, info.pNext,
                                        image ? image->asked_usage : 0};
    if (usage.usage && device->inspector->imageless_framebuffers &&
        !chain_find(info.pNext, usage.sType))
        info.pNext = &usage;

    VkResult result = hook_CreateImageView(handle, &info, allocator, created);
    struct view_facts *facts = result ? NULL : object_create(sizeof *facts, NULL);
    if (facts) {
        facts->image = info.image;
        facts->range = info.subresourceRange;
        facts_attach(registry_find(&device->objects, OBJECT_VIEW, HANDLE_KEY(*created)), facts);
    }
    return result;
}

static enum reason make_swapchain_readable(const struct inspector *inspector,
                                           VkSwapchainCreateInfoKHR *info)
{
    if (info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR)
        return REASON_PROTECTED;
    if (info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
        info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR)
        return REASON_IMAGE_KIND;
    VkSurfaceCapabilitiesKHR limits;
    if (!(info->imageUsage & READABLE) &&
        (!layer_config.picture_frames.count ||
         inspector->surface_limits(inspector->physical, info->surface, &limits) ||
         !(limits.supportedUsageFlags & READABLE)))
        return REASON_IMAGE_USAGE;
    info->imageUsage |= READABLE;
    /* Otherwise the pixels behind another window are undefined. */
    info->clipped = false;
    return REASON_NONE;
}

static VKAPI_ATTR VkResult VKAPI_CALL
inspect_CreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *asked,
                           const VkAllocationCallbacks *allocator, VkSwapchainKHR *created)
{
    struct device *device = device_of(handle);
    VkSwapchainCreateInfoKHR info = *asked;
    enum reason why_unreadable = make_swapchain_readable(device->inspector, &info);
    VkExtent2D size = info.imageExtent;
    struct image_facts *facts = image_facts_create((struct image_facts){
        .why_unreadable = why_unreadable,
        .asked_usage = info.imageUsage != asked->imageUsage ? asked->imageUsage : 0,
        .format = info.imageFormat,
        .extent = {size.width, size.height, 1},
        .layers = info.imageArrayLayers,
        .opaque = info.compositeAlpha == VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR});
    VkResult result = facts ? device->vk.CreateSwapchainKHR(handle, &info, allocator, created)
                            : VK_ERROR_OUT_OF_HOST_MEMORY;
    facts_attach(result ? NULL : swapchain_track(device, *created), facts);
    if (result == VK_SUCCESS)
        device->picture_frames.present_bytes = (uint64_t)size.width * size.height *
                                               info.imageArrayLayers *
                                               vk_format_bytes(info.imageFormat);
    return result;
}

/* What a copy of the depth aspect gives, or VK_FORMAT_UNDEFINED if there is none. */
static VkFormat depth_format(VkFormat format)
{
    switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_D16_UNORM_S8_UINT:
        return VK_FORMAT_D16_UNORM;
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D24_UNORM_S8_UINT:
        return VK_FORMAT_X8_D24_UNORM_PACK32;
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
        return VK_FORMAT_D32_SFLOAT;
    default:
        return VK_FORMAT_UNDEFINED;
    }
}

/* Returns why a view of that format cannot be read. */
static enum reason choose_aspects(struct picture_copy *copy, const struct inspector *inspector,
                                  const struct image_facts *image, VkFormat view_format)
{
    VkFormat depth = depth_format(image->format);
    copy->format = depth ? depth : view_format;
    copy->subresource.aspectMask = depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    copy->layout_aspects = copy->subresource.aspectMask;
    /* VUID-VkImageMemoryBarrier-image-03320. With the feature, the stencil's layout is unknown. */
    if (depth && depth != image->format && !inspector->separate_depth_layouts &&
        copy->layout != VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL &&
        copy->layout != VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL)
        copy->layout_aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;

    if (image->format == VK_FORMAT_S8_UINT)
        return REASON_STENCIL_ONLY;
    uint32_t bytes = vk_format_bytes(copy->format);
    return depth || (bytes && bytes == vk_format_bytes(image->format)) ? REASON_NONE
                                                                       : REASON_FORMAT;
}

static uint32_t at_level(uint32_t size, uint32_t level)
{
    return level < 32 && size >> level ? size >> level : 1;
}

/* Drivers let a render area reach beyond its attachments, but a copy must not. */
static uint32_t clip(int32_t offset, uint32_t length, uint32_t size)
{
    uint32_t room = offset >= 0 && (uint32_t)offset < size ? size - (uint32_t)offset : 0;
    return length < room ? length : room;
}

static void keep_first(enum reason *reason, enum reason later)
{
    *reason = *reason ? *reason : later;
}

/* Returns whether the image has that layer. */
static bool read_from(struct picture_copy *copy, const struct device *device,
                      const struct image_facts *image, VkFormat view_format, uint32_t level,
                      uint32_t layer)
{
    /* The layers of a view of a 3D image are its slices. */
    copy->subresource = (VkImageSubresourceLayers){0, level, image->is_3d ? 0 : layer, 1};
    copy->is_3d = image->is_3d;
    copy->offset.z = image->is_3d ? (int32_t)layer : 0;
    copy->extent.width =
        clip(copy->offset.x, copy->extent.width, at_level(image->extent.width, level));
    copy->extent.height =
        clip(copy->offset.y, copy->extent.height, at_level(image->extent.height, level));

    uint64_t pixels = (uint64_t)copy->extent.width * copy->extent.height;
    keep_first(&copy->reason, image->why_unreadable);
    keep_first(&copy->reason, choose_aspects(copy, device->inspector, image, view_format));
    keep_first(&copy->reason, !pixels                            ? REASON_NOT_STORED
                              : pixels > UTC_PICTURE_MOST_PIXELS ? REASON_TOO_LARGE
                                                                 : REASON_NONE);
    return layer < (image->is_3d ? at_level(image->extent.depth, level) : image->layers);
}

bool picture_copy_from_view(struct picture_copy *copy, struct device *device, VkImageView handle)
{
    const struct view *view = registry_find(&device->objects, OBJECT_VIEW, HANDLE_KEY(handle));
    const struct view_facts *facts = view ? view->object.inspected : NULL;
    const struct image_facts *image = facts && view->image ? view->image->object.inspected : NULL;
    if (!image) {
        /* Only the images of a shared swapchain are tracked and yet unknown to us. */
        keep_first(&copy->reason, facts && view->image ? REASON_IMAGE_KIND : REASON_OUT_OF_MEMORY);
        return !copy->layer;
    }
    copy->image = facts->image;
    return read_from(copy, device, image, view->format, facts->range.baseMipLevel,
                     facts->range.baseArrayLayer + copy->layer) &&
           copy->layer < facts->range.layerCount;
}

void picture_copy_from_image(struct picture_copy *copy, struct device *device, VkImage image)
{
    const struct image_facts *facts = facts_find(device, OBJECT_IMAGE, HANDLE_KEY(image));
    copy->image = image;
    if (facts)
        read_from(copy, device, facts, facts->format, 0, copy->layer);
    else
        keep_first(&copy->reason, REASON_IMAGE_KIND);
}

// clang-format off
const struct inspecting_hook image_hooks[] = {
    INSPECTING_HOOK(CreateImage,)
    REQUIREMENT_COMMANDS(INSPECTING_HOOK)
    INSPECTING_HOOK(CreateImageView,)
    INSPECTING_HOOK(CreateSwapchainKHR,)
    {0},
};
// clang-format on
