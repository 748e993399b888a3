/* Every form of dispatch, draw and transfer in the core API, and the older names of commands. */
#include "tests/apps/scene.h"

static struct buffer arguments_buffer(uint32_t first, uint32_t second, uint32_t third)
{
    struct buffer buffer =
        gpu_buffer(64, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    uint32_t *words = buffer.mapped;
    words[0] = first, words[1] = second, words[2] = third;
    return buffer;
}

SCENE(dispatches, "a direct, a based and an indirect dispatch")
{
    MODERN_GPU();
    VkCommandBuffer cmd = bind_compute(primary(0), 1);
    vkCmdDispatch(cmd, 2, 3, 4);
    vkCmdDispatchBase(barrier(cmd), 0, 0, 0, 5, 6, 7);
    vkCmdDispatchIndirect(barrier(cmd), arguments_buffer(1, 1, 1).handle, 0);
    run(BUFFERS(end(cmd)));
}

static VkCommandBuffer begin_drawing(const struct target *target, VkBuffer indices)
{
    VkCommandBuffer cmd = bind_graphics(pass_begin(primary(0), target, 0), target->pipelines[0]);
    vkCmdBindIndexBuffer(cmd, indices, 0, VK_INDEX_TYPE_UINT32);
    return cmd;
}

SCENE(draws, "a pass with one draw of each core form")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkBuffer buffer = arguments_buffer(4, 1, 0).handle;
    VkCommandBuffer cmd = begin_drawing(&target, buffer);
    vkCmdDraw(cmd, 4, 2, 0, 0);
    vkCmdDrawIndexed(cmd, 4, 1, 0, 0, 0);
    vkCmdDrawIndirect(cmd, buffer, 0, 1, 0);
    vkCmdDrawIndexedIndirect(cmd, buffer, 0, 1, 0);
    run(BUFFERS(end(pass_end(cmd, &target))));
}

SCENE(clear_attachments, "a pass with a draw and then a clear of its attachment")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkCommandBuffer cmd = draw(pass_begin(primary(0), &target, 0), target.pipelines[0], 1);
    vkCmdClearAttachments(cmd, 1, &(VkClearAttachment){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT}, 1,
                          &(VkClearRect){.rect.extent = {8, 8}, .layerCount = 1});
    run(BUFFERS(end(pass_end(cmd, &target))));
}

SCENE(multi_draw, "a pass with a multi-draw of 3 and an indexed one of 2")
{
    MODERN_GPU(.extensions = {VK_EXT_MULTI_DRAW_EXTENSION_NAME},
               .chain = INFO(PhysicalDeviceMultiDrawFeaturesEXT,
                             PHYSICAL_DEVICE_MULTI_DRAW_FEATURES_EXT, .multiDraw = true));
    struct target target = target_create((struct shape){0});
    VkCommandBuffer cmd = begin_drawing(&target, arguments_buffer(0, 1, 2).handle);
    const VkMultiDrawInfoEXT plain[] = {{0, 4}, {0, 4}, {0, 4}};
    const VkMultiDrawIndexedInfoEXT indexed[] = {{0, 3, 0}, {0, 3, 0}};
    PROC(vkCmdDrawMultiEXT)(cmd, 3, plain, 1, 0, sizeof *plain);
    PROC(vkCmdDrawMultiIndexedEXT)(cmd, 2, indexed, 1, 0, sizeof *indexed, NULL);
    run(BUFFERS(end(pass_end(cmd, &target))));
}

#define LAYERS                                                                                     \
    {                                                                                              \
        VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1                                                         \
    }
#define BETWEEN_IMAGES .srcSubresource = LAYERS, .dstSubresource = LAYERS
#define EXTENT                                                                                     \
    {                                                                                              \
        16, 16, 1                                                                                  \
    }
#define GENERAL VK_IMAGE_LAYOUT_GENERAL

SCENE(transfers, "one transfer of each core form")
{
    struct target one = scene_start(PASS_CLASSIC),
                  two = target_create((struct shape){.depth = true});
    struct target sampled = target_create((struct shape){.samples = VK_SAMPLE_COUNT_4_BIT});
    VkImage from = one.images[0], to = two.images[0];
    VkBuffer buffer =
        gpu_buffer(2048, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
            .handle;
    VkCommandBuffer cmd =
        target_prepare(target_prepare(target_prepare(primary(0), &one), &two), &sampled);

    VkBufferImageCopy pixels = {.imageSubresource = LAYERS, .imageExtent = EXTENT};
    VkImageBlit blit = {BETWEEN_IMAGES, .srcOffsets[1] = EXTENT, .dstOffsets[1] = EXTENT};
    vkCmdFillBuffer(cmd, buffer, 0, 1024, 7);
    vkCmdUpdateBuffer(barrier(cmd), buffer, 0, 4, "abc");
    vkCmdCopyBuffer(barrier(cmd), buffer, buffer, 1, &(VkBufferCopy){0, 1024, 1024});
    vkCmdCopyBufferToImage(barrier(cmd), buffer, from, GENERAL, 1, &pixels);
    vkCmdCopyImage(barrier(cmd), from, GENERAL, to, GENERAL, 1,
                   &(VkImageCopy){BETWEEN_IMAGES, .extent = EXTENT});
    vkCmdBlitImage(barrier(cmd), from, GENERAL, to, GENERAL, 1, &blit, VK_FILTER_NEAREST);
    vkCmdResolveImage(barrier(cmd), sampled.images[0], GENERAL, to, GENERAL, 1,
                      &(VkImageResolve){BETWEEN_IMAGES, .extent = EXTENT});
    vkCmdCopyImageToBuffer(barrier(cmd), to, GENERAL, buffer, 1, &pixels);
    vkCmdClearColorImage(barrier(cmd), to, GENERAL, &(VkClearColorValue){.uint32[0] = 0}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    vkCmdClearDepthStencilImage(cmd, two.images[1], GENERAL, &(VkClearDepthStencilValue){0}, 1,
                                &(VkImageSubresourceRange){VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1});
    run(BUFFERS(end(cmd)));
}

SCENE(khr_names, "a Vulkan 1.1 program that reaches newer commands by their KHR names")
{
    void *sync = INFO(PhysicalDeviceSynchronization2Features,
                      PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, .synchronization2 = true);
    gpu_create((struct gpu_needs){
        .api = VK_API_VERSION_1_1,
        .instance_extensions = {"VK_KHR_device_group_creation"},
        .extensions = {"VK_KHR_create_renderpass2", "VK_KHR_depth_stencil_resolve",
                       "VK_KHR_dynamic_rendering", "VK_KHR_synchronization2",
                       "VK_KHR_copy_commands2", "VK_KHR_device_group",
                       "VK_KHR_draw_indirect_count"},
        .chain =
            INFO(PhysicalDeviceDynamicRenderingFeatures, PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES,
                 .pNext = sync, .dynamicRendering = true)});
    struct target dynamic = target_create((struct shape){.style = PASS_DYNAMIC});
    struct target classic = target_create((struct shape){0});
    VkBuffer counted = arguments_buffer(4, 1, 0).handle;

    VkCommandBuffer cmd = target_prepare(target_prepare(primary(0), &dynamic), &classic);
    rendering_begin(cmd, &dynamic, 0, PROC(vkCmdBeginRenderingKHR));
    PROC(vkCmdDrawIndirectCountKHR)
    (draw(cmd, dynamic.pipelines[0], 1), counted, 0, counted, 4, 1, 16);
    PROC(vkCmdEndRenderingKHR)(cmd);

    const VkRenderPassBeginInfo *info =
        INFO(RenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .renderPass = classic.pass,
             .framebuffer = classic.framebuffer, .renderArea.extent = {16, 16},
             .clearValueCount = 1, .pClearValues = &(VkClearValue){.color.uint32[0] = 0});
    PROC(vkCmdBeginRenderPass2KHR)
    (cmd, info, INFO(SubpassBeginInfo, SUBPASS_BEGIN_INFO, .pNext = NULL));
    PROC(vkCmdEndRenderPass2KHR)
    (draw(cmd, classic.pipelines[0], 3), INFO(SubpassEndInfo, SUBPASS_END_INFO, .pNext = NULL));
    PROC(vkCmdDispatchBaseKHR)(bind_compute(cmd, 1), 0, 0, 0, 4, 1, 1);

    const VkCopyImageInfo2 *copy = INFO(
        CopyImageInfo2, COPY_IMAGE_INFO_2, .srcImage = classic.images[0], .srcImageLayout = GENERAL,
        .dstImage = dynamic.images[0], .dstImageLayout = GENERAL, .regionCount = 1,
        .pRegions = INFO(ImageCopy2, IMAGE_COPY_2, BETWEEN_IMAGES, .extent = EXTENT));
    PROC(vkCmdCopyImage2KHR)(barrier(cmd), copy);

    const VkSubmitInfo2 *batch =
        INFO(SubmitInfo2, SUBMIT_INFO_2, .commandBufferInfoCount = 1,
             .pCommandBufferInfos = INFO(CommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO,
                                         .commandBuffer = end(cmd)));
    VkFence fence = fence_create();
    CHECK(PROC(vkQueueSubmit2KHR)(gpu->queue, 1, batch, fence));
    wait_idle();
}

SCENE(hazard, "two fills of one buffer with no barrier, for validation to object to")
{
    gpu_create((struct gpu_needs){0});
    VkBuffer buffer = gpu_buffer(16, VK_BUFFER_USAGE_TRANSFER_DST_BIT).handle;
    VkCommandBuffer cmd = primary(0);
    for (uint32_t i = 0; i < 2; i++)
        vkCmdFillBuffer(cmd, buffer, 0, 16, i);
    run(BUFFERS(end(cmd)));
}
