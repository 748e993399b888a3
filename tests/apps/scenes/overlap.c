/* Kernels that a GPU can run at once, unless barriers or timestamps keep them apart. */
#include <stdio.h>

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

SCENE(kernels, "FRAMES COUNT ROUNDS FIRST_ROUNDS [apart] independent dispatches of one group, "
               "with barriers between them if apart; prints its own times")
{
    gpu_create((struct gpu_needs){0});
    uint32_t rounds = number_argument(2, 100);
    VkCommandBuffer cmd = record_kernels(number_argument(1, 4), rounds, number_argument(3, rounds));
    VkFence fence = fence_create();
    for (uint32_t frame = 0; frame < number_argument(0, 10); frame++) {
        uint64_t start = clock_ns(CLOCK_MONOTONIC);
        submit_to(gpu->queue, fence, 1, &cmd);
        fence_wait(fence);
        report("frame_ns", clock_ns(CLOCK_MONOTONIC) - start);
    }
}
