/* What ends a frame. In each scene, frame N holds dispatches of 2N+1 and 2N+2 groups. */
#include <string.h>

#include "tests/apps/framework/canvas.h"
#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

enum { FRAMES = 3 };

static void create_device(bool present, bool boundary)
{
    struct features feature = {TYPE_FRAME_BOUNDARY_FEATURES, NULL, {true}};
    struct gpu_needs needs = {.api = VK_API_VERSION_1_3, .chain = boundary ? &feature : NULL};
    if (present) {
        needs.instance_extensions[0] = VK_KHR_SURFACE_EXTENSION_NAME;
        needs.instance_extensions[1] = VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME;
        needs.extensions[0] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    }
    if (boundary)
        needs.extensions[present] = "VK_EXT_frame_boundary";
    if (has_argument("switching"))
        needs.extensions[present + boundary] = VK_EXT_SWAPCHAIN_MAINTENANCE_1_EXTENSION_NAME;
    gpu_create(needs);
}

/* With "switching", swapchains list the modes that presents may choose, and presents choose. */
static const VkPresentModeKHR fifo = VK_PRESENT_MODE_FIFO_KHR;

SCENE(boundary_offer,
      "prints the version of VK_EXT_frame_boundary, and whether its feature is there")
{
    MODERN_GPU();
    static VkExtensionProperties offered[512];
    uint32_t count = COUNT_OF(offered);
    CHECK(vkEnumerateDeviceExtensionProperties(gpu->physical, NULL, &count, offered));
    for (uint32_t i = 0; i < count; i++) {
        if (!strcmp(offered[i].extensionName, "VK_EXT_frame_boundary"))
            report("version", offered[i].specVersion);
    }
    struct features feature = {.type = TYPE_FRAME_BOUNDARY_FEATURES};
    vkGetPhysicalDeviceFeatures2(
        gpu->physical,
        INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = &feature));
    report("feature", feature.on[0]);
}

static void submit_marked(uint32_t groups, const struct frame_boundary *boundary)
{
    VkCommandBuffer cmd = one_dispatch(groups);
    CHECK(vkQueueSubmit(gpu->queue, 1, BATCH(1, &cmd, .pNext = boundary), VK_NULL_HANDLE));
}

SCENE(boundaries, "three frames ended by frame boundaries: on Submit, an empty Submit2, a bind")
{
    create_device(false, true);
    for (uint32_t frame = 0; frame < FRAMES + 1; frame++) {
        struct frame_boundary within = {.type = TYPE_FRAME_BOUNDARY, .frame_id = 70 + frame};
        struct frame_boundary last = within;
        last.ends_frame = true;
        submit_marked(2 * frame + 1, &within);
        submit_marked(2 * frame + 2, frame ? NULL : &last);
        bool binds =
            frame == 2 && gpu->families[gpu->family].queueFlags & VK_QUEUE_SPARSE_BINDING_BIT;
        if (frame == 1 || (frame == 2 && !binds))
            CHECK(vkQueueSubmit2(gpu->queue, 1, INFO(SubmitInfo2, SUBMIT_INFO_2, .pNext = &last),
                                 VK_NULL_HANDLE));
        if (binds)
            CHECK(vkQueueBindSparse(gpu->queue, 1,
                                    INFO(BindSparseInfo, BIND_SPARSE_INFO, .pNext = &last),
                                    VK_NULL_HANDLE));
    }
    wait_idle();
}

static VkSwapchainKHR create_swapchain(VkSurfaceKHR surface)
{
    VkSurfaceCapabilitiesKHR capabilities;
    CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical, surface, &capabilities));
    const void *modes =
        INFO(SwapchainPresentModesCreateInfoEXT, SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT,
             .presentModeCount = 1, .pPresentModes = &fifo);
    VkSwapchainKHR swapchain;
    CHECK(vkCreateSwapchainKHR(gpu->device,
                               INFO(SwapchainCreateInfoKHR, SWAPCHAIN_CREATE_INFO_KHR,
                                    .pNext = has_argument("switching") ? modes : NULL,
                                    .surface = surface, .minImageCount = capabilities.minImageCount,
                                    .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
                                    .imageExtent = {16, 16}, .imageArrayLayers = 1,
                                    .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                    .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                    .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                    .presentMode = VK_PRESENT_MODE_FIFO_KHR),
                               NULL, &swapchain));
    return swapchain;
}

/* Acquires an image, and records its move to the layout for presenting. */
static uint32_t acquire(VkSwapchainKHR swapchain, VkCommandBuffer cmd)
{
    VkImage images[16];
    uint32_t index;
    VkFence fence = fence_create();
    CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain, &(uint32_t){COUNT_OF(images)}, images));
    CHECK(
        vkAcquireNextImageKHR(gpu->device, swapchain, PATIENCE_NS, VK_NULL_HANDLE, fence, &index));
    fence_wait(fence);
    image_discard(cmd, images[index], VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, false);
    return index;
}

static VkSurfaceKHR create_surface(void)
{
    VkSurfaceKHR surface;
    CHECK(vkCreateHeadlessSurfaceEXT(
        gpu->instance,
        INFO(HeadlessSurfaceCreateInfoEXT, HEADLESS_SURFACE_CREATE_INFO_EXT, .flags = 0), NULL,
        &surface));
    /* The extension may be another driver's. */
    VkBool32 supported;
    CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(gpu->physical, gpu->family, surface, &supported));
    if (!supported)
        quit(EXIT_UNSUPPORTED, "the device cannot present without a display");
    return surface;
}

SCENE(present,
      "[boundary] [switching] three presented frames, whose last submits may mark the end as well")
{
    bool marked = has_argument("boundary");
    create_device(true, marked);
    VkSurfaceKHR surface = create_surface();
    VkSwapchainKHR swapchain = create_swapchain(surface);

    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        struct frame_boundary last = {
            .type = TYPE_FRAME_BOUNDARY, .ends_frame = true, .frame_id = frame};
        VkCommandBuffer cmd = dispatch(primary(0), 2 * frame + 1);
        uint32_t index = acquire(swapchain, cmd);
        submit(BUFFERS(end(cmd)));
        submit_marked(2 * frame + 2, marked ? &last : NULL);
        wait_idle();
        const void *chain = marked && frame == 1 ? &last : NULL;
        const void *mode =
            INFO(SwapchainPresentModeInfoEXT, SWAPCHAIN_PRESENT_MODE_INFO_EXT,
                 .pNext = (void *)chain, .swapchainCount = 1, .pPresentModes = &fifo);
        CHECK(vkQueuePresentKHR(gpu->queue, INFO(PresentInfoKHR, PRESENT_INFO_KHR,
                                                 .pNext = has_argument("switching") ? mode : chain,
                                                 .swapchainCount = 1, .pSwapchains = &swapchain,
                                                 .pImageIndices = &index)));
    }
    wait_idle();
    vkDestroySwapchainKHR(gpu->device, swapchain, NULL);
    vkDestroySurfaceKHR(gpu->instance, surface, NULL);
}

static VkImageView view_of_screen(VkImage image)
{
    VkImageView view;
    CHECK(vkCreateImageView(gpu->device,
                            INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = image,
                                 .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                 .format = VK_FORMAT_B8G8R8A8_UNORM,
                                 .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}),
                            NULL, &view));
    return view;
}

static void clear_image(VkCommandBuffer cmd, VkImageView view)
{
    struct target target = {.shape = {.width = 16, .height = 16}, .views = {view}};
    rendering_begin(cmd, &target, 0, vkCmdBeginRendering);
    vkCmdEndRendering(cmd);
}

SCENE(swapchain_names,
      "a pass into each of two swapchains in turn; only the first names its images")
{
    create_device(true, false);
    VkSurfaceKHR surface = create_surface();
    for (int round = 0; round < 2; round++) {
        VkSwapchainKHR swapchain = create_swapchain(surface);
        VkImage images[16];
        uint32_t count = COUNT_OF(images);
        CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain, &count, images));
        for (uint32_t i = 0; !round && i < count; i++)
            NAME(IMAGE, images[i], "screen");

        VkCommandBuffer cmd = primary(0);
        VkImage image = images[acquire(swapchain, cmd)];
        VkImageView view = view_of_screen(image);
        image_discard(cmd, image, VK_IMAGE_LAYOUT_GENERAL, false);
        clear_image(cmd, view);
        run(BUFFERS(end(cmd)));
        vkDestroyImageView(gpu->device, view, NULL);
        vkDestroySwapchainKHR(gpu->device, swapchain, NULL);
    }
    vkDestroySurfaceKHR(gpu->instance, surface, NULL);
}

SCENE(present_colours,
      "[FRAMES] up to 5 that present a red of 0.2 a frame, after a semaphore or a wait")
{
    create_device(true, false);
    VkSurfaceKHR surface = create_surface();
    VkSwapchainKHR swapchain = create_swapchain(surface);
    VkImage images[16];
    CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain, &(uint32_t){COUNT_OF(images)}, images));
    VkImageView views[5];
    uint32_t frames = number_argument(0, COUNT_OF(views)) % (COUNT_OF(views) + 1);

    for (uint32_t frame = 0; frame < frames; frame++) {
        VkCommandBuffer cmd = primary(ONE_TIME);
        uint32_t index = acquire(swapchain, cmd), waits = frame % 2;
        views[frame] = view_of_screen(images[index]);
        struct canvas screen = {.image = images[index],
                                .view = views[frame],
                                .format = VK_FORMAT_B8G8R8A8_UNORM,
                                .aspects = VK_IMAGE_ASPECT_COLOR_BIT};
        canvas_paint(cmd, &screen,
                     (struct paint){.style = PASS_CLASSIC,
                                    .size = {16, 16},
                                    .final_layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                                    .value.color.float32 = {0.2f * (float)frame, 0, 1, 1}});
        VkSemaphore drawn;
        CREATE(Semaphore, INFO(SemaphoreCreateInfo, SEMAPHORE_CREATE_INFO, .flags = 0), &drawn);
        end(cmd);
        CHECK(vkQueueSubmit(
            gpu->queue, 1,
            BATCH(1, &cmd, .signalSemaphoreCount = waits, .pSignalSemaphores = &drawn),
            VK_NULL_HANDLE));
        if (!waits)
            wait_idle();
        const VkPresentInfoKHR *info =
            INFO(PresentInfoKHR, PRESENT_INFO_KHR, .waitSemaphoreCount = waits,
                 .pWaitSemaphores = &drawn, .swapchainCount = 1, .pSwapchains = &swapchain,
                 .pImageIndices = &index);
        CHECK(vkQueuePresentKHR(gpu->queue, SEALED(info)));
    }
    wait_idle();
    for (uint32_t frame = 0; frame < frames; frame++)
        vkDestroyImageView(gpu->device, views[frame], NULL);
    vkDestroySwapchainKHR(gpu->device, swapchain, NULL);
    vkDestroySurfaceKHR(gpu->instance, surface, NULL);
}
