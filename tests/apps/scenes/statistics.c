/* What counting work, and asking the compiler, must get along with. */
#include <inttypes.h>
#include <stdio.h>

#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

#define VERTICES VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT

static const uint32_t empty_code[] = {
#include "tests/apps/shaders/empty.comp.inc"
};

static VkPipeline named_pipeline(const struct target *target, const char *name)
{
    VkPipeline pipeline = target_pipeline(target, 0, vertex_stage());
    NAME(PIPELINE, pipeline, name);
    return pipeline;
}

SCENE(two_pipelines,
      "[FRAMES] [broken] a pass draws sky twice, hill, and sky again; then a dispatch")
{
    MODERN_GPU();
    struct target target = target_create((struct shape){.depth = true});
    VkPipeline sky = named_pipeline(&target, "sky"), hill = named_pipeline(&target, "hill, far");
    NAME(PIPELINE, gpu->compute, "blur");
    VkCommandBuffer cmd = pass_begin(label_begin(primary(0), "scene"), &target, 0);
    bind_graphics(draw(draw(cmd, sky, 2), hill, 1), sky);
    /* The last draw then covers a quarter of the target, in another colour. */
    if (has_argument("broken"))
        set_work(cmd, 2, 4);
    vkCmdDraw(cmd, 4, 1, 0, 0);
    end(dispatch(label_end(pass_end(cmd, &target)), 3));
    for (uint32_t frame = 0; frame < number_argument(0, 1); frame++)
        run(1, &cmd);
}

SCENE(own_queries, "counts the vertices of a pass, of one draw of three, and of a secondary's pass")
{
    VkPhysicalDeviceFeatures offered;
    gpu_create((struct gpu_needs){0});
    vkGetPhysicalDeviceFeatures(gpu->physical, &offered);
    gpu_destroy();
    if (!offered.pipelineStatisticsQuery)
        quit(EXIT_UNSUPPORTED, "the driver has no pipeline statistics");
    gpu_create((struct gpu_needs){
        .features = &(VkPhysicalDeviceFeatures){.pipelineStatisticsQuery = true,
                                                .inheritedQueries = offered.inheritedQueries}});
    struct target target = target_create((struct shape){0});
    VkPipeline pipeline = target.pipelines[0], counted = named_pipeline(&target, "counted");
    VkQueryPool pool;
    CREATE(QueryPool,
           INFO(QueryPoolCreateInfo, QUERY_POOL_CREATE_INFO, .queryCount = 3,
                .queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS, .pipelineStatistics = VERTICES),
           &pool);

    VkCommandBuffer cmd = primary(0);
    vkCmdResetQueryPool(cmd, pool, 0, 3);
    vkCmdBeginQuery(cmd, pool, 0, 0);
    vkCmdEndQuery(dispatch(pass(cmd, &target, 2), 1), pool, 0);

    vkCmdBeginQuery(draw(pass_begin(cmd, &target, 0), pipeline, 1), pool, 1, 0);
    vkCmdEndQuery(draw(cmd, counted, 1), pool, 1);
    pass_end(draw(cmd, pipeline, 1), &target);

    uint32_t used = offered.inheritedQueries ? 3 : 2;
    if (offered.inheritedQueries) {
        VkCommandBuffer inner =
            secondary_inheriting(VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                 INFO(CommandBufferInheritanceInfo, COMMAND_BUFFER_INHERITANCE_INFO,
                                      .renderPass = target.pass, .pipelineStatistics = VERTICES));
        vkCmdBeginQuery(cmd, pool, 2, 0);
        execute(pass_begin(cmd, &target, SECONDARIES), BUFFERS(end(draw(inner, pipeline, 5))));
        vkCmdEndQuery(pass_end(cmd, &target), pool, 2);
    }

    struct buffer results = gpu_buffer(3 * sizeof(uint64_t), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    vkCmdCopyQueryPoolResults(cmd, pool, 0, used, results.handle, 0, sizeof(uint64_t),
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         INFO(MemoryBarrier, MEMORY_BARRIER,
                              .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_HOST_READ_BIT),
                         0, NULL, 0, NULL);
    run(BUFFERS(end(dispatch(cmd, 2))));
    for (uint32_t i = 0; i < used; i++)
        printf("vertices %" PRIu64 "\n", ((uint64_t *)results.mapped)[i]);
}

SCENE(feature_chains,
      "[unknown] [compiler] a dispatch on a device whose features end a read-only chain")
{
    void *chain = NULL;
    bool compiler = has_argument("compiler");
    if (compiler)
        chain = SEALED(INFO(PhysicalDevicePipelineExecutablePropertiesFeaturesKHR,
                            PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
                            .pNext = NULL));
    chain = SEALED(INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, .pNext = chain,
                        .features.robustBufferAccess = true));
    chain = SEALED(INFO(PhysicalDeviceCustomBorderColorFeaturesEXT,
                        PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT, .pNext = chain));
    if (has_argument("unknown"))
        chain = SEALED((&(struct features){TYPE_UNKNOWN, chain, {1, 2, 3}}));
    MODERN_GPU(.chain = chain,
               .extensions = {"VK_EXT_custom_border_color",
                              compiler ? "VK_KHR_pipeline_executable_properties" : NULL});
    run(BUFFERS(one_dispatch(2)));
}

SCENE(wide_flags,
      "[binaries] a dispatch whose pipeline has a cache, and 64-bit flags in a read-only chain")
{
    MODERN_GPU(.extensions = {"VK_KHR_maintenance5",
                              has_argument("binaries") ? "VK_KHR_pipeline_binary" : NULL},
               .chain = &(struct features){TYPE_MAINTENANCE_5_FEATURES, NULL, {true}});
    VkPipelineCreationFeedback feedback;
    const void *chain = SEALED((&(struct wide_flags){TYPE_WIDE_PIPELINE_FLAGS, NULL, 0}));
    chain = SEALED(INFO(PipelineCreationFeedbackCreateInfo, PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
                        .pNext = chain, .pPipelineCreationFeedback = &feedback));
    const VkComputePipelineCreateInfo *info = SEALED(
        INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .pNext = chain,
             .stage = shader_stage(VK_SHADER_STAGE_COMPUTE_BIT, empty_code, sizeof empty_code),
             .layout = gpu->layout));
    VkPipelineCache cache;
    CREATE(PipelineCache, INFO(PipelineCacheCreateInfo, PIPELINE_CACHE_CREATE_INFO, .flags = 0),
           &cache);
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu->device, cache, 1, info, NULL, &pipeline));

    VkCommandBuffer cmd = primary(0);
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, own_Pipeline(pipeline));
    vkCmdDispatch(cmd, 1, 1, 1);
    run(BUFFERS(end(cmd)));
}

SCENE(compiler_alone, "a compute and a graphics pipeline, with no memory, image or command")
{
    gpu_create((struct gpu_needs){.no_memory = true});
    struct target target = {
        .shape = {.width = 16, .height = 16, .samples = VK_SAMPLE_COUNT_1_BIT, .subpasses = 1}};
    target.pass = render_pass_create(&target.shape);
    target_pipeline(&target, 0, vertex_stage());
}
