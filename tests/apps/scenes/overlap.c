/* Frames whose whole time is not the sum of their passes: those overlap, or other work counts. */
#include <stdio.h>
#include <unistd.h>

#include "tests/apps/scene.h"

enum { MOST_LABELS = 8 };

static VkCommandBuffer record_kernels(uint32_t count, uint32_t rounds, uint32_t first_rounds)
{
    VkCommandBuffer cmd = primary(0);
    for (uint32_t i = 0; i < count; i++) {
        char label[32];
        snprintf(label, sizeof label, "kernel %u", i);
        if (count <= MOST_LABELS)
            label_begin(cmd, label);
        vkCmdDispatch(bind_compute(cmd, i ? rounds : first_rounds), 1, 1, 1);
        if (count <= MOST_LABELS)
            label_end(cmd);
        if (has_argument("apart") || i + 1 == count)
            barrier(cmd);
    }
    return end(cmd);
}

SCENE(kernels, "FRAMES ROUNDS COUNT FIRST_ROUNDS [apart] independent dispatches of one group, "
               "with barriers between them if apart; prints its own times")
{
    gpu_create((struct gpu_needs){0});
    uint32_t rounds = number_argument(1, 100);
    VkCommandBuffer cmd = record_kernels(number_argument(2, 4), rounds, number_argument(3, rounds));
    VkFence fence = fence_create();
    for (uint32_t frame = 0; frame < number_argument(0, 10); frame++) {
        uint64_t start = clock_ns(CLOCK_MONOTONIC);
        submit_to(gpu->queue, fence, 1, &cmd);
        fence_wait(fence);
        report("frame_ns", clock_ns(CLOCK_MONOTONIC) - start);
    }
}

SCENE(uneven, "FRAMES HEAVY_EVERY STALL_MS FILLS: buffer fills and then a pass; every so many "
              "frames it is 12 times as heavy, and follows a stall of the CPU")
{
    struct target target = scene_start(PASS_CLASSIC);
    struct buffer filled = gpu_buffer(4 << 20, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    for (uint32_t frame = 0; frame < number_argument(0, 10); frame++) {
        bool heavy = number_argument(1, 0) && frame % number_argument(1, 1) == 0;
        VkCommandBuffer cmd = primary(ONE_TIME);
        for (uint32_t i = 0; i < number_argument(3, 0); i++)
            vkCmdFillBuffer(cmd, filled.handle, 0, VK_WHOLE_SIZE, i);
        bind_graphics(pass_begin(cmd, &target, 0), target.pipelines[0]);
        vkCmdDraw(set_work(cmd, heavy ? 1200 : 100, 1), 4, 1, 0, 0);
        pass_end(cmd, &target);
        if (heavy)
            usleep(1000 * number_argument(2, 0));
        run(BUFFERS(end(barrier(cmd))));
    }
}
