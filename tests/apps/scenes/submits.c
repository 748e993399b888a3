/* The forms of submission, and what can go wrong in one. */
#include <stdio.h>
#include <unistd.h>

#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

#define BUFFER_INFO(cmd)                                                                           \
    *INFO(CommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = (cmd),             \
          .deviceMask = 1)
#define BATCH2(count, infos, ...)                                                                  \
    *INFO(SubmitInfo2, SUBMIT_INFO_2, .commandBufferInfoCount = (count),                           \
          .pCommandBufferInfos = (infos), __VA_ARGS__)

SCENE(submit_forms, "dispatches of 1 to 6 groups by Submit and Submit2, among empty submits")
{
    MODERN_GPU();
    VkFence fence = fence_create();
    CHECK(vkQueueSubmit(gpu->queue, 0, NULL, VK_NULL_HANDLE));
    CHECK(vkQueueSubmit(gpu->queue, 0, NULL, fence));
    fence_wait(fence);
    VkCommandBuffer cmds[] = {one_dispatch(1), one_dispatch(2), one_dispatch(3)};
    VkSubmitInfo batches[] = {*BATCH(2, cmds, .pNext = NULL), *BATCH(0, NULL, .pNext = NULL),
                              *BATCH(1, cmds + 2, .pNext = NULL)};
    CHECK(vkQueueSubmit(gpu->queue, COUNT_OF(batches), batches, fence));
    fence_wait(fence);

    CHECK(vkQueueSubmit2(gpu->queue, 0, NULL, fence));
    fence_wait(fence);
    VkSemaphoreSubmitInfo step =
        *INFO(SemaphoreSubmitInfo, SEMAPHORE_SUBMIT_INFO, .semaphore = timeline_create(),
              .value = 1, .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    VkCommandBufferSubmitInfo infos[] = {BUFFER_INFO(one_dispatch(4)), BUFFER_INFO(one_dispatch(5)),
                                         BUFFER_INFO(one_dispatch(6))};
    VkSubmitInfo2 batches2[] = {
        BATCH2(1, infos, .signalSemaphoreInfoCount = 1, .pSignalSemaphoreInfos = &step),
        BATCH2(0, NULL, .pNext = NULL),
        BATCH2(2, infos + 1, .waitSemaphoreInfoCount = 1, .pWaitSemaphoreInfos = &step)};
    CHECK(vkQueueSubmit2(gpu->queue, COUNT_OF(batches2), batches2, fence));
    fence_wait(fence);
    /* Lavapipe 22.3 still uses the semaphore for a moment after the fence has signalled. */
    wait_idle();
}

SCENE(submit_chains,
      "[unknown] read-only batches with a device group struct at each place in a chain")
{
    MODERN_GPU();
    VkCommandBuffer cmds[2] = {end(dispatch(primary(SIMULTANEOUS), 1)), one_dispatch(2)};
    const uint32_t masks[] = {1, 1};
    for (int place = 0; place < 3; place++) {
        VkBaseInStructure *links[3];
        links[place] =
            (void *)INFO(DeviceGroupSubmitInfo, DEVICE_GROUP_SUBMIT_INFO, .commandBufferCount = 2,
                         .pCommandBufferDeviceMasks = SEALED(&masks));
        links[(place + 1) % 3] =
            (void *)INFO(ProtectedSubmitInfo, PROTECTED_SUBMIT_INFO, .pNext = NULL);
        links[(place + 2) % 3] = (void *)INFO(TimelineSemaphoreSubmitInfo,
                                              TIMELINE_SEMAPHORE_SUBMIT_INFO, .pNext = NULL);

        const void *chain = NULL;
        for (int i = 2; i >= 0; i--) {
            links[i]->pNext = chain;
            chain =
                sealed(links[i], i == place             ? sizeof(VkDeviceGroupSubmitInfo)
                                 : i == (place + 1) % 3 ? sizeof(VkProtectedSubmitInfo)
                                                        : sizeof(VkTimelineSemaphoreSubmitInfo));
        }
        if (has_argument("unknown"))
            chain = SEALED((&(struct features){TYPE_UNKNOWN, (void *)chain, {1, 2, 3}}));
        CHECK(vkQueueSubmit(gpu->queue, 1, SEALED(BATCH(2, SEALED(&cmds), .pNext = chain)),
                            VK_NULL_HANDLE));
        wait_idle();
    }
}

SCENE(late_signal, "[COUNT] submits that wait for a value which the same thread signals last")
{
    MODERN_GPU();
    VkSemaphore timeline = timeline_create();
    run(BUFFERS(one_dispatch(1)));
    VkCommandBuffer cmd = end(dispatch(primary(SIMULTANEOUS), 2));
    for (uint32_t i = 0; i < number_argument(0, 3); i++)
        submit_after(gpu->queue, timeline, 1, cmd);

    /* None of these may wait for the blocked queue. */
    VkCommandPool pool = pool_create(gpu->family, 0);
    VkCommandBuffer spare =
        end(dispatch(begin(allocate(pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY), 0), 9));
    CHECK(vkResetCommandPool(gpu->device, pool, 0));
    vkFreeCommandBuffers(gpu->device, pool, 1, &spare);
    scene_await_row("end_compute");
    submit(BUFFERS(one_dispatch(3)));

    timeline_signal(timeline, 1);
    wait_idle();
}

SCENE(failing_submits, "dispatches of 1 to 4 groups, each tried twice at most; prints the errors")
{
    MODERN_GPU();
    VkFence fence = fence_create();
    for (uint32_t groups = 1; groups <= 4; groups++) {
        VkCommandBuffer cmd = end(label_end(dispatch(label_begin(primary(0), "try"), groups)));
        VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
        for (int try = 0; try < 2 && result == VK_ERROR_OUT_OF_DEVICE_MEMORY; try++) {
            gpu_own_call = "vkQueueSubmit";
            if ((result = vkQueueSubmit(gpu->queue, 1, BATCH(1, &cmd, .pNext = NULL), fence)))
                printf("submit %u: %d\n", groups, result);
        }
        gpu_own_call = "vkWaitForFences";
        if (!result && (result = vkWaitForFences(gpu->device, 1, &fence, true, PATIENCE_NS)))
            printf("wait %u: %d\n", groups, result);
        if (result)
            return;
        CHECK(vkResetFences(gpu->device, 1, &fence));
    }
}

SCENE(pauses, "MILLISECONDS GROUPS: three dispatches with the device idle between them")
{
    MODERN_GPU();
    for (uint32_t i = 0; i < 3; i++) {
        usleep(i ? number_argument(0, 0) * 1000 : 0);
        run(BUFFERS(one_dispatch(number_argument(1, 1))));
    }
}
