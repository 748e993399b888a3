#include "tests/apps/framework/canvas.h"

enum { WIDTH = 6, HEIGHT = 4 };

#define DEPTH VK_IMAGE_ASPECT_DEPTH_BIT
#define STENCIL VK_IMAGE_ASPECT_STENCIL_BIT
#define COLOUR VK_IMAGE_ASPECT_COLOR_BIT

static VkImageAspectFlags aspects_of(VkFormat format)
{
    if (format < VK_FORMAT_D16_UNORM || format > VK_FORMAT_D32_SFLOAT_S8_UINT)
        return COLOUR;
    return format < VK_FORMAT_S8_UINT    ? DEPTH
           : format == VK_FORMAT_S8_UINT ? STENCIL
                                         : DEPTH | STENCIL;
}

static uint32_t or_else(uint32_t value, uint32_t fallback)
{
    return value ? value : fallback;
}

/* With Vulkan 1.3 it asks before the image exists, as memory allocators do. */
static void create_image(struct canvas *canvas)
{
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    vkGetDeviceImageMemoryRequirements(gpu->device,
                                       INFO(DeviceImageMemoryRequirements,
                                            DEVICE_IMAGE_MEMORY_REQUIREMENTS,
                                            .pCreateInfo = &canvas->info),
                                       &needs);
    CREATE(Image, &canvas->info, &canvas->image);
    VkDeviceMemory memory = gpu_memory(needs.memoryRequirements, 0, NULL);
    CHECK(vkBindImageMemory(gpu->device, canvas->image, memory, 0));
}

struct canvas canvas_create(VkImageCreateInfo info)
{
    VkImageAspectFlags aspects = aspects_of(info.format);
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.imageType = or_else(info.imageType, VK_IMAGE_TYPE_2D);
    info.extent = info.extent.width ? info.extent : (VkExtent3D){WIDTH, HEIGHT, 1};
    info.mipLevels = or_else(info.mipLevels, 1);
    info.arrayLayers = or_else(info.arrayLayers, 1);
    info.samples = or_else(info.samples, VK_SAMPLE_COUNT_1_BIT);
    info.usage |= aspects == COLOUR ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                    : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    struct canvas canvas = {.format = info.format, .aspects = aspects, .info = info};
    create_image(&canvas);
    return canvas_part(canvas, 0, 0, 1);
}

struct canvas canvas_part(struct canvas canvas, uint32_t level, uint32_t first_layer,
                          uint32_t layers)
{
    CREATE(ImageView,
           INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = canvas.image,
                .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = canvas.format,
                .subresourceRange = {canvas.aspects, level, 1, first_layer, layers}),
           &canvas.view);
    return canvas;
}

void canvas_move(VkCommandBuffer cmd, const struct canvas *canvas, VkImageAspectFlags aspects,
                 VkImageLayout from, VkImageLayout to)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(
        cmd, all, all, 0, 0, NULL, 0, NULL, 1,
        INFO(ImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
             .oldLayout = from, .newLayout = to, .image = canvas->image,
             .subresourceRange = {aspects, 0, VK_REMAINING_MIP_LEVELS, 0,
                                  VK_REMAINING_ARRAY_LAYERS}));
}

#define LOAD_OP (paint->loads ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR)
#define STORE_OP (paint->drops ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE)

static VkRenderPass create_pass(const struct canvas *canvas, const struct paint *paint)
{
    VkAttachmentDescription2 attachments[2];
    VkAttachmentReference2 references[2];
    for (uint32_t i = 0; i < 2; i++) {
        attachments[i] =
            *INFO(AttachmentDescription2, ATTACHMENT_DESCRIPTION_2, .format = canvas->format,
                  .samples = i ? 1 : or_else(canvas->info.samples, 1), .loadOp = LOAD_OP,
                  .storeOp = i ? VK_ATTACHMENT_STORE_OP_STORE : STORE_OP, .stencilLoadOp = LOAD_OP,
                  .initialLayout = paint->layout, .finalLayout = paint->final_layout);
        references[i] = *INFO(AttachmentReference2, ATTACHMENT_REFERENCE_2, .attachment = i,
                              .layout = paint->layout);
    }
    bool is_colour = canvas->aspects == COLOUR;
    const void *depth_resolve =
        INFO(SubpassDescriptionDepthStencilResolve, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE,
             .depthResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
             .stencilResolveMode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
             .pDepthStencilResolveAttachment = &references[1]);
    const VkSubpassDescription2 *subpass =
        INFO(SubpassDescription2, SUBPASS_DESCRIPTION_2,
             .pNext = paint->resolve && !is_colour ? depth_resolve : NULL,
             .colorAttachmentCount = is_colour, .pColorAttachments = &references[0],
             .pResolveAttachments = paint->resolve && is_colour ? &references[1] : NULL,
             .pDepthStencilAttachment = is_colour ? NULL : &references[0]);
    VkRenderPass pass;
    CHECK(vkCreateRenderPass2(gpu->device,
                              INFO(RenderPassCreateInfo2, RENDER_PASS_CREATE_INFO_2,
                                   .attachmentCount = paint->resolve ? 2 : 1,
                                   .pAttachments = attachments, .subpassCount = 1,
                                   .pSubpasses = subpass),
                              NULL, &pass));
    return own_RenderPass(pass);
}

static void begin_classic(VkCommandBuffer cmd, const struct canvas *canvas,
                          const struct paint *paint)
{
    VkImageView views[] = {canvas->view, paint->resolve ? paint->resolve->view : VK_NULL_HANDLE};
    const void *images = INFO(FramebufferAttachmentsCreateInfo, FRAMEBUFFER_ATTACHMENTS_CREATE_INFO,
                              .attachmentImageInfoCount = 1,
                              .pAttachmentImageInfos = INFO(
                                  FramebufferAttachmentImageInfo, FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
                                  .usage = canvas->info.usage, .width = paint->size.width,
                                  .height = paint->size.height, .layerCount = paint->layers,
                                  .viewFormatCount = 1, .pViewFormats = &canvas->format));
    const void *late_views = INFO(RenderPassAttachmentBeginInfo, RENDER_PASS_ATTACHMENT_BEGIN_INFO,
                                  .attachmentCount = 1, .pAttachments = views);
    VkRenderPass pass = create_pass(canvas, paint);
    VkFramebuffer framebuffer;
    CREATE(Framebuffer,
           INFO(FramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO,
                .pNext = paint->imageless ? images : NULL,
                .flags = paint->imageless ? VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT : 0,
                .renderPass = pass, .attachmentCount = paint->resolve ? 2 : 1,
                .pAttachments = paint->imageless ? NULL : views, .width = paint->size.width,
                .height = paint->size.height, .layers = paint->layers),
           &framebuffer);
    vkCmdBeginRenderPass(cmd,
                         INFO(RenderPassBeginInfo, RENDER_PASS_BEGIN_INFO,
                              .pNext = paint->imageless ? late_views : NULL, .renderPass = pass,
                              .framebuffer = framebuffer, .renderArea = paint->area,
                              .clearValueCount = 2,
                              .pClearValues = (VkClearValue[]){paint->value, paint->value}),
                         VK_SUBPASS_CONTENTS_INLINE);
}

static void begin_dynamic(VkCommandBuffer cmd, const struct canvas *canvas,
                          const struct paint *paint)
{
    bool is_colour = canvas->aspects == COLOUR;
    VkRenderingAttachmentInfo main =
        *INFO(RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = canvas->view,
              .imageLayout = paint->layout, .loadOp = LOAD_OP, .storeOp = STORE_OP,
              .clearValue = paint->value);
    if (paint->resolve) {
        main.resolveMode =
            is_colour ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
        main.resolveImageView = paint->resolve->view;
        main.resolveImageLayout = paint->layout;
    }
    VkRenderingAttachmentInfo stencil = main;
    stencil.imageLayout = or_else(paint->stencil_layout, paint->layout);
    vkCmdBeginRendering(cmd,
                        INFO(RenderingInfo, RENDERING_INFO, .renderArea = paint->area,
                             .layerCount = paint->layers, .colorAttachmentCount = is_colour,
                             .pColorAttachments = &main,
                             .pDepthAttachment = canvas->aspects & DEPTH ? &main : NULL,
                             .pStencilAttachment = canvas->aspects & STENCIL ? &stencil : NULL));
}

/* Moves the image into the pass's layouts, or names those that it has after the pass. */
static void move_around(VkCommandBuffer cmd, const struct canvas *canvas, const struct paint *paint,
                        bool after)
{
    VkImageLayout layout = after ? paint->final_layout : paint->layout,
                  stencil = paint->stencil_layout;
    if (!canvas)
        return;
    canvas_move(cmd, canvas, stencil ? DEPTH : canvas->aspects, after ? layout : 0, layout);
    if (stencil)
        canvas_move(cmd, canvas, STENCIL, after ? stencil : 0, stencil);
}

VkCommandBuffer canvas_paint(VkCommandBuffer cmd, const struct canvas *canvas, struct paint paint)
{
    paint.size = paint.size.width ? paint.size : (VkExtent2D){WIDTH, HEIGHT};
    paint.area.extent = paint.area.extent.width ? paint.area.extent : paint.size;
    paint.layers = or_else(paint.layers, 1);
    paint.layout = or_else(paint.layout, canvas->aspects == COLOUR
                                             ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                             : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    if (!paint.final_layout || paint.style == PASS_DYNAMIC)
        paint.final_layout = paint.layout;
    if (!paint.loads) {
        move_around(cmd, canvas, &paint, false);
        move_around(cmd, paint.resolve, &paint, false);
    }

    (paint.style == PASS_DYNAMIC ? begin_dynamic : begin_classic)(cmd, canvas, &paint);
    if (paint.corner)
        vkCmdClearAttachments(cmd, 1, &(VkClearAttachment){canvas->aspects, 0, *paint.corner}, 1,
                              &(VkClearRect){{paint.area.offset, {1, 1}}, paint.layers - 1, 1});
    (paint.style == PASS_DYNAMIC ? vkCmdEndRendering : vkCmdEndRenderPass)(cmd);
    move_around(cmd, canvas, &paint, true);
    move_around(cmd, paint.resolve, &paint, true);
    return cmd;
}
