/* Render passes: their styles, subpasses, views and suspension. */
#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

SCENE(styles, "a plain and a multisampled pass with depth, in each of the three styles")
{
    MODERN_GPU();
    VkCommandBuffer cmd = primary(0);
    for (enum pass_style style = 0; style < PASS_STYLE_COUNT; style++) {
        struct target plain = target_create((struct shape){.style = style, .width = 32});
        struct target rich = target_create((struct shape){
            .style = style, .height = 8, .samples = VK_SAMPLE_COUNT_4_BIT, .depth = true});
        pass(pass(cmd, &plain, style), &rich, style + 10);
    }
    run(BUFFERS(end(cmd)));
}

SCENE(many_passes, "[COUNT] one buffer of passes with 0, 1 and 2 draws in turn, run twice")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkCommandBuffer cmd = primary(0);
    for (uint32_t i = 0; i < number_argument(0, 3000); i++)
        pass(cmd, &target, i % 3);
    run(BUFFERS(end(cmd)));
    run(BUFFERS(cmd));
}

static VkCommandBuffer labelled_draws(const struct target *target, uint32_t subpass,
                                      VkCommandBufferUsageFlags flags, uint32_t count)
{
    VkCommandBuffer cmd = label_begin(secondary_in(target, subpass, flags), "inner");
    return end(label_end(draw(cmd, target->pipelines[subpass], count)));
}

SCENE(subpasses, "passes that mix an inline subpass with one of secondaries, in both orders")
{
    MODERN_GPU();
    VkCommandBuffer cmd = primary(0);
    for (enum pass_style style = 0; style < PASS_DYNAMIC; style++) {
        struct target target = target_create((struct shape){.style = style, .subpasses = 2});
        draw(pass_begin(cmd, &target, 0), target.pipelines[0], 1);
        execute(pass_next(cmd, &target, SECONDARIES), BUFFERS(labelled_draws(&target, 1, 0, 2)));
        pass_end(cmd, &target);

        execute(pass_begin(cmd, &target, SECONDARIES), BUFFERS(labelled_draws(&target, 0, 0, 3)));
        pass_end(draw(pass_next(cmd, &target, 0), target.pipelines[1], 4), &target);
    }
    run(BUFFERS(end(cmd)));
}

SCENE(label_by_secondaries, "labels in a subpass that may hold only secondaries")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkCommandBuffer cmd = label_begin(pass_begin(primary(0), &target, SECONDARIES), "outer");
    label_end(execute(cmd, BUFFERS(labelled_draws(&target, 0, 0, 2))));
    run(BUFFERS(end(pass_end(cmd, &target))));
}

SCENE(multiview, "in each style, 100 inline draws and then 50 in a secondary, to 2 or 3 views")
{
    MODERN_GPU();
    VkCommandBuffer cmd = primary(0);
    for (enum pass_style style = 0; style < PASS_STYLE_COUNT; style++) {
        uint32_t last = style != PASS_DYNAMIC;
        struct target target = target_create((struct shape){
            .style = style, .subpasses = last + 1, .view_masks = {last ? 0x3 : 0x7, 0xd}});

        draw(pass_begin(cmd, &target, 0), target.pipelines[0], last ? 50 : 100);
        if (last)
            draw(pass_next(cmd, &target, 0), target.pipelines[1], 50);
        pass_begin(pass_end(cmd, &target), &target, SECONDARIES);
        if (last)
            pass_next(cmd, &target, SECONDARIES);
        pass_end(execute(cmd, BUFFERS(labelled_draws(&target, last, 0, 50))), &target);
    }
    run(BUFFERS(end(dispatch(cmd, 1))));
}

SCENE(secondary_draws, "passes whose draws are in secondaries, one of them executed three times")
{
    MODERN_GPU();
    VkCommandBuffer cmd = primary(0);
    for (enum pass_style style = 0; style < PASS_STYLE_COUNT; style++) {
        struct target target = target_create((struct shape){.style = style});
        VkCommandBuffer shared = labelled_draws(&target, 0, SIMULTANEOUS, 10);
        pass_begin(cmd, &target, SECONDARIES);
        execute(cmd, BUFFERS(labelled_draws(&target, 0, 0, 1), shared, shared));
        execute(cmd, BUFFERS(shared, labelled_draws(&target, 0, 0, 2)));
        pass_end(cmd, &target);
    }
    run(BUFFERS(end(cmd)));
}

SCENE(suspend, "passes of 3, 15 and 9 draws, suspended within and across primaries; run twice")
{
    struct target target = scene_start(PASS_DYNAMIC);
    VkCommandBuffer first = primary(0), middle = primary(0), last = primary(0);
    pass_part(pass_part(first, &target, SUSPENDING, 1), &target, RESUMING, 2);

    pass_part(label_begin(first, "around"), &target, SUSPENDING, 4);
    VkCommandBuffer gap = end(label_end(label_begin(set_work(primary(0), 1, 1), "gap")));
    pass_part(label_begin(middle, "late"), &target, RESUMING | SUSPENDING, 5);
    label_end(middle);
    label_end(pass_part(last, &target, RESUMING, 6));

    pass_part(dispatch(last, 7), &target, SUSPENDING, 8);
    VkCommandBuffer buffers[] = {end(first),      gap,
                                 end(primary(0)), end(middle),
                                 end(last),       end(pass_part(primary(0), &target, RESUMING, 1))};
    run(COUNT_OF(buffers), buffers);
    run(COUNT_OF(buffers), buffers);
}

SCENE(suspend_secondaries, "passes of 7 and 24 draws, suspended into and out of secondaries")
{
    struct target target = scene_start(PASS_DYNAMIC);
    VkCommandBuffer first = pass_part(primary(0), &target, SUSPENDING, 1);
    execute(first, BUFFERS(end(pass_part(secondary(0), &target, RESUMING | SUSPENDING, 2))));
    pass_part(first, &target, RESUMING, 4);
    execute(first, BUFFERS(end(pass_part(secondary(0), &target, SUSPENDING, 8))));
    VkCommandBuffer last =
        execute(primary(0), BUFFERS(end(pass_part(secondary(0), &target, RESUMING, 16))));
    run(BUFFERS(end(first), end(dispatch(last, 3))));
}

SCENE(suspend_repeats, "[secondary] one buffer resumes and suspends a pass twice in a batch")
{
    struct target target = scene_start(PASS_DYNAMIC);
    bool nested = has_argument("secondary");
    VkCommandBuffer repeated = nested ? secondary(SIMULTANEOUS) : primary(SIMULTANEOUS);
    dispatch(pass_part(repeated, &target, RESUMING, 2), 9);
    end(pass_part(repeated, &target, SUSPENDING, 4));

    VkCommandBuffer first = end(pass_part(primary(0), &target, SUSPENDING, 1));
    VkCommandBuffer last = end(dispatch(pass_part(primary(0), &target, RESUMING, 8), 5));
    if (nested)
        run(BUFFERS(first, end(execute(primary(0), BUFFERS(repeated, repeated))), last));
    else
        run(BUFFERS(first, repeated, repeated, last));
}

SCENE(suspend_again, "a buffer that ends suspended runs twice in a batch, resumed by others")
{
    struct target target = scene_start(PASS_DYNAMIC);
    VkCommandBuffer opener =
        end(pass_part(dispatch(primary(SIMULTANEOUS), 7), &target, SUSPENDING, 1));
    run(BUFFERS(opener, end(pass_part(primary(0), &target, RESUMING, 2)), opener,
                end(pass_part(primary(0), &target, RESUMING, 4))));
}

SCENE(end_rendering2, "[EXT] a pass ended by vkCmdEndRendering2KHR or EXT, then a dispatch")
{
    bool ext = has_argument("EXT");
    MODERN_GPU(.extensions = {ext ? "VK_EXT_fragment_density_map_offset" : "VK_KHR_maintenance10"});
    struct target target = target_create((struct shape){.style = PASS_DYNAMIC});
    VkCommandBuffer cmd = draw(pass_begin(primary(0), &target, 0), target.pipelines[0], 3);
    /* A loader that has never heard of the command takes another route to it from the instance. */
    PFN_vkVoidFunction command = ext ? vkGetInstanceProcAddr(gpu->instance, "vkCmdEndRendering2EXT")
                                     : gpu_proc("vkCmdEndRendering2KHR");
    ((void (*)(VkCommandBuffer, const void *))command)(cmd, NULL);
    run(BUFFERS(end(dispatch(cmd, 2))));
}

SCENE(tile_shading, "a pass of two draws with VK_QCOM_tile_shading enabled")
{
    MODERN_GPU(.extensions = {"VK_QCOM_tile_shading"});
    struct target target = target_create((struct shape){0});
    run(BUFFERS(end(pass(primary(0), &target, 2))));
}

SCENE(no_attachments, "a dynamic pass with no attachments, and one whose attachments have no view")
{
    MODERN_GPU();
    const VkRenderingAttachmentInfo *unused =
        INFO(RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = VK_NULL_HANDLE);
    VkCommandBuffer cmd = primary(0);
    for (uint32_t count = 0; count < 2; count++) {
        vkCmdBeginRendering(cmd, INFO(RenderingInfo, RENDERING_INFO, .renderArea = {{2, 2}, {8, 4}},
                                      .layerCount = 1, .colorAttachmentCount = count,
                                      .pColorAttachments = count ? unused : NULL,
                                      .pDepthAttachment = count ? unused : NULL));
        vkCmdEndRendering(cmd);
    }
    run(BUFFERS(end(cmd)));
}
