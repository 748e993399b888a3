/* Devices with several queues and families, protected work and device groups. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/apps/scene.h"

static VkCommandBuffer primary_of(uint32_t family, VkCommandPoolCreateFlags flags)
{
    return begin(allocate(pool_create(family, flags), VK_COMMAND_BUFFER_LEVEL_PRIMARY), 0);
}

SCENE(families, "on each queue a buffer fill and, where it can, a dispatch")
{
    MODERN_GPU(.all_queues = true);
    struct buffer buffer = gpu_buffer(16, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    for (uint32_t family = 0; family < gpu->family_count; family++) {
        for (uint32_t index = 0; index < gpu->families[family].queueCount; index++) {
            VkCommandBuffer cmd = primary_of(family, 0);
            vkCmdFillBuffer(cmd, buffer.handle, 0, 16, 0);
            if (gpu->families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)
                dispatch(cmd, 10 * family + index + 1);
            submit_to(gpu_queue(family, index), VK_NULL_HANDLE, BUFFERS(end(cmd)));
            wait_idle();
        }
    }
}

static VkCommandBuffer command_with_info(VkCommandBuffer cmd, const char *name)
{
    ((void (*)(VkCommandBuffer, const void *))gpu_proc(name))(cmd, NULL);
    return cmd;
}

SCENE(rare_commands,
      "for the fake driver: preprocessing, a tensor copy, and a video decode on family 2")
{
    MODERN_GPU(.all_queues = true);
    VkCommandBuffer cmd = command_with_info(primary(0), "vkCmdPreprocessGeneratedCommandsNV");
    run(BUFFERS(end(command_with_info(cmd, "vkCmdCopyTensorARM"))));
    cmd = command_with_info(primary_of(2, 0), "vkCmdDecodeVideoKHR");
    submit_to(gpu_queue(2, 0), VK_NULL_HANDLE, BUFFERS(end(cmd)));
    wait_idle();
}

SCENE(two_queues_one_buffer, "[secondary] the same commands running on two queues at once")
{
    MODERN_GPU(.all_queues = true);
    VkSemaphore start = timeline_create();
    bool nested = has_argument("secondary");
    VkCommandBuffer shared =
        end(dispatch(nested ? secondary(SIMULTANEOUS) : primary(SIMULTANEOUS), 2));
    for (uint32_t index = 0; index < 2; index++)
        submit_after(gpu_queue(gpu->family, index), start, 1,
                     nested ? end(execute(primary(0), 1, &shared)) : shared);
    timeline_signal(start, 1);
    wait_idle();
}

SCENE(queue_hopping, "one ordinary buffer run on two queues in turn")
{
    MODERN_GPU(.all_queues = true);
    VkCommandBuffer cmd = one_dispatch(2);
    VkFence fence = fence_create();
    for (uint32_t i = 0; i < 4; i++) {
        submit_to(gpu_queue(gpu->family, i % 2), fence, 1, &cmd);
        fence_wait(fence);
    }
}

SCENE(stuck_queue, "one queue is blocked while another finishes; then waits to be killed")
{
    MODERN_GPU(.all_queues = true);
    submit_after(gpu->queue, timeline_create(), 1, one_dispatch(1));
    VkFence fence = fence_create();
    submit_to(gpu_queue(gpu->family, 1), fence, BUFFERS(one_dispatch(2)));
    fence_wait(fence);
    scene_hold();
    _exit(0);
}

struct feeder {
    pthread_t thread;
    VkQueue queue;
    VkCommandBuffer cmd;
    VkFence fence;
};

static void *feed(void *argument)
{
    const struct feeder *self = argument;
    for (int i = 0; i < 200; i++) {
        submit_to(self->queue, self->fence, 1, &self->cmd);
        fence_wait(self->fence);
    }
    return NULL;
}

SCENE(queue_threads, "two threads, each submitting 200 dispatches to a queue of its own")
{
    MODERN_GPU(.all_queues = true);
    struct feeder feeders[2];
    for (uint32_t i = 0; i < 2; i++) {
        feeders[i] = (struct feeder){.queue = gpu_queue(gpu->family, i),
                                     .cmd = one_dispatch(i + 1),
                                     .fence = fence_create()};
        pthread_create(&feeders[i].thread, NULL, feed, &feeders[i]);
    }
    for (uint32_t i = 0; i < 2; i++)
        pthread_join(feeders[i].thread, NULL);
}

SCENE(protected_work, "protected dispatches of 1 and 3 groups, and an ordinary one of 2")
{
    MODERN_GPU(.protect = true);
    VkCommandBuffer cmds[] = {
        end(dispatch(primary_of(gpu->family, VK_COMMAND_POOL_CREATE_PROTECTED_BIT), 1)),
        one_dispatch(2),
        end(dispatch(primary_of(gpu->family, VK_COMMAND_POOL_CREATE_PROTECTED_BIT), 3))};
    const void *protect = INFO(ProtectedSubmitInfo, PROTECTED_SUBMIT_INFO, .protectedSubmit = true);
    VkSubmitInfo batches[] = {*BATCH(1, cmds, .pNext = protect),
                              *BATCH(1, cmds + 1, .pNext = NULL)};
    CHECK(vkQueueSubmit(gpu->queue, 2, batches, VK_NULL_HANDLE));

    const VkCommandBufferSubmitInfo *info =
        INFO(CommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = cmds[2]);
    CHECK(vkQueueSubmit2(gpu->queue, 1,
                         INFO(SubmitInfo2, SUBMIT_INFO_2, .flags = VK_SUBMIT_PROTECTED_BIT,
                              .commandBufferInfoCount = 1, .pCommandBufferInfos = info),
                         VK_NULL_HANDLE));
    wait_idle();
}

SCENE(device_group, "a dispatch on a device that spans a whole device group")
{
    MODERN_GPU(.group = true);
    run(BUFFERS(one_dispatch(2)));
}
