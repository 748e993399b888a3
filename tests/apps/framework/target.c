#include "tests/apps/framework/target.h"

static const uint32_t band_code[] = {
#include "tests/apps/shaders/band.vert.inc"
};
static const uint32_t shade_code[] = {
#include "tests/apps/shaders/shade.frag.inc"
};

static VkImageSubresourceRange whole_image(bool depth)
{
    return (VkImageSubresourceRange){.aspectMask = depth ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                         : VK_IMAGE_ASPECT_COLOR_BIT,
                                     .levelCount = 1,
                                     .layerCount = VK_REMAINING_ARRAY_LAYERS};
}

static void add_attachment(struct target *target, bool depth)
{
    const struct shape *shape = &target->shape;
    VkFormat format = depth ? DEPTH_FORMAT : COLOUR_FORMAT;
    VkImageUsageFlags usage =
        depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    VkImage *image = &target->images[depth];
    CREATE(Image,
           INFO(ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = format,
                .extent = {shape->width, shape->height, 1}, .mipLevels = 1,
                .arrayLayers = shape->view_masks[0] ? 4 : 1, .samples = shape->samples,
                .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
           image);

    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu->device, *image, &requirements);
    VkDeviceMemory memory = gpu_memory(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, NULL);
    CHECK(vkBindImageMemory(gpu->device, *image, memory, 0));
    CREATE(ImageView,
           INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = *image,
                .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = format,
                .subresourceRange = whole_image(depth)),
           &target->views[depth]);
    target->attachment_count++;
}

VkPipelineShaderStageCreateInfo vertex_stage(void)
{
    return shader_stage(VK_SHADER_STAGE_VERTEX_BIT, band_code, sizeof band_code);
}

VkPipelineShaderStageCreateInfo fragment_stage(void)
{
    return shader_stage(VK_SHADER_STAGE_FRAGMENT_BIT, shade_code, sizeof shade_code);
}

VkPipeline target_pipeline_from(const struct target *target, VkGraphicsPipelineCreateInfo given)
{
    const struct shape *shape = &target->shape;
    VkViewport viewport = {0, 0, (float)shape->width, (float)shape->height, 0, 1};
    VkRect2D scissor = {.extent = {shape->width, shape->height}};
    const void *rendering =
        INFO(PipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO,
             .viewMask = shape->view_masks[0], .colorAttachmentCount = 1,
             .pColorAttachmentFormats = &(VkFormat){COLOUR_FORMAT},
             .depthAttachmentFormat = shape->depth ? DEPTH_FORMAT : VK_FORMAT_UNDEFINED);

    const VkGraphicsPipelineCreateInfo *info = INFO(
        GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = target->pass ? given.pNext : rendering, .flags = given.flags,
        .stageCount = given.stageCount, .pStages = given.pStages,
        .pVertexInputState = INFO(PipelineVertexInputStateCreateInfo,
                                  PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .flags = 0),
        .pInputAssemblyState =
            INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                 .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP),
        .pViewportState = INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                               .viewportCount = 1, .pViewports = &viewport, .scissorCount = 1,
                               .pScissors = &scissor),
        .pRasterizationState = INFO(PipelineRasterizationStateCreateInfo,
                                    PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
        .pMultisampleState =
            INFO(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                 .rasterizationSamples = shape->samples),
        .pDepthStencilState =
            INFO(PipelineDepthStencilStateCreateInfo, PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                 .depthTestEnable = true, .depthWriteEnable = true,
                 .depthCompareOp = VK_COMPARE_OP_ALWAYS),
        .pColorBlendState =
            INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                 .attachmentCount = 1,
                 .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}),
        .layout = gpu->layout, .renderPass = target->pass, .subpass = given.subpass);

    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, info, NULL, &pipeline));
    return own_Pipeline(pipeline);
}

VkPipeline target_pipeline(const struct target *target, uint32_t subpass,
                           VkPipelineShaderStageCreateInfo first_stage)
{
    VkPipelineShaderStageCreateInfo stages[] = {first_stage, fragment_stage()};
    return target_pipeline_from(
        target,
        (VkGraphicsPipelineCreateInfo){.stageCount = 2, .pStages = stages, .subpass = subpass});
}

static uint32_t or_else(uint32_t value, uint32_t fallback)
{
    return value ? value : fallback;
}

struct target target_create(struct shape shape)
{
    shape.width = or_else(shape.width, 16);
    shape.height = or_else(shape.height, 16);
    shape.samples = or_else(shape.samples, VK_SAMPLE_COUNT_1_BIT);
    shape.subpasses = or_else(shape.subpasses, 1);

    struct target target = {.shape = shape};
    add_attachment(&target, false);
    if (shape.depth)
        add_attachment(&target, true);
    if (shape.style != PASS_DYNAMIC) {
        target.pass = render_pass_create(&shape);
        CREATE(Framebuffer,
               INFO(FramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO, .renderPass = target.pass,
                    .attachmentCount = target.attachment_count, .pAttachments = target.views,
                    .width = shape.width, .height = shape.height, .layers = 1),
               &target.framebuffer);
    }
    for (uint32_t i = 0; i < shape.subpasses; i++)
        target.pipelines[i] = target_pipeline(&target, i, vertex_stage());
    return target;
}

void image_discard(VkCommandBuffer cmd, VkImage image, VkImageLayout layout, bool depth)
{
    vkCmdPipelineBarrier(
        cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0,
        NULL, 1,
        INFO(ImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
             .newLayout = layout, .image = image, .subresourceRange = whole_image(depth)));
}

VkCommandBuffer target_prepare(VkCommandBuffer cmd, const struct target *target)
{
    for (uint32_t i = 0; i < target->attachment_count; i++)
        image_discard(cmd, target->images[i], VK_IMAGE_LAYOUT_GENERAL, i);
    return cmd;
}
