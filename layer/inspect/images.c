#include "layer/inspect/images.h"

#include "layer/inspect/chain.h"
#include "layer/inspect/inspector.h"
#include "layer/objects/images.h"
#include "layer/write/enum_names.h"

#define READABLE VK_IMAGE_USAGE_TRANSFER_SRC_BIT
#define FILLABLE VK_IMAGE_USAGE_TRANSFER_DST_BIT
#define DRAWN                                                                                      \
    (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |           \
     VK_IMAGE_USAGE_STORAGE_BIT)
#define HOST_TRANSFER 0x400000u /* VK_IMAGE_USAGE_HOST_TRANSFER_BIT */

VkImageAspectFlags aspects_of_format(VkFormat format)
{
    bool has_depth = format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT_S8_UINT &&
                     format != VK_FORMAT_S8_UINT;
    bool has_stencil = format >= VK_FORMAT_S8_UINT && format <= VK_FORMAT_D32_SFLOAT_S8_UINT;
    VkImageAspectFlags aspects = (has_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : 0u) |
                                 (has_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0u);
    return aspects ? aspects : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkFormat format_of_aspect(VkFormat format, VkImageAspectFlags aspect)
{
    return aspect == VK_IMAGE_ASPECT_STENCIL_BIT    ? VK_FORMAT_S8_UINT
           : format == VK_FORMAT_D16_UNORM_S8_UINT  ? VK_FORMAT_D16_UNORM
           : format == VK_FORMAT_D24_UNORM_S8_UINT  ? VK_FORMAT_X8_D24_UNORM_PACK32
           : format == VK_FORMAT_D32_SFLOAT_S8_UINT ? VK_FORMAT_D32_SFLOAT
                                                    : format;
}

/* Whether nobody else may share the image's memory, or depend on its layout there. */
static bool is_private(const VkImageCreateInfo *info)
{
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext) {
        bool is_internal = link->sType == VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO &&
                           !((const VkExternalMemoryImageCreateInfo *)link)->handleTypes;
        bool is_wide = link->sType == WIDE_IMAGE_FLAGS || link->sType == WIDE_IMAGE_USAGE;
        if (!is_internal && !(is_wide && ((const struct wide_flags *)link)->flags <= UINT32_MAX) &&
            link->sType != VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO &&
            link->sType != VK_STRUCTURE_TYPE_IMAGE_COMPRESSION_CONTROL_EXT &&
            link->sType != VK_STRUCTURE_TYPE_DEDICATED_ALLOCATION_IMAGE_CREATE_INFO_NV)
            return false;
    }
    return info->tiling == VK_IMAGE_TILING_OPTIMAL;
}

static VkFlags64 usage_of(const VkImageCreateInfo *info)
{
    return chain_flags(info->pNext, WIDE_IMAGE_USAGE, info->usage);
}

static VkFlags64 flags_of(const VkImageCreateInfo *info)
{
    return chain_flags(info->pNext, WIDE_IMAGE_FLAGS, info->flags);
}

static bool can_gain(struct device *device, const VkImageCreateInfo *info, VkImageUsageFlags more)
{
    /* An image that is bound to a swapchain's memory must have that swapchain's usage. */
    const VkImageSwapchainCreateInfoKHR *bound =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR);
    if (bound && bound->swapchain) {
        const struct resource *swapchain =
            facts_find(device, OBJECT_SWAPCHAIN, HANDLE_KEY(bound->swapchain));
        return swapchain && swapchain->added_usage & more;
    }

    const struct inspector *inspector = device->inspector;
    VkImageFormatProperties limits;
    return layer_config.picture_frames.count &&
           usage_of(info) & (more == READABLE ? DRAWN | FILLABLE : DRAWN) && is_private(info) &&
           !(flags_of(info) & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) &&
           !inspector->image_limits(inspector->physical, info->format, info->imageType,
                                    info->tiling, (VkFlags)usage_of(info) | more,
                                    (VkFlags)flags_of(info), &limits) &&
           info->extent.width <= limits.maxExtent.width &&
           info->extent.height <= limits.maxExtent.height &&
           info->extent.depth <= limits.maxExtent.depth && info->mipLevels <= limits.maxMipLevels &&
           info->arrayLayers <= limits.maxArrayLayers;
}

/* Adds to the usage where that is needed and safe. Returns whether the image then has it. */
static bool add_usage(struct device *device, VkImageCreateInfo *info, struct chain_copies *copies,
                      VkImageUsageFlags more)
{
    const VkImageStencilUsageCreateInfo *stencil =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
    if (!(chain_flags(info->pNext, WIDE_STENCIL_USAGE, stencil ? stencil->stencilUsage : more) &
          more))
        return false;
    return usage_of(info) & more ||
           (can_gain(device, info, more) &&
            chain_add_flags(copies, &info->pNext, WIDE_IMAGE_USAGE, &info->usage, more));
}

static enum reason why_never_readable(const struct inspector *inspector,
                                      const VkImageCreateInfo *info)
{
    if (!vk_format_bytes(info->format))
        return REASON_FORMAT;
    if (info->samples != VK_SAMPLE_COUNT_1_BIT)
        return REASON_MULTISAMPLED;
    if (usage_of(info) & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT)
        return REASON_TRANSIENT;
    if (flags_of(info) & VK_IMAGE_CREATE_PROTECTED_BIT)
        return REASON_PROTECTED;
    return flags_of(info) & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT || flags_of(info) > UINT32_MAX ||
                   (info->imageType == VK_IMAGE_TYPE_3D && inspector->separate_slice_layouts)
               ? REASON_IMAGE_KIND
               : REASON_NONE;
}

/* Changes the info so that the image can be read and filled, and notes how far that went. */
static void prepare_image(struct device *device, VkImageCreateInfo *info,
                          struct chain_copies *copies, struct resource *facts)
{
    VkFlags64 asked = usage_of(info);
    facts->why_unreadable = why_never_readable(device->inspector, info);
    if (!facts->why_unreadable && !add_usage(device, info, copies, READABLE))
        facts->why_unreadable = REASON_IMAGE_USAGE;
    /* An alias may be meant to keep what another image left. */
    facts->can_fill = !facts->why_unreadable && add_usage(device, info, copies, FILLABLE) &&
                      is_private(info) && !(flags_of(info) & VK_IMAGE_CREATE_ALIAS_BIT);
    facts->asked_usage = (VkFlags)asked;
    facts->added_usage = (VkFlags)(usage_of(info) & ~asked);
}

static VKAPI_ATTR VkResult VKAPI_CALL inspect_CreateImage(VkDevice handle,
                                                          const VkImageCreateInfo *asked,
                                                          ALLOCATOR allocator, VkImage *created)
{
    struct device *device = device_of(handle);
    bool is_3d = asked->imageType == VK_IMAGE_TYPE_3D;
    struct resource *facts = resource_create(&(struct resource){
        .reach = usage_of(asked) & VK_IMAGE_USAGE_STORAGE_BIT ? 1u << REACH_STORAGE : 0,
        .is_concurrent = asked->sharingMode == VK_SHARING_MODE_CONCURRENT,
        .is_sparse = flags_of(asked) & VK_IMAGE_CREATE_SPARSE_BINDING_BIT,
        .format = asked->format,
        .extent = asked->extent,
        .levels = asked->mipLevels,
        .layers = is_3d ? asked->extent.depth : asked->arrayLayers,
        .is_3d = is_3d,
        .takes_locations =
            flags_of(asked) & VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT,
        .host_changes_layout = usage_of(asked) & HOST_TRANSFER});
    if (!facts)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkImageCreateInfo info = *asked;
    struct chain_copies copies = {0};
    prepare_image(device, &info, &copies, facts);
    VkResult result = hook_CreateImage(handle, &info, allocator, created);
    chain_copies_finish(&copies);
    if (facts_attach(result ? NULL
                            : registry_find(&device->objects, OBJECT_IMAGE, HANDLE_KEY(*created)),
                     facts)) {
        facts->image = *created;
        resource_enter(facts, device);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL inspect_DestroyImage(VkDevice handle, VkImage image,
                                                       ALLOCATOR allocator)
{
    resource_leave(resource_of_image(device_of(handle), image), device_of(handle));
    hook_DestroyImage(handle, image, allocator);
}

/* The answer must be for the image that we would create. */
#define REQUIREMENT_COMMANDS(X) WITH_KHR(X, GetDeviceImageMemoryRequirements, )
#define X(name, ...)                                                                               \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkDevice handle,                              \
                                                     const VkDeviceImageMemoryRequirements *asked, \
                                                     VkMemoryRequirements2 *needs)                 \
    {                                                                                              \
        VkImageCreateInfo image = *asked->pCreateInfo;                                             \
        VkDeviceImageMemoryRequirements info = *asked;                                             \
        struct chain_copies copies = {0};                                                          \
        prepare_image(device_of(handle), &image, &copies, &(struct resource){0});                  \
        info.pCreateInfo = &image;                                                                 \
        device_of(handle)->vk.name(handle, &info, needs);                                          \
        chain_copies_finish(&copies);                                                              \
    }
REQUIREMENT_COMMANDS(X)
#undef X

static VKAPI_ATTR VkResult VKAPI_CALL inspect_CreateImageView(VkDevice handle,
                                                              const VkImageViewCreateInfo *asked,
                                                              ALLOCATOR allocator,
                                                              VkImageView *created)
{
    struct device *device = device_of(handle);
    const struct resource *image = resource_of_image(device, asked->image);
    /*
     * VUID-VkRenderPassBeginInfo-framebuffer-04627: an imageless framebuffer repeats the usage of
     * its views. They keep the one that the application knows, so the framebuffer needs no change.
     */
    VkImageViewCreateInfo info = *asked;
    VkImageViewUsageCreateInfo usage = {VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, info.pNext,
                                        image ? image->asked_usage : 0};
    if (image && image->added_usage && device->inspector->imageless_framebuffers &&
        !chain_find(info.pNext, usage.sType) && !chain_find(info.pNext, WIDE_VIEW_USAGE))
        info.pNext = &usage;

    VkResult result = hook_CreateImageView(handle, &info, allocator, created);
    struct view_facts *facts = result ? NULL : object_create(sizeof *facts, NULL);
    if (facts) {
        facts->image = info.image;
        facts->format = info.format;
        facts->range = info.subresourceRange;
        if (info.viewType == VK_IMAGE_VIEW_TYPE_3D)
            facts->range.layerCount = VK_REMAINING_ARRAY_LAYERS;
        facts_attach(registry_find(&device->objects, OBJECT_VIEW, HANDLE_KEY(*created)), facts);
    }
    return result;
}

static void prepare_swapchain(const struct inspector *inspector, VkSwapchainCreateInfoKHR *info,
                              struct chain_copies *copies, struct resource *facts)
{
    VkSurfaceCapabilitiesKHR limits = {0};
    VkFlags usage = (VkFlags)chain_flags(info->pNext, WIDE_IMAGE_USAGE, info->imageUsage);
    if (info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR)
        facts->why_unreadable = REASON_PROTECTED;
    if (info->presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
        info->presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR)
        facts->why_unreadable = REASON_IMAGE_KIND;
    if (facts->why_unreadable)
        return;

    bool known = layer_config.picture_frames.count &&
                 !inspector->surface_limits(inspector->physical, info->surface, &limits);
    VkFlags more = known ? limits.supportedUsageFlags & (READABLE | FILLABLE) & ~usage : 0;
    if (chain_add_flags(copies, &info->pNext, WIDE_IMAGE_USAGE, &info->imageUsage, more))
        facts->added_usage = more;
    facts->asked_usage = usage;
    usage |= facts->added_usage;
    facts->why_unreadable = usage & READABLE ? REASON_NONE : REASON_IMAGE_USAGE;
    facts->can_fill = usage & FILLABLE && vk_format_bytes(info->imageFormat);
    /* Otherwise the pixels behind another window are undefined. */
    if (usage & READABLE)
        info->clipped = false;
}

static VKAPI_ATTR VkResult VKAPI_CALL
inspect_CreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *asked,
                           ALLOCATOR allocator, VkSwapchainKHR *created)
{
    struct device *device = device_of(handle);
    VkSwapchainCreateInfoKHR info = *asked;
    VkExtent2D size = info.imageExtent;
    struct resource *facts = resource_create(
        &(struct resource){.format = info.imageFormat,
                           .extent = {size.width, size.height, 1},
                           .levels = 1,
                           .layers = info.imageArrayLayers,
                           .opaque = info.compositeAlpha == VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR});
    if (!facts)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    struct chain_copies copies = {0};
    prepare_swapchain(device->inspector, &info, &copies, facts);
    VkResult result = device->vk.CreateSwapchainKHR(handle, &info, allocator, created);
    chain_copies_finish(&copies);
    if (facts_attach(result ? NULL : swapchain_track(device, *created), facts)) {
        resource_enter(facts, device);
        device->picture_frames.present_bytes = (uint64_t)size.width * size.height *
                                               info.imageArrayLayers *
                                               vk_format_bytes(info.imageFormat);
    }
    return result;
}

const struct view_facts *view_of(struct device *device, VkImageView view)
{
    return facts_find(device, OBJECT_VIEW, HANDLE_KEY(view));
}

struct resource *resource_of_view(struct device *device, VkImageView view)
{
    const struct view *known = registry_find(&device->objects, OBJECT_VIEW, HANDLE_KEY(view));
    return known && known->image ? known->image->object.inspected : NULL;
}

/* Returns why the copy's format cannot be read. */
static enum reason choose_aspects(struct picture_copy *copy, const struct inspector *inspector,
                                  const struct resource *image)
{
    VkImageAspectFlags all = aspects_of_format(image->format);
    VkImageAspectFlags aspect = copy->subresource.aspectMask & all;
    copy->subresource.aspectMask = aspect = aspect ? aspect : all & -all;
    if (!copy->format || aspect != VK_IMAGE_ASPECT_COLOR_BIT)
        copy->format = format_of_aspect(image->format, aspect);
    /* VUID-VkImageMemoryBarrier-image-03320. With the feature, the other's layout is unknown. */
    bool is_apart = inspector->separate_depth_layouts ||
                    (copy->layout >= VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL &&
                     copy->layout <= VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL);
    copy->layout_aspects = is_apart ? aspect : all;

    uint32_t bytes = vk_format_bytes(copy->format);
    return bytes && bytes == vk_format_bytes(format_of_aspect(image->format, aspect))
               ? REASON_NONE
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

bool picture_copy_from_image(struct picture_copy *copy, struct device *device, uint32_t level,
                             uint32_t layer)
{
    const struct resource *image = resource_of_image(device, copy->image);
    if (!image) {
        /* It is of a shared swapchain, or memory ran out. */
        keep_first(&copy->reason, REASON_IMAGE_KIND);
        return !copy->layer;
    }
    resource_describe(image, device, copy);
    copy->subresource = (VkImageSubresourceLayers){copy->subresource.aspectMask, level,
                                                   image->is_3d ? 0 : layer, 1};
    copy->is_3d = image->is_3d;
    copy->offset.z = image->is_3d ? (int32_t)layer : 0;
    VkExtent2D size = {at_level(image->extent.width, level), at_level(image->extent.height, level)};
    copy->extent.width = clip(copy->offset.x, copy->extent.width, size.width);
    copy->extent.height = clip(copy->offset.y, copy->extent.height, size.height);
    copy->whole = copy->extent.width == size.width && copy->extent.height == size.height;

    uint64_t pixels = (uint64_t)copy->extent.width * copy->extent.height;
    keep_first(&copy->reason, image->why_unreadable);
    /* A change of layout would need the locations. Many programs allow for them and set none. */
    if (image->takes_locations && device->inspector->moves_samples)
        keep_first(&copy->reason, REASON_IMAGE_KIND);
    keep_first(&copy->reason, choose_aspects(copy, device->inspector, image));
    keep_first(&copy->reason, !pixels                            ? REASON_READ_ONLY
                              : pixels > UTC_PICTURE_MOST_PIXELS ? REASON_TOO_LARGE
                                                                 : REASON_NONE);
    return layer < (image->is_3d ? at_level(image->layers, level) : image->layers);
}

bool image_write_layer(struct output_list *list, struct picture_copy copy, uint32_t level,
                       uint32_t layer)
{
    if (!picture_copy_from_image(&copy, list->device, level, layer))
        return false;
    output_list_write(list, &copy);
    return true;
}

bool view_write_layer(struct output_list *list, VkImageView view, struct picture_copy copy)
{
    const struct view_facts *facts = view_of(list->device, view);
    struct resource *image = resource_of_view(list->device, view);
    if (!facts)
        return image_write_layer(list, copy, 0, 0);
    if (image && copy.reason != REASON_READ_ONLY)
        image->made = true;
    copy.image = facts->image;
    copy.format = facts->format;
    return copy.layer < facts->range.layerCount &&
           image_write_layer(list, copy, facts->range.baseMipLevel,
                             facts->range.baseArrayLayer + copy.layer);
}

static VKAPI_ATTR void VKAPI_CALL inspect_CmdSetSampleLocationsEXT(VkCommandBuffer handle,
                                                                   const void *info)
{
    struct inspector *inspector = device_of(handle)->inspector;
    inspector->moves_samples = true;
    inspector->vk.CmdSetSampleLocationsEXT(handle, info);
}

// clang-format off
const struct inspecting_hook image_hooks[] = {
    INSPECTING_HOOK(CreateImage,)
    INSPECTING_HOOK(DestroyImage,)
    REQUIREMENT_COMMANDS(INSPECTING_HOOK)
    INSPECTING_HOOK(CreateImageView,)
    INSPECTING_HOOK(CmdSetSampleLocationsEXT,)
    INSPECTING_HOOK(CreateSwapchainKHR,)
    {0},
};
// clang-format on
