/* Passes that leave known values in their attachments. A label names each. */
#include "tests/apps/framework/canvas.h"
#include "tests/apps/scene.h"

#define IMAGE(FORMAT, ...)                                                                         \
    canvas_create((VkImageCreateInfo){.format = VK_FORMAT_##FORMAT, __VA_ARGS__})
#define PAINT(name, canvas, ...)                                                                   \
    label_end(canvas_paint(label_begin(cmd, name), canvas, (struct paint){__VA_ARGS__}))

static const VkClearValue purple = {.color.float32 = {0.2f, 0, 1, 1}};
static const VkClearValue green = {.color.float32 = {0, 1, 0, 0}};
static const VkClearValue near = {.depthStencil = {0.2f, 7}}, far = {.depthStencil = {1, 9}};

SCENE(formats,
      "a pass into each usual format that the driver has, with another value in one corner")
{
    /* Each value is exact in every format that gets it. */
    static const VkClearValue thirds = {.color.float32 = {1, 1 / 3.f, 0, 1}},
                              ends = {.color.float32 = {1, 0, 1, 1}},
                              signs = {.color.float32 = {-1, 0, 1, -1}},
                              grey = {.color.float32 = {0.21586f, 0, 1, 0.2f}}, /* 128 in sRGB */
        bright = {.color.float32 = {1000, 2.5f, 0.125f, -3}},
                              whole = {.color.uint32 = {200, 7, 0, 3}},
                              negative = {.color.int32 = {-100, 7, 0, 3}}, zero;
#define FORMAT(name, value)                                                                        \
    {                                                                                              \
#name, VK_FORMAT_##name, &(value)                                                          \
    }
    static const struct {
        const char *name;
        VkFormat format;
        const VkClearValue *value;
    } formats[] = {
        FORMAT(R8_UNORM, purple),
        FORMAT(R8G8_UNORM, thirds),
        FORMAT(R8G8B8A8_UNORM, purple),
        FORMAT(B8G8R8A8_UNORM, purple),
        FORMAT(R8G8B8A8_SRGB, grey),
        FORMAT(B8G8R8A8_SRGB, grey),
        FORMAT(R8G8B8A8_SNORM, signs),
        FORMAT(R8G8B8A8_UINT, whole),
        FORMAT(R8G8B8_UNORM, purple),
        FORMAT(A8B8G8R8_UNORM_PACK32, purple),
        FORMAT(R5G6B5_UNORM_PACK16, thirds),
        FORMAT(A1R5G5B5_UNORM_PACK16, ends),
        FORMAT(B4G4R4A4_UNORM_PACK16, thirds),
        FORMAT(A2B10G10R10_UNORM_PACK32, thirds),
        FORMAT(A2R10G10B10_UNORM_PACK32, thirds),
        FORMAT(A2B10G10R10_UINT_PACK32, whole),
        FORMAT(R16_UNORM, purple),
        FORMAT(R16G16_SNORM, signs),
        FORMAT(R16G16B16A16_UNORM, thirds),
        FORMAT(R16G16_SINT, negative),
        FORMAT(R16_SFLOAT, bright),
        FORMAT(R16G16_SFLOAT, bright),
        FORMAT(R16G16B16A16_SFLOAT, bright),
        FORMAT(B10G11R11_UFLOAT_PACK32, bright),
        FORMAT(R32_UINT, whole),
        FORMAT(R32_SFLOAT, bright),
        FORMAT(R32G32_SFLOAT, bright),
        FORMAT(R32G32B32A32_SFLOAT, bright),
        FORMAT(D16_UNORM, near),
        FORMAT(X8_D24_UNORM_PACK32, near),
        FORMAT(D24_UNORM_S8_UINT, near),
        FORMAT(D32_SFLOAT, near),
        FORMAT(D32_SFLOAT_S8_UINT, near),
        FORMAT(S8_UINT, near),
        FORMAT(A4R4G4B4_UNORM_PACK16, ends),
    };
    MODERN_GPU();
    VkCommandBuffer cmd = primary(0);
    for (uint32_t i = 0; i < COUNT_OF(formats); i++) {
        VkFormatProperties offered;
        vkGetPhysicalDeviceFormatProperties(gpu->physical, formats[i].format, &offered);
        if (!(offered.optimalTilingFeatures & (VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT |
                                               VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)))
            continue;
        struct canvas canvas = canvas_create((VkImageCreateInfo){.format = formats[i].format});
        PAINT(formats[i].name, &canvas, .style = i % 2 ? PASS_DYNAMIC : PASS_CLASSIC,
              .value = *formats[i].value, .corner = &zero);
    }
    run(BUFFERS(end(cmd)));
}

static void paint_parts(VkCommandBuffer cmd, enum pass_style style)
{
    struct canvas plain = IMAGE(R8G8B8A8_UNORM, .usage = VK_IMAGE_USAGE_SAMPLED_BIT);
    PAINT("sampled", &plain, style, .value = purple,
          .final_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    PAINT("area", &plain, style, .area = {{1, 2}, {3, 2}}, .value = purple, .corner = &green);
    PAINT("dropped", &plain, style, .drops = true);

    /* All of these images are left in one layout, so that one barrier can name it. */
    struct canvas array = canvas_part(
        IMAGE(R8G8B8A8_UNORM, .extent = {12, 8, 1}, .mipLevels = 2, .arrayLayers = 4), 1, 1, 3);
    PAINT("level", &array, style, .layers = 2, .value = purple, .corner = &green);
    struct canvas volume =
        canvas_part(IMAGE(R8G8B8A8_UNORM, .imageType = VK_IMAGE_TYPE_3D,
                          .flags = VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT, .extent = {6, 4, 4}),
                    0, 2, 2);
    PAINT("slices", &volume, style, .layers = 2, .value = green, .corner = &purple);

    struct canvas samples = IMAGE(R8G8B8A8_UNORM, .samples = VK_SAMPLE_COUNT_4_BIT);
    PAINT("resolved", &samples, style, .value = green, .resolve = &plain);
    struct canvas transient =
        IMAGE(R8G8B8A8_UNORM, .usage = VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT);
    PAINT("transient", &transient, style, .value = green);
}

static void paint_depths(VkCommandBuffer cmd, enum pass_style style)
{
    const VkImageLayout read_only = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
    struct canvas depth = IMAGE(D32_SFLOAT_S8_UINT, .flags = 0);
    struct canvas samples = IMAGE(D32_SFLOAT_S8_UINT, .samples = VK_SAMPLE_COUNT_4_BIT);
    PAINT("depth_resolved", &samples, style, .value = near, .drops = true, .resolve = &depth);
    PAINT("depth", &depth, style, .value = near, .corner = &far);
    canvas_move(cmd, &depth, depth.aspects, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                read_only);
    PAINT("read_only", &depth, style, .loads = true, .layout = read_only);
}

SCENE(attachments, "[dynamic] passes into parts of images, resolves, and what cannot be read")
{
    enum pass_style style = has_argument("dynamic") ? PASS_DYNAMIC : PASS_CLASSIC;
    MODERN_GPU();
    VkCommandBuffer cmd = primary(0);
    paint_parts(cmd, style);
    paint_depths(cmd, style);
    run(BUFFERS(end(cmd)));
}

SCENE(odd_images, "an imageless framebuffer, depth apart from its stencil, and a linear image")
{
    MODERN_GPU(.separate_depth = true);
    VkCommandBuffer cmd = primary(0);
    struct canvas plain = IMAGE(R8G8B8A8_UNORM, .flags = 0);
    PAINT("imageless", &plain, PASS_CLASSIC, .imageless = true, .value = purple);
    struct canvas depth = IMAGE(D32_SFLOAT_S8_UINT, .flags = 0);
    PAINT("apart", &depth, PASS_DYNAMIC, .value = near,
          .layout = VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
          .stencil_layout = VK_IMAGE_LAYOUT_GENERAL);
    PAINT("shared_layout", &depth, PASS_DYNAMIC, .value = far,
          .layout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, .stencil_layout = VK_IMAGE_LAYOUT_GENERAL);
    VkFormatProperties offered;
    vkGetPhysicalDeviceFormatProperties(gpu->physical, VK_FORMAT_R8G8B8A8_UNORM, &offered);
    if (offered.linearTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) {
        struct canvas linear = IMAGE(R8G8B8A8_UNORM, .tiling = VK_IMAGE_TILING_LINEAR);
        PAINT("linear", &linear, PASS_DYNAMIC, .value = green);
    }
    run(BUFFERS(end(cmd)));
}

/* Fills the buffer, and so the next picture, with this byte. */
static VkCommandBuffer choose_byte(struct buffer source, uint32_t byte)
{
    VkCommandBuffer cmd = barrier(primary(0));
    vkCmdFillBuffer(cmd, source.handle, 0, VK_WHOLE_SIZE, byte * 0x01010101u);
    return end(barrier(cmd));
}

SCENE(repaint, "[secondary] one buffer shows 1 to 8, twice in each of four submits that overlap")
{
    MODERN_GPU();
    struct canvas canvas = IMAGE(R8_UINT, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    struct buffer source =
        gpu_buffer(24, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    bool nested = has_argument("secondary");
    VkCommandBuffer cmd = nested ? secondary(SIMULTANEOUS) : primary(SIMULTANEOUS);
    canvas_move(cmd, &canvas, canvas.aspects, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyBufferToImage(cmd, source.handle, canvas.image, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &(VkBufferImageCopy){.imageSubresource = {canvas.aspects, 0, 0, 1},
                                                .imageExtent = canvas.info.extent});
    barrier(cmd);
    end(PAINT("again", &canvas, PASS_DYNAMIC, .loads = true, .layout = VK_IMAGE_LAYOUT_GENERAL));
    if (nested)
        cmd = end(execute(primary(SIMULTANEOUS), 1, &cmd));
    for (uint32_t byte = 1; byte < 8; byte += 2)
        submit(BUFFERS(choose_byte(source, byte), cmd, choose_byte(source, byte + 1), cmd));
    wait_idle();
}

SCENE(large_pictures, "FRAMES PASSES [SIDE] passes of 256 by 256, or SIDE, that all differ")
{
    MODERN_GPU();
    uint32_t side = number_argument(2, 256), count = 0;
    struct canvas canvas = IMAGE(R32_UINT, .extent = {side, side, 1});
    VkCommandBuffer cmd = allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    for (uint32_t frame = 0; frame < number_argument(0, 1); frame++) {
        begin(cmd, ONE_TIME);
        for (uint32_t i = 0; i < number_argument(1, 1); i++)
            PAINT("large", &canvas, PASS_DYNAMIC, .size = {side, side},
                  .value.color.uint32 = {++count});
        run(BUFFERS(end(cmd)));
    }
}

SCENE(patch, "FRAMES [broken] a grey 1080p pass, of which 16 by 16 pixels may be a little lighter")
{
    MODERN_GPU();
    struct target target = target_create((struct shape){.width = 1920, .height = 1080});
    VkCommandBuffer cmd = pass_begin(label_begin(primary(0), "sky"), &target, 0);
    const VkRect2D areas[] = {{{0, 0}, {1920, 1080}}, {{1001, 503}, {16, 16}}};
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
        float grey = i && has_argument("broken") ? 0.55f : 0.5f;
        VkClearAttachment clear = {VK_IMAGE_ASPECT_COLOR_BIT,
                                   .clearValue.color.float32 = {grey, grey, grey, 1}};
        vkCmdClearAttachments(cmd, 1, &clear, 1, &(VkClearRect){areas[i], .layerCount = 1});
    }
    end(label_end(pass_end(cmd, &target)));
    for (uint32_t frame = 0; frame < number_argument(0, 1); frame++)
        run(1, &cmd);
}

SCENE(recorded_early,
      "100 one-time buffers of one pass, all recorded before the first is submitted")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkCommandBuffer buffers[100];
    for (uint32_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = end(pass(primary(ONE_TIME), &target, 1));
    for (uint32_t i = 0; i < COUNT_OF(buffers); i++)
        submit(1, &buffers[i]);
    wait_idle();
}

SCENE(labelled_frames,
      "[insert] frame N has a pass of N + 1 draws, and ends with \"flip\"; one submit")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkCommandBuffer cmd = primary(0);
    for (uint32_t draws = 1; draws <= 4; draws++) {
        if (!has_argument("insert")) {
            label_end(
                pass(label_end(label_begin(label_begin(cmd, "flip"), "inner")), &target, draws));
            continue;
        }
        PROC(vkCmdInsertDebugUtilsLabelEXT)
        (pass(cmd, &target, draws),
         INFO(DebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT, .pLabelName = "flip"));
    }
    run(BUFFERS(end(cmd)));
}
