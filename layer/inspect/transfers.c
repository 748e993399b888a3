/* The targets of copies, blits, resolves, clears and fills. */
#include "layer/inspect/buffers.h"
#include "layer/inspect/images.h"
#include "layer/inspect/inspector.h"
#include "layer/inspect/outputs.h"
#include "layer/write/enum_names.h"

/* One command. It has a buffer or an image as its target, and at most one source. */
struct transfer {
    struct output_list *list;
    struct resource *source, *target;
    VkImage image;
    VkImageLayout layout;
    bool is_upload;
};

static struct transfer begin(struct output_list *list, const char *op, struct resource *source,
                             struct resource *target)
{
    struct transfer transfer = {list, source, target, .is_upload = source && !source->made};
    output_list_begin(list, op, false);
    if (source && !source->buffer)
        output_list_read(list, source, ALL_BYTES);
    if (target && !transfer.is_upload)
        target->made = true;
    return transfer;
}

static struct transfer to_buffer(struct output_list *list, const char *op, struct resource *source,
                                 VkBuffer target)
{
    return begin(list, op, source, resource_of_buffer(list->device, target));
}

static struct transfer to_image(struct output_list *list, const char *op, struct resource *source,
                                VkImage target, VkImageLayout layout)
{
    struct transfer transfer = begin(list, op, source, resource_of_image(list->device, target));
    transfer.image = target;
    transfer.layout = layout;
    return transfer;
}

static void write_bytes(const struct transfer *transfer, struct byte_range range)
{
    output_list_write_buffer(
        transfer->list, transfer->target,
        (struct picture_copy){.range = range, .is_upload = transfer->is_upload});
}

static void write_typed(const struct transfer *transfer, struct byte_range range,
                        enum element element)
{
    if (transfer->target)
        buffer_note_write(transfer->target, transfer->list->device,
                          (struct typed_range){.range = range, .type.element = element});
    write_bytes(transfer, range);
}

static void write_box(const struct transfer *transfer, VkImageSubresourceLayers part,
                      VkOffset3D offset, VkExtent3D extent)
{
    const struct resource *target = transfer->target;
    bool is_3d = target && target->is_3d;
    uint32_t first = is_3d ? (uint32_t)offset.z : part.baseArrayLayer;
    uint32_t count = is_3d ? extent.depth : part.layerCount;
    for (VkImageAspectFlags aspects = part.aspectMask; aspects; aspects &= aspects - 1) {
        struct picture_copy copy = {.image = transfer->image,
                                    .layout = transfer->layout,
                                    .is_upload = transfer->is_upload,
                                    .subresource.aspectMask = aspects & -aspects,
                                    .offset = {offset.x, offset.y, 0},
                                    .extent = {extent.width, extent.height}};
        while (copy.layer < count &&
               image_write_layer(transfer->list, copy, part.mipLevel, first + copy.layer))
            copy.layer++;
    }
}

static uint32_t distance(int32_t from, int32_t to)
{
    return (uint32_t)(from < to ? to - from : from - to);
}

static int32_t lower(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static void write_corners(const struct transfer *transfer, VkImageSubresourceLayers part,
                          const VkOffset3D corners[2])
{
    VkOffset3D a = corners[0], b = corners[1];
    write_box(transfer, part, (VkOffset3D){lower(a.x, b.x), lower(a.y, b.y), lower(a.z, b.z)},
              (VkExtent3D){distance(a.x, b.x), distance(a.y, b.y), distance(a.z, b.z)});
}

static void copy_bytes(const struct transfer *transfer, VkDeviceSize from, struct byte_range to)
{
    output_list_read(transfer->list, transfer->source, (struct byte_range){from, to.size});
    if (transfer->source && transfer->target)
        buffer_note_copy(transfer->target, transfer->list->device, transfer->source, from, to);
    write_bytes(transfer, to);
}

/* The image's rows may lie apart in the buffer, and then what is between them is read too. */
static void download(const struct transfer *transfer, VkDeviceSize start, VkExtent2D pitch,
                     VkImageSubresourceLayers part, VkExtent3D extent)
{
    const struct resource *source = transfer->source;
    VkFormat format = source ? format_of_aspect(source->format, part.aspectMask) : 0;
    VkDeviceSize width = pitch.width ? pitch.width : extent.width;
    VkDeviceSize height = pitch.height ? pitch.height : extent.height;
    VkDeviceSize layers = !source || source->is_3d ? extent.depth
                          : part.layerCount == VK_REMAINING_ARRAY_LAYERS
                              ? source->layers - part.baseArrayLayer
                              : part.layerCount;
    VkDeviceSize texels = ((layers - 1) * height + extent.height - 1) * width + extent.width;
    /* Without the size of a texel, all the rest of the buffer is read. */
    VkDeviceSize size = vk_format_bytes(format) ? texels * vk_format_bytes(format) : VK_WHOLE_SIZE;
    write_typed(transfer, (struct byte_range){start, size}, element_of_format(format));
}

static void clear_image(struct output_list *list, const char *op, VkImage image,
                        VkImageLayout layout, uint32_t count, const VkImageSubresourceRange *ranges)
{
    struct transfer transfer = to_image(list, op, NULL, image, layout);
    for (const VkImageSubresourceRange *range = ranges; range < ranges + count; range++) {
        for (uint32_t level = range->baseMipLevel;
             transfer.target && level < transfer.target->levels &&
             level - range->baseMipLevel < range->levelCount;
             level++)
            write_box(&transfer,
                      (VkImageSubresourceLayers){range->aspectMask, level, range->baseArrayLayer,
                                                 range->layerCount},
                      (VkOffset3D){0}, (VkExtent3D){UINT32_MAX, UINT32_MAX, UINT32_MAX});
    }
}

static void set_bytes(struct output_list *list, const char *op, VkBuffer buffer,
                      struct byte_range range, bool is_upload)
{
    struct transfer transfer = {list, .target = resource_of_buffer(list->device, buffer),
                                .is_upload = is_upload};
    output_list_begin(list, op, false);
    if (transfer.target && !is_upload)
        transfer.target->made = true;
    write_typed(&transfer, range, ELEMENT_UNKNOWN);
}

/* Query results differ from run to run, so they are blanked wherever they are copied to. */
static void note_queries(struct output_list *list, VkBuffer handle, VkDeviceSize offset,
                         VkDeviceSize stride, uint32_t count, VkQueryResultFlags flags)
{
    struct resource *buffer = resource_of_buffer(list->device, handle);
    VkDeviceSize value = flags & VK_QUERY_RESULT_64_BIT ? 8 : 4;
    VkDeviceSize least = flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT ? 2 * value : value;
    struct byte_range range = {offset, count * (stride > least ? stride : least)};
    if (buffer)
        buffer_note_write(buffer, list->device,
                          (struct typed_range){.range = range, .holds_queries = true});
}

/* The two versions of a region differ in their types but not in these names. */
// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define EACH_REGION(start, count, regions, action) \
    struct transfer transfer = start; \
    for (__typeof__(*(regions)) *r = regions; r < (regions) + (count); r++) \
        action
#define OF_BUFFER(handle) resource_of_buffer(list->device, handle)
#define OF_IMAGE(handle) resource_of_image(list->device, handle)

#define COPY_BUFFER(from, to, count, regions) \
    EACH_REGION(to_buffer(list, "copy_buffer", OF_BUFFER(from), to), count, regions, \
                copy_bytes(&transfer, r->srcOffset, (struct byte_range){r->dstOffset, r->size}))
#define COPY_IMAGE(op, from, to, layout, count, regions) \
    EACH_REGION(to_image(list, op, OF_IMAGE(from), to, layout), count, regions, \
                write_box(&transfer, r->dstSubresource, r->dstOffset, r->extent))
#define BLIT(from, to, layout, count, regions) \
    EACH_REGION(to_image(list, "blit_image", OF_IMAGE(from), to, layout), count, regions, \
                write_corners(&transfer, r->dstSubresource, r->dstOffsets))
#define UPLOAD(from, to, layout, count, regions) \
    EACH_REGION(to_image(list, "copy_buffer_to_image", OF_BUFFER(from), to, layout), \
                count, regions, \
                write_box(&transfer, r->imageSubresource, r->imageOffset, r->imageExtent)); \
    output_list_read(list, transfer.source, ALL_BYTES)
#define DOWNLOAD(from, to, count, regions) \
    EACH_REGION(to_buffer(list, "copy_image_to_buffer", OF_IMAGE(from), to), count, regions, \
                download(&transfer, r->bufferOffset, \
                         (VkExtent2D){r->bufferRowLength, r->bufferImageHeight}, \
                         r->imageSubresource, r->imageExtent))
#define TO_IMAGE a->dstImage, a->dstImageLayout, a->regionCount, a->pRegions
#define TO_BUFFER a->dstBuffer, a->regionCount, a->pRegions
#define APPLY(macro, ...) macro(__VA_ARGS__)

#define TRANSFER_COMMANDS(X) \
    X(CmdCopyBuffer, (VkBuffer, VkBuffer, uint32_t, const VkBufferCopy *), \
      COPY_BUFFER(a, b, c, d)) \
    WITH_KHR(X, CmdCopyBuffer2, (const VkCopyBufferInfo2 *), \
             APPLY(COPY_BUFFER, a->srcBuffer, TO_BUFFER)) \
    X(CmdCopyImage, (IMAGE, IMAGE, uint32_t, const VkImageCopy *), \
      COPY_IMAGE("copy_image", a, c, d, e, f)) \
    WITH_KHR(X, CmdCopyImage2, (const VkCopyImageInfo2 *), \
             APPLY(COPY_IMAGE, "copy_image", a->srcImage, TO_IMAGE)) \
    X(CmdResolveImage, (IMAGE, IMAGE, uint32_t, const VkImageResolve *), \
      COPY_IMAGE("resolve_image", a, c, d, e, f)) \
    WITH_KHR(X, CmdResolveImage2, (const VkResolveImageInfo2 *), \
             APPLY(COPY_IMAGE, "resolve_image", a->srcImage, TO_IMAGE)) \
    X(CmdBlitImage, (IMAGE, IMAGE, uint32_t, const VkImageBlit *, VkFilter), BLIT(a, c, d, e, f)) \
    WITH_KHR(X, CmdBlitImage2, (const VkBlitImageInfo2 *), APPLY(BLIT, a->srcImage, TO_IMAGE)) \
    X(CmdCopyBufferToImage, (VkBuffer, IMAGE, uint32_t, const VkBufferImageCopy *), \
      UPLOAD(a, b, c, d, e)) \
    WITH_KHR(X, CmdCopyBufferToImage2, (const VkCopyBufferToImageInfo2 *), \
             APPLY(UPLOAD, a->srcBuffer, TO_IMAGE)) \
    X(CmdCopyImageToBuffer, (IMAGE, VkBuffer, uint32_t, const VkBufferImageCopy *), \
      DOWNLOAD(a, c, d, e)) \
    WITH_KHR(X, CmdCopyImageToBuffer2, (const VkCopyImageToBufferInfo2 *), \
             APPLY(DOWNLOAD, a->srcImage, TO_BUFFER)) \
    X(CmdFillBuffer, (AT, VkDeviceSize, uint32_t), \
      set_bytes(list, "fill_buffer", a, (struct byte_range){b, c}, false)) \
    X(CmdUpdateBuffer, (AT, VkDeviceSize, INFO), \
      set_bytes(list, "update_buffer", a, (struct byte_range){b, c}, true)) \
    X(CmdClearColorImage, (IMAGE, INFO, uint32_t, INFO), \
      clear_image(list, "clear_color_image", a, b, d, e)) \
    X(CmdClearDepthStencilImage, (IMAGE, INFO, uint32_t, INFO), \
      clear_image(list, "clear_depth_stencil_image", a, b, d, e)) \
    X(CmdCopyQueryPoolResults, (QUERIES, AT, VkDeviceSize, VkFlags), \
      note_queries(list, d, e, f, c, g))

#define X(name, types, ...) \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkCommandBuffer handle PARAMETERS types) \
    { \
        hook_##name(handle ARGUMENTS types); \
        struct output_list *list = output_list_of(buffer_of(handle)); \
        if (!list) \
            return; \
        __VA_ARGS__; \
        output_list_end(list); \
    }
TRANSFER_COMMANDS(X)
#undef X
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

const struct inspecting_hook transfer_hooks[] = {TRANSFER_COMMANDS(INSPECTING_HOOK){0}};
