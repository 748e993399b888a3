/* Scenes that measure themselves, for the accuracy test and the benchmark. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "tests/apps/scene.h"

enum { PASSES = 8, DRAWS = 500 };

/* One of the devices whose recording is compared. */
struct contender {
    struct gpu *gpu;
    struct target target;
    VkPipeline pipelines[2];
    VkCommandBuffer cmd;
    uint64_t ns; /* for the latest frame */
};

static struct contender contender_create(const char *layer)
{

    struct contender self = {.gpu = gpu_create((struct gpu_needs){.layer = layer})};
    self.target = target_create((struct shape){0});
    self.pipelines[0] = self.target.pipelines[0];
    /* This one has no fragment shader, so that the two differ in their shaders. */
    VkPipelineShaderStageCreateInfo vertex = vertex_stage();
    self.pipelines[1] = target_pipeline_from(
        &self.target, (VkGraphicsPipelineCreateInfo){.stageCount = 1, .pStages = &vertex});
    self.cmd = allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    return self;
}

static void contender_record(struct contender *self, uint32_t draws_per_bind)
{
    gpu = self->gpu;
    VkCommandBuffer cmd = self->cmd;
    uint64_t start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    begin(cmd, ONE_TIME);
    for (int i = 0; i < PASSES; i++) {
        set_work(pass_begin(cmd, &self->target, 0), 1, 1);
        for (uint32_t bind = 0; bind < DRAWS / draws_per_bind; bind++) {
            vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, self->pipelines[bind % 2]);
            for (uint32_t k = 0; k < draws_per_bind; k++)
                vkCmdDraw(cmd, 4, 1, 0, 0);
        }
        pass_end(cmd, &self->target);
    }
    end(cmd);
    self->ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
    run(1, &cmd);

    /* Reset now and not at the next begin, so that each contender records into the same memory. */
    start = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    CHECK(vkResetCommandBuffer(cmd, 0));
    self->ns += clock_ns(CLOCK_THREAD_CPUTIME_ID) - start;
}

/* Taking turns within one process, the two meet the same machine and the same heap. */
SCENE(record_cost, "FRAMES DRAWS_PER_BIND [LAYER]: a frame's CPU time without and with the layer")
{
    struct contender pair[] = {contender_create(NULL), contender_create(word_argument(2))};
    uint32_t draws_per_bind = number_argument(1, DRAWS);
    for (uint32_t frame = 0; draws_per_bind && frame < number_argument(0, 20); frame++) {
        contender_record(&pair[frame % 2], draws_per_bind);
        contender_record(&pair[1 - frame % 2], draws_per_bind);
        printf("record_ns %llu %llu\n", (unsigned long long)pair[0].ns,
               (unsigned long long)pair[1].ns);
    }
    for (uint32_t i = 0; i < COUNT_OF(pair); i++) {
        gpu = pair[i].gpu;
        gpu_destroy();
    }
}

static void create_pipelines(uint32_t count)
{
    VkComputePipelineCreateInfo infos[2];
    VkPipeline pipelines[2];
    for (uint32_t i = 0; i < count; i++)
        infos[i] = *INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                         .stage = work_stage(), .layout = gpu->layout);
    CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, count, infos, NULL, pipelines));
    for (uint32_t i = 0; i < count; i++)
        NAME(PIPELINE, own_Pipeline(pipelines[i]), i ? "second" : "first");
}

SCENE(compiling,
      "[hold|exit] three submits; pipelines are made before (1), after the first (2) and last (1)")
{
    gpu_create((struct gpu_needs){0});
    for (uint32_t i = 0; i < 3; i++) {
        run(BUFFERS(one_dispatch(1)));
        if (i != 1)
            create_pipelines(i ? 1 : 2);
    }
    if (has_argument("hold"))
        scene_hold();
    if (has_argument("exit"))
        exit(0);
}

SCENE(compile_only, "[exit] makes a pipeline and never submits")
{
    gpu_create((struct gpu_needs){0});
    if (has_argument("exit"))
        exit(0);
}

SCENE(own_cpu_times, "records and submits a dispatch, and prints the time that each took")
{
    gpu_create((struct gpu_needs){0});
    VkCommandBuffer cmd = allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    VkFence fence = fence_create();
    uint64_t start = clock_ns(CLOCK_MONOTONIC);
    end(dispatch(begin(cmd, 0), 1));
    uint64_t recorded = clock_ns(CLOCK_MONOTONIC);
    submit_to(gpu->queue, fence, 1, &cmd);
    report("submit_ns", clock_ns(CLOCK_MONOTONIC) - recorded);
    report("record_ns", recorded - start);
    fence_wait(fence);
}

/* Without the barrier, lavapipe takes the timestamp only when it next rasterises. */
static void stamp(VkCommandBuffer cmd, VkQueryPool queries, uint32_t query)
{
    if (queries) {
        vkCmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, query);
        barrier(cmd);
    }
}

static void record_heavy(VkCommandBuffer cmd, const struct target *target, VkQueryPool queries)
{
    uint32_t rounds = number_argument(1, 50);
    if (queries)
        vkCmdResetQueryPool(cmd, queries, 0, 2 * PASSES);
    for (uint32_t i = 0; i < PASSES; i++) {
        bind_compute(bind_graphics(barrier(cmd), target->pipelines[0]), rounds);
        stamp(cmd, queries, 2 * i);
        if (i % 4 == 3) {
            vkCmdDispatch(cmd, 512, 1, 1);
        } else {
            vkCmdDraw(pass_begin(cmd, target, 0), 4, 1, 0, 0);
            pass_end(cmd, target);
        }
        stamp(cmd, queries, 2 * i + 1);
    }
}

SCENE(heavy, "FRAMES ROUNDS [stamped] 6 passes and 2 dispatches a frame; prints its own times")
{
    gpu_create((struct gpu_needs){0});
    struct target target = target_create((struct shape){.width = 128, .height = 128});
    VkCommandBuffer cmd = allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    VkFence fence = fence_create();
    VkQueryPool queries = VK_NULL_HANDLE;
    if (has_argument("stamped"))
        CREATE(QueryPool,
               INFO(QueryPoolCreateInfo, QUERY_POOL_CREATE_INFO,
                    .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2 * PASSES),
               &queries);

    for (uint32_t frame = 0; frame < number_argument(0, 5); frame++) {
        uint64_t start = clock_ns(CLOCK_MONOTONIC), ticks[2 * PASSES];
        record_heavy(begin(cmd, ONE_TIME), &target, queries);
        submit_to(gpu->queue, fence, BUFFERS(end(cmd)));
        fence_wait(fence);
        if (queries)
            CHECK(vkGetQueryPoolResults(gpu->device, queries, 0, 2 * PASSES, sizeof ticks, ticks,
                                        sizeof *ticks,
                                        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
        report("frame_ns", clock_ns(CLOCK_MONOTONIC) - start);
        for (size_t i = 0; queries && i < PASSES; i++)
            report("span_ns", (uint64_t)((double)(ticks[2 * i + 1] - ticks[2 * i]) *
                                         gpu->properties.limits.timestampPeriod));
    }
}

static uint64_t resident_kib(void)
{
    char line[128], *rest = line;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file) || !strtoull(line, &rest, 10))
        quit(1, "cannot read /proc/self/statm");
    fclose(file);
    return strtoull(rest, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) / 1024;
}

SCENE(endurance,
      "[FRAMES [paced]] a new buffer and label each frame; prints resident memory ten times")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkFence fence = fence_create();
    uint32_t frames = number_argument(0, 100000);
    for (uint32_t frame = 1; frame <= frames; frame++) {
        char label[32];
        snprintf(label, sizeof label, "frame %u", frame);
        VkCommandBuffer cmd = label_end(pass(label_begin(primary(ONE_TIME), label), &target, 1));
        submit_to(gpu->queue, fence, BUFFERS(end(cmd)));
        fence_wait(fence);
        vkFreeCommandBuffers(gpu->device, gpu->pool, 1, &cmd);
        /* On a busy machine the layer's worker would fall behind, and memory would grow. */
        if (frame % 250 == 0 && has_argument("paced"))
            scene_await_row(label);
        if (frame * 10ull % frames < 10)
            report("resident_kib", resident_kib());
    }
}
