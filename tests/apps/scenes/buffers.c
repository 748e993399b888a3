/* The life of command buffers: reuse, nesting, resets and threads. */
#include <pthread.h>
#include <stdio.h>

#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

SCENE(resubmit, "a pass and a dispatch, recorded once and run three times")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkCommandBuffer cmd = end(dispatch(pass(primary(0), &target, 3), 2));
    VkFence fence = fence_create();
    for (int i = 0; i < 3; i++) {
        submit_to(gpu->queue, fence, 1, &cmd);
        fence_wait(fence);
    }
}

SCENE(simultaneous, "one buffer twice in a batch, in two batches of a submit, and twice in flight")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkCommandBuffer cmd = end(dispatch(pass(primary(SIMULTANEOUS), &target, 3), 2));
    submit(BUFFERS(cmd, one_dispatch(5), cmd));
    VkSubmitInfo batch = *BATCH(1, &cmd, .pNext = NULL);
    CHECK(vkQueueSubmit(gpu->queue, 2, (VkSubmitInfo[]){batch, batch}, VK_NULL_HANDLE));
    submit(1, &cmd);
    run(1, &cmd);
}

SCENE(unsubmitted, "buffers that are never ended or never submitted, around one that runs")
{
    struct target target = scene_start(PASS_CLASSIC);
    end(pass(label_begin(primary(0), "never"), &target, 9));
    draw(pass_begin(primary(0), &target, 0), target.pipelines[0], 8);
    end(dispatch(secondary(0), 7));
    run(BUFFERS(one_dispatch(1)));
    dispatch(primary(0), 6);
}

static void record_and_run(VkCommandBuffer cmd, uint32_t groups)
{
    run(BUFFERS(end(dispatch(begin(cmd, 0), groups))));
}

SCENE(resets, "dispatches of 1 to 9 groups, with every way to end a recording between them")
{
    struct target target = scene_start(PASS_VERSION_2);
    VkCommandPool pool = pool_create(gpu->family, VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
    VkCommandBuffer cmd = allocate(pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    record_and_run(cmd, 1);
    record_and_run(cmd, 2);
    CHECK(vkResetCommandBuffer(cmd, VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT));
    record_and_run(cmd, 3);

    pass_begin(label_begin(begin(cmd, 0), "abandoned"), &target, 0);
    CHECK(vkResetCommandBuffer(cmd, 0));
    record_and_run(cmd, 4);
    pass_begin(label_begin(begin(cmd, 0), "abandoned"), &target, 0);
    CHECK(vkResetCommandPool(gpu->device, pool, VK_COMMAND_POOL_RESET_RELEASE_RESOURCES_BIT));
    record_and_run(cmd, 5);

    end(dispatch(begin(cmd, 0), 6));
    vkTrimCommandPool(gpu->device, pool, 0);
    run(1, &cmd);
    vkFreeCommandBuffers(gpu->device, pool, BUFFERS(VK_NULL_HANDLE, cmd, VK_NULL_HANDLE));
    record_and_run(allocate(pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY), 7);

    vkDestroyCommandPool(gpu->device, VK_NULL_HANDLE, NULL);
    for (uint32_t groups = 8; groups <= 9; groups++) {
        CHECK(vkCreateCommandPool(
            gpu->device,
            INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = gpu->family),
            NULL, &pool));
        record_and_run(allocate(pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY), groups);
        vkDestroyCommandPool(gpu->device, pool, NULL);
    }
}

SCENE(many_buffers, "twice: 5000 buffers at once, of which the Nth dispatches N groups, then freed")
{
    gpu_create((struct gpu_needs){0});
    static VkCommandBuffer buffers[5000];
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < COUNT_OF(buffers); i++)
            buffers[i] = primary(0);
        for (uint32_t i = 0; i < COUNT_OF(buffers); i++)
            end(dispatch(buffers[i], i + 1));
        run(COUNT_OF(buffers), buffers);
        for (uint32_t i = COUNT_OF(buffers); i--;)
            vkFreeCommandBuffers(gpu->device, gpu->pool, 1, &buffers[i]);
    }
}

SCENE(stale_inheritance, "begin infos whose ignored fields point nowhere")
{
    scene_start(PASS_CLASSIC);
    void *nowhere = (void *)8;
    VkCommandBuffer inner =
        secondary_inheriting(0, INFO(CommandBufferInheritanceInfo, COMMAND_BUFFER_INHERITANCE_INFO,
                                     .renderPass = (VkRenderPass)8, .subpass = 1000000));
    VkCommandBuffer cmd = allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    CHECK(vkBeginCommandBuffer(cmd, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                         .pInheritanceInfo = nowhere)));
    run(BUFFERS(end(execute(dispatch(cmd, 1), BUFFERS(end(dispatch(inner, 2)))))));
}

SCENE(secondary_work, "a secondary with a pass and a dispatch, in a primary that runs twice")
{
    struct target target = scene_start(PASS_DYNAMIC);
    VkCommandBuffer inner = end(dispatch(pass(secondary(0), &target, 3), 2));
    VkCommandBuffer cmd = end(dispatch(execute(dispatch(primary(0), 1), 1, &inner), 4));
    run(1, &cmd);
    run(1, &cmd);
}

SCENE(secondary_repeats, "[COUNT] a secondary run many times in a primary, and once in another")
{
    struct target target = scene_start(PASS_DYNAMIC);
    VkCommandBuffer inner = end(dispatch(pass(secondary(SIMULTANEOUS), &target, 3), 2));
    VkCommandBuffer cmd =
        execute(primary(0), BUFFERS(inner, end(dispatch(secondary(0), 1)), inner));
    for (uint32_t i = 2; i < number_argument(0, 3); i++)
        execute(cmd, 1, &inner);
    VkCommandBuffer other = end(execute(dispatch(primary(0), 4), 1, &inner));
    run(BUFFERS(end(cmd), other));
    run(BUFFERS(other, cmd));
}

SCENE(nested, "secondaries within secondaries, repeated at both levels and inside a pass")
{
    MODERN_GPU(.extensions = {"VK_EXT_nested_command_buffer"},
               .chain = &(struct features){TYPE_NESTED_FEATURES, NULL, {true, true, true}});
    struct target target = target_create((struct shape){.style = PASS_DYNAMIC});
    VkCommandBuffer leaf = end(dispatch(secondary(SIMULTANEOUS), 1));
    VkCommandBuffer branch =
        end(dispatch(execute(secondary(SIMULTANEOUS), BUFFERS(leaf, leaf)), 2));
    VkCommandBuffer cmd = execute(primary(0), BUFFERS(branch, leaf, branch));

    leaf = end(draw(secondary_in(&target, 0, SIMULTANEOUS), target.pipelines[0], 10));
    branch = execute(secondary_in(&target, 0, 0), BUFFERS(leaf, leaf));
    end(draw(branch, target.pipelines[0], 2));
    draw(pass_begin(cmd, &target, SECONDARIES | RENDERING_CONTENTS_INLINE), target.pipelines[0], 1);
    run(BUFFERS(end(pass_end(execute(cmd, 1, &branch), &target))));
}

struct recorder {
    pthread_t thread;
    uint32_t number;
    VkCommandPool pool;
    VkFence fence;
    struct target target;
};

static void *record_rounds(void *argument)
{
    static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
    const struct recorder *self = argument;
    for (uint32_t round = 0; round < number_argument(0, 25); round++) {
        VkCommandBuffer cmd =
            begin(allocate(self->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY), ONE_TIME);
        end(label_end(
            dispatch(pass(label_begin(cmd, "thread"), &self->target, self->number), self->number)));

        pthread_mutex_lock(&queue_lock);
        submit_to(gpu->queue, self->fence, 1, &cmd);
        pthread_mutex_unlock(&queue_lock);
        fence_wait(self->fence);
        if (round % 2)
            vkFreeCommandBuffers(gpu->device, self->pool, 1, &cmd);
        else
            CHECK(vkResetCommandPool(gpu->device, self->pool, 0));
    }
    return NULL;
}

SCENE(threads, "[ROUNDS] thread N of 4 records and submits N draws and N groups; prints the groups")
{
    gpu_create((struct gpu_needs){0});
    struct recorder recorders[4];
    for (uint32_t i = 0; i < COUNT_OF(recorders); i++)
        recorders[i] = (struct recorder){.number = i + 1,
                                         .pool = pool_create(gpu->family, 0),
                                         .fence = fence_create(),
                                         .target = target_create((struct shape){0})};
    for (uint32_t i = 0; i < COUNT_OF(recorders); i++)
        pthread_create(&recorders[i].thread, NULL, record_rounds, &recorders[i]);
    for (uint32_t i = 0; i < COUNT_OF(recorders); i++)
        pthread_join(recorders[i].thread, NULL);
    printf("groups %u\n", *(uint32_t *)gpu->tally.mapped);
}
