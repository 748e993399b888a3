/* Frames whose images a build can get wrong, or right in another way. Each frame is one submit. */
#include <string.h>
#include <unistd.h>

#include "tests/apps/framework/canvas.h"
#include "tests/apps/scene.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define UNDEFINED VK_IMAGE_LAYOUT_UNDEFINED
#define SAMPLED VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
#define COPIED (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)
#define COLOUR(...) ((VkClearValue){.color.float32 = {__VA_ARGS__}})
#define LAYER                                                                                      \
    {                                                                                              \
        VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1                                                         \
    }

enum { SIDE = 128 };

static struct canvas named_image(const char *name, VkImageCreateInfo info)
{
    info.format = info.format ? info.format : COLOUR_FORMAT;
    struct canvas canvas = canvas_create(info);
    NAME(IMAGE, canvas.image, name);
    return canvas;
}

static struct canvas square(const char *name, VkFormat format)
{
    return named_image(
        name, (VkImageCreateInfo){.format = format, .extent = {SIDE, SIDE, 1}, .usage = COPIED});
}

/* Begins a pass that loads nothing. */
static void begin_uncaring(VkCommandBuffer cmd, const char *label, const struct canvas *canvas)
{
    vkCmdBeginRendering(
        label_begin(cmd, label),
        INFO(RenderingInfo, RENDERING_INFO, .renderArea.extent = {SIDE, SIDE}, .layerCount = 1,
             .colorAttachmentCount = 1,
             .pColorAttachments =
                 INFO(RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = canvas->view,
                      .imageLayout = GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE)));
}

static void paint_columns(VkCommandBuffer cmd, int32_t x, uint32_t width, VkClearValue value)
{
    vkCmdClearAttachments(cmd, 1, &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, 0, value}, 1,
                          &(VkClearRect){{{x, 0}, {width, SIDE}}, 0, 1});
}

static void end_uncaring(VkCommandBuffer cmd)
{
    vkCmdEndRendering(cmd);
    barrier(label_end(cmd));
}

static void paint_sky(VkCommandBuffer cmd, const struct canvas *canvas)
{
    float red = has_argument("flicker") ? 0.4f + (float)(getpid() % 150) / 255
                : has_argument("wrong") ? 1
                                        : 0.2f;
    begin_uncaring(cmd, "sky", canvas);
    if (!has_argument("no_draws"))
        paint_columns(cmd, 0, SIDE, COLOUR(red, 0.4f, 0.6f, has_argument("alpha") ? 0.4f : 1));
    for (int32_t x = 0; x < SIDE && !has_argument("no_lines") && !has_argument("no_draws"); x += 16)
        paint_columns(cmd, x, 1, COLOUR(1, 1, 1, 1));
    end_uncaring(cmd);
}

/* Only the left half is drawn. The right half holds what was there before, if anything. */
static void paint_glow(VkCommandBuffer cmd, const struct canvas *canvas)
{
    VkClearValue before = COLOUR(has_argument("leftovers") ? 9 : 0);
    vkCmdClearColorImage(cmd, canvas->image, GENERAL, &before.color, 1,
                         &(VkImageSubresourceRange){canvas->aspects, 0, 1, 0, 1});
    begin_uncaring(barrier(cmd), "glow", canvas);
    paint_columns(cmd, 0, SIDE / 2, COLOUR(has_argument("nearly_black") ? 1e-7f : 0, 0, 0, 1));
    paint_columns(cmd, 0, SIDE / 8, COLOUR(has_argument("brighter") ? 3 : 2, 1, 1, 1));
    end_uncaring(cmd);
}

SCENE(outputs,
      "FRAMES [WAY]... a sky that is copied to the final image, a half-drawn glow, a stencil")
{
    MODERN_GPU();
    bool fused = has_argument("fused");
    struct canvas sky = fused ? (struct canvas){0} : square("sky", COLOUR_FORMAT);
    struct canvas final = square("final", COLOUR_FORMAT),
                  glow = square("glow", VK_FORMAT_R32G32B32A32_SFLOAT);
    struct canvas mask =
        named_image("mask", (VkImageCreateInfo){.format = VK_FORMAT_D32_SFLOAT_S8_UINT});
    const VkImageCopy all = {LAYER, .dstSubresource = LAYER, .extent = {SIDE, SIDE, 1}};

    for (uint32_t frame = 0; frame < number_argument(0, 1); frame++) {
        VkCommandBuffer cmd = primary(ONE_TIME);
        /* A build that caches draws the final image once, and one that drops it never does. */
        if (!frame || !has_argument("cached")) {
            canvas_move(cmd, &final, final.aspects, UNDEFINED, GENERAL);
            if (!fused)
                canvas_move(cmd, &sky, sky.aspects, UNDEFINED, GENERAL);
            paint_sky(cmd, fused ? &final : &sky);
            if (!fused && !has_argument("dropped"))
                PROC(vkCmdCopyImage)(cmd, sky.image, GENERAL, final.image, GENERAL, 1, &all);
            canvas_move(cmd, &final, final.aspects, GENERAL, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        }
        canvas_move(cmd, &glow, glow.aspects, UNDEFINED, GENERAL);
        if (!has_argument("no_glow"))
            paint_glow(cmd, &glow);
        label_end(canvas_paint(
            label_begin(cmd, "mask"), &mask,
            (struct paint){PASS_DYNAMIC,
                           .value.depthStencil = {1, has_argument("stencil") ? 2 : 1}}));
        run(BUFFERS(end(cmd)));
    }
}

SCENE(transfer_targets,
      "a clear, a resolve, a blit into a level, a copy of a corner, and a download")
{
    MODERN_GPU();
    struct canvas samples = named_image(
        "samples", (VkImageCreateInfo){.samples = VK_SAMPLE_COUNT_4_BIT, .usage = COPIED});
    struct canvas levels =
        named_image("levels", (VkImageCreateInfo){.mipLevels = 2, .usage = COPIED});
    struct canvas corner = named_image("corner", (VkImageCreateInfo){.usage = COPIED});
    struct buffer download = gpu_buffer(64, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    NAME(BUFFER, download.handle, "download");
    const VkImageSubresourceLayers small = {VK_IMAGE_ASPECT_COLOR_BIT, 1, 0, 1};

    VkCommandBuffer cmd = primary(0);
    canvas_move(cmd, &samples, samples.aspects, UNDEFINED, GENERAL);
    canvas_move(cmd, &levels, levels.aspects, UNDEFINED, GENERAL);
    canvas_move(cmd, &corner, corner.aspects, UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(cmd, samples.image, GENERAL, &COLOUR(0, 1, 0, 1).color, 1,
                         &(VkImageSubresourceRange){samples.aspects, 0, 1, 0, 1});
    PROC(vkCmdResolveImage)
    (barrier(cmd), samples.image, GENERAL, levels.image, GENERAL, 1,
     &(VkImageResolve){LAYER, .dstSubresource = LAYER, .extent = levels.info.extent});
    PROC(vkCmdBlitImage)
    (barrier(cmd), levels.image, GENERAL, levels.image, GENERAL, 1,
     &(VkImageBlit){LAYER, {{0}, {6, 4, 1}}, small, {{3, 2, 0}, {0, 0, 1}}}, VK_FILTER_NEAREST);
    PROC(vkCmdCopyImage)
    (barrier(cmd), levels.image, GENERAL, corner.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
     &(VkImageCopy){small, .dstSubresource = LAYER, .dstOffset = {3, 2, 0}, .extent = {3, 2, 1}});
    vkCmdCopyImageToBuffer(cmd, levels.image, GENERAL, download.handle, 1,
                           &(VkBufferImageCopy){.bufferOffset = 8,
                                                .imageSubresource = small,
                                                .imageExtent = {3, 2, 1}});
    run(BUFFERS(end(cmd)));
}

SCENE(aliases, "two images share their memory; frame 0 paints one and frame 1 the other")
{
    MODERN_GPU();
    struct canvas canvases[2] = {
        named_image("unused", (VkImageCreateInfo){.usage = VK_IMAGE_USAGE_SAMPLED_BIT | COPIED})};
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, canvases[0].image, &needs);
    VkDeviceMemory memory = gpu_memory(needs, 0, NULL);
    canvases[1] = canvases[0];
    for (uint32_t i = 0; i < COUNT_OF(canvases); i++) {
        CREATE(Image, &canvases[i].info, &canvases[i].image);
        CHECK(vkBindImageMemory(gpu->device, canvases[i].image, memory, 0));
        canvases[i] = canvas_part(canvases[i], 0, 0, 1);
    }
    for (uint32_t i = 0; i < COUNT_OF(canvases); i++)
        run(BUFFERS(
            end(canvas_paint(primary(0), &canvases[i],
                             (struct paint){.value = COLOUR((float)i), .final_layout = SAMPLED}))));
}

SCENE(attachments_4k,
      "FRAMES [broken] 20 passes, each into a 4K image of its own; the last may differ")
{
    enum { PASSES = 20, WIDTH = 3840, HEIGHT = 2160 };
    MODERN_GPU();
    struct canvas canvases[PASSES];
    for (uint32_t i = 0; i < PASSES; i++)
        canvases[i] = canvas_create(
            (VkImageCreateInfo){.format = COLOUR_FORMAT, .extent = {WIDTH, HEIGHT, 1}});
    VkCommandBuffer cmd = allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    for (uint32_t frame = 0; frame < number_argument(0, 1); frame++) {
        begin(cmd, ONE_TIME);
        for (uint32_t i = 0; i < PASSES; i++)
            canvas_paint(
                cmd, &canvases[i],
                (struct paint){PASS_DYNAMIC, .size = {WIDTH, HEIGHT},
                               .value = COLOUR((float)i / PASSES, (float)frame / 255,
                                               has_argument("broken") && i == PASSES - 1, 1)});
        run(BUFFERS(end(cmd)));
    }
}

/* VkImageUsageFlags2CreateInfoKHR and VkImageCreateFlags2CreateInfoKHR, which old headers lack. */
enum { TYPE_WIDE_FLAGS = 1000668001, TYPE_WIDE_USAGE = 1000668002 };
struct wide_flags {
    int type;
    const void *next;
    VkFlags64 flags;
};

SCENE(extended_flags,
      "images whose usage or flags lie in a chain, which overrides the usual fields")
{
    const VkFlags64 drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const struct wide_flags chains[] = {
        {TYPE_WIDE_USAGE, NULL, drawn},
        {TYPE_WIDE_USAGE, NULL, drawn | 1ull << 40},
        {TYPE_WIDE_FLAGS, NULL, VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT}};
    /* No driver that the tests run on has the extension, and only the fake one lets that pass. */
    MODERN_GPU();
    if (strncmp(gpu->properties.deviceName, "Fake", strlen("Fake")) != 0)
        quit(EXIT_UNSUPPORTED, "the scene needs the fake driver");
    VkCommandBuffer cmd = primary(0);
    for (uint32_t i = 0; i < COUNT_OF(chains); i++) {
        struct canvas canvas = canvas_create((VkImageCreateInfo){
            .pNext = SEALED(&chains[i]), .format = COLOUR_FORMAT, .usage = COPIED});
        canvas_paint(cmd, &canvas, (struct paint){.style = PASS_DYNAMIC});
    }
    run(BUFFERS(end(cmd)));
}
