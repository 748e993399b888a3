/* Render passes in their three styles. Colour is cleared and stored, depth cleared and dropped. */
#include "tests/apps/framework/target.h"

#define ATTACHMENT(depth)                                                                          \
    .format = (depth) ? DEPTH_FORMAT : COLOUR_FORMAT, .samples = shape->samples,                   \
    .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .storeOp = store_op(depth),                             \
    .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,                                              \
    .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE, .initialLayout = VK_IMAGE_LAYOUT_GENERAL,  \
    .finalLayout = VK_IMAGE_LAYOUT_GENERAL
#define SUBPASS                                                                                    \
    .colorAttachmentCount = 1, .pColorAttachments = &references[0],                                \
    .pDepthStencilAttachment = shape->depth ? &references[1] : NULL
#define DEPENDENCY                                                                                 \
    .dstSubpass = 1, .srcStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,                           \
    .dstStageMask = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,                                            \
    .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,                                         \
    .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT
#define PASS                                                                                       \
    .attachmentCount = 1u + shape->depth, .pAttachments = attachments,                             \
    .subpassCount = shape->subpasses, .pSubpasses = subpasses,                                     \
    .dependencyCount = shape->subpasses - 1, .pDependencies = &dependency

static VkAttachmentStoreOp store_op(bool depth)
{
    return depth ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE;
}

static VkRenderPass create_classic(const struct shape *shape)
{
    VkAttachmentDescription attachments[] = {{ATTACHMENT(false)}, {ATTACHMENT(true)}};
    VkAttachmentReference references[] = {{0, VK_IMAGE_LAYOUT_GENERAL},
                                          {1, VK_IMAGE_LAYOUT_GENERAL}};
    VkSubpassDescription subpasses[MAX_SUBPASSES] = {{SUBPASS}, {SUBPASS}};
    VkSubpassDependency dependency = {DEPENDENCY};
    const void *multiview = INFO(RenderPassMultiviewCreateInfo, RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                 .subpassCount = shape->subpasses, .pViewMasks = shape->view_masks);
    VkRenderPass handle;
    return CREATE(RenderPass,
                  INFO(RenderPassCreateInfo, RENDER_PASS_CREATE_INFO,
                       .pNext = shape->view_masks[0] ? multiview : NULL, PASS),
                  &handle);
}

static VkRenderPass create_version_2(const struct shape *shape)
{
    VkAttachmentDescription2 attachments[2];
    VkAttachmentReference2 references[2];
    VkSubpassDescription2 subpasses[MAX_SUBPASSES];
    VkSubpassDependency2 dependency = *INFO(SubpassDependency2, SUBPASS_DEPENDENCY_2, DEPENDENCY);
    for (uint32_t i = 0; i < 2; i++) {
        attachments[i] = *INFO(AttachmentDescription2, ATTACHMENT_DESCRIPTION_2, ATTACHMENT(i));
        references[i] = *INFO(AttachmentReference2, ATTACHMENT_REFERENCE_2, .attachment = i,
                              .layout = VK_IMAGE_LAYOUT_GENERAL);
        subpasses[i] = *INFO(SubpassDescription2, SUBPASS_DESCRIPTION_2,
                             .viewMask = shape->view_masks[i], SUBPASS);
    }
    VkRenderPass handle;
    CHECK(vkCreateRenderPass2(
        gpu->device, INFO(RenderPassCreateInfo2, RENDER_PASS_CREATE_INFO_2, PASS), NULL, &handle));
    return own_RenderPass(handle);
}

VkRenderPass render_pass_create(const struct shape *shape)
{
    return shape->style == PASS_CLASSIC ? create_classic(shape) : create_version_2(shape);
}

static VkSubpassContents contents(VkRenderingFlags flags)
{
    return flags & SECONDARIES ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS
                               : VK_SUBPASS_CONTENTS_INLINE;
}

#define AREA .renderArea = {.extent = {target->shape.width, target->shape.height}}
#define SUBPASS_BEGIN INFO(SubpassBeginInfo, SUBPASS_BEGIN_INFO, .contents = contents(flags))
#define SUBPASS_END INFO(SubpassEndInfo, SUBPASS_END_INFO, .pNext = NULL)

void rendering_begin(VkCommandBuffer cmd, const struct target *target, VkRenderingFlags flags,
                     PFN_vkCmdBeginRendering command)
{
    VkRenderingAttachmentInfo attachments[2];
    for (uint32_t i = 0; i < 2; i++)
        attachments[i] =
            *INFO(RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = target->views[i],
                  .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                  .storeOp = store_op(i));
    command(cmd, INFO(RenderingInfo, RENDERING_INFO, .flags = flags, AREA, .layerCount = 1,
                      .viewMask = target->shape.view_masks[0], .colorAttachmentCount = 1,
                      .pColorAttachments = &attachments[0],
                      .pDepthAttachment = target->shape.depth ? &attachments[1] : NULL));
}

VkCommandBuffer pass_begin(VkCommandBuffer cmd, const struct target *target, VkRenderingFlags flags)
{
    static const VkClearValue black[2];
    const VkRenderPassBeginInfo *info =
        INFO(RenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .renderPass = target->pass,
             .framebuffer = target->framebuffer, AREA, .clearValueCount = 2, .pClearValues = black);
    if (!(flags & RESUMING))
        target_prepare(cmd, target);

    if (target->shape.style == PASS_CLASSIC)
        vkCmdBeginRenderPass(cmd, info, contents(flags));
    else if (target->shape.style == PASS_VERSION_2)
        vkCmdBeginRenderPass2(cmd, info, SUBPASS_BEGIN);
    else
        rendering_begin(cmd, target, flags, vkCmdBeginRendering);
    return cmd;
}

VkCommandBuffer pass_next(VkCommandBuffer cmd, const struct target *target, VkRenderingFlags flags)
{
    if (target->shape.style == PASS_CLASSIC)
        vkCmdNextSubpass(cmd, contents(flags));
    else
        vkCmdNextSubpass2(cmd, SUBPASS_BEGIN, SUBPASS_END);
    return cmd;
}

VkCommandBuffer pass_end(VkCommandBuffer cmd, const struct target *target)
{
    if (target->shape.style == PASS_CLASSIC)
        vkCmdEndRenderPass(cmd);
    else if (target->shape.style == PASS_VERSION_2)
        vkCmdEndRenderPass2(cmd, SUBPASS_END);
    else
        vkCmdEndRendering(cmd);
    return cmd;
}

VkCommandBuffer bind_graphics(VkCommandBuffer cmd, VkPipeline pipeline)
{
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    return set_work(cmd, 1, 1);
}

VkCommandBuffer draw(VkCommandBuffer cmd, VkPipeline pipeline, uint32_t count)
{
    bind_graphics(cmd, pipeline);
    while (count--)
        vkCmdDraw(cmd, 4, 1, 0, 0);
    return cmd;
}

VkCommandBuffer pass_part(VkCommandBuffer cmd, const struct target *target, VkRenderingFlags flags,
                          uint32_t draws)
{
    return pass_end(draw(pass_begin(cmd, target, flags), target->pipelines[0], draws), target);
}

VkCommandBuffer pass(VkCommandBuffer cmd, const struct target *target, uint32_t draws)
{
    return pass_part(cmd, target, 0, draws);
}

VkCommandBuffer secondary_in(const struct target *target, uint32_t subpass,
                             VkCommandBufferUsageFlags flags)
{
    const void *rendering =
        INFO(CommandBufferInheritanceRenderingInfo, COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
             .flags = target->inherited_flags, .viewMask = target->shape.view_masks[0],
             .colorAttachmentCount = 1, .pColorAttachmentFormats = &(VkFormat){COLOUR_FORMAT},
             .rasterizationSamples = target->shape.samples);
    return secondary_inheriting(flags | VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                INFO(CommandBufferInheritanceInfo, COMMAND_BUFFER_INHERITANCE_INFO,
                                     .pNext = target->pass ? NULL : rendering,
                                     .renderPass = target->pass, .subpass = subpass));
}
