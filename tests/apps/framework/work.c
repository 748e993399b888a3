#include "tests/apps/framework/work.h"

static const uint32_t work_code[] = {
#include "tests/apps/shaders/work.comp.inc"
};

VkPipelineShaderStageCreateInfo shader_stage(VkShaderStageFlagBits stage, const uint32_t *code,
                                             size_t size)
{
    VkShaderModule module;
    CREATE(ShaderModule,
           INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code),
           &module);
    return *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                 .module = module, .pName = "main");
}

VkPipelineShaderStageCreateInfo work_stage(void)
{
    return shader_stage(VK_SHADER_STAGE_COMPUTE_BIT, work_code, sizeof work_code);
}

VkPipeline compute_pipeline(VkPipelineShaderStageCreateInfo stage)
{
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1,
                                   INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stage, .layout = gpu->layout),
                                   NULL, &pipeline));
    return own_Pipeline(pipeline);
}

void set_name(VkObjectType type, uint64_t handle, const char *text)
{
    CHECK(PROC(vkSetDebugUtilsObjectNameEXT)(
        gpu->device, INFO(DebugUtilsObjectNameInfoEXT, DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                          .objectType = type, .objectHandle = handle, .pObjectName = text)));
}

static void create_tally_set(VkDescriptorSetLayout layout)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorPool pool;
    CREATE(DescriptorPool,
           INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                .poolSizeCount = 1, .pPoolSizes = &(VkDescriptorPoolSize){type, 1}),
           &pool);
    CHECK(vkAllocateDescriptorSets(gpu->device,
                                   INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool, .descriptorSetCount = 1,
                                        .pSetLayouts = &layout),
                                   &gpu->set));
    gpu->tally = gpu_buffer(16, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkDescriptorBufferInfo whole = {gpu->tally.handle, 0, VK_WHOLE_SIZE};
    vkUpdateDescriptorSets(gpu->device, 1,
                           INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = gpu->set,
                                .descriptorCount = 1, .descriptorType = type,
                                .pBufferInfo = &whole),
                           0, NULL);
}

void work_init(void)
{
    VkDescriptorSetLayoutBinding binding = {.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            .descriptorCount = 1,
                                            .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    VkDescriptorSetLayout set_layout;
    CREATE(DescriptorSetLayout,
           INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
                .pBindings = &binding),
           &set_layout);
    CREATE(PipelineLayout,
           INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
                .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 8}),
           &gpu->layout);
    if (!gpu->needs.no_memory)
        create_tally_set(set_layout);
    gpu->compute = compute_pipeline(work_stage());
    gpu->pool = pool_create(gpu->family, VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT);
}

VkCommandPool pool_create(uint32_t family, VkCommandPoolCreateFlags flags)
{
    VkCommandPool pool;
    return CREATE(CommandPool,
                  INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .flags = flags,
                       .queueFamilyIndex = family),
                  &pool);
}

VkCommandBuffer allocate(VkCommandPool pool, VkCommandBufferLevel level)
{
    VkCommandBuffer cmd;
    CHECK(
        vkAllocateCommandBuffers(gpu->device,
                                 INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                      .commandPool = pool, .level = level, .commandBufferCount = 1),
                                 &cmd));
    return cmd;
}

static VkCommandBuffer begin_inheriting(VkCommandBuffer cmd, VkCommandBufferUsageFlags flags,
                                        const VkCommandBufferInheritanceInfo *inheritance)
{
    CHECK(vkBeginCommandBuffer(cmd, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = flags, .pInheritanceInfo = inheritance)));
    return cmd;
}

VkCommandBuffer begin(VkCommandBuffer cmd, VkCommandBufferUsageFlags flags)
{
    return begin_inheriting(cmd, flags, NULL);
}

VkCommandBuffer end(VkCommandBuffer cmd)
{
    CHECK(vkEndCommandBuffer(cmd));
    return cmd;
}

VkCommandBuffer primary(VkCommandBufferUsageFlags flags)
{
    return begin(allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY), flags);
}

VkCommandBuffer secondary_inheriting(VkCommandBufferUsageFlags flags,
                                     const VkCommandBufferInheritanceInfo *inheritance)
{
    return begin_inheriting(allocate(gpu->pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY), flags,
                            inheritance);
}

VkCommandBuffer secondary(VkCommandBufferUsageFlags flags)
{
    return secondary_inheriting(
        flags, INFO(CommandBufferInheritanceInfo, COMMAND_BUFFER_INHERITANCE_INFO, .pNext = NULL));
}

VkCommandBuffer barrier(VkCommandBuffer cmd)
{
    vkCmdPipelineBarrier(
        cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
        INFO(MemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT),
        0, NULL, 0, NULL);
    return cmd;
}

VkCommandBuffer set_work(VkCommandBuffer cmd, uint32_t rounds, uint32_t bands)
{
    vkCmdPushConstants(cmd, gpu->layout, VK_SHADER_STAGE_ALL, 0, 8, (uint32_t[]){rounds, bands});
    return cmd;
}

VkCommandBuffer bind_compute(VkCommandBuffer cmd, uint32_t rounds)
{
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->compute);
    vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, gpu->layout, 0, 1, &gpu->set, 0,
                            NULL);
    return set_work(cmd, rounds, 1);
}

VkCommandBuffer dispatch(VkCommandBuffer cmd, uint32_t groups)
{
    vkCmdDispatch(bind_compute(cmd, 1), groups, 1, 1);
    return barrier(cmd);
}

VkCommandBuffer label_begin(VkCommandBuffer cmd, const char *text)
{
    PROC(vkCmdBeginDebugUtilsLabelEXT)
    (cmd, INFO(DebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT, .pLabelName = text));
    return cmd;
}

VkCommandBuffer label_end(VkCommandBuffer cmd)
{
    PROC(vkCmdEndDebugUtilsLabelEXT)(cmd);
    return cmd;
}

VkCommandBuffer execute(VkCommandBuffer cmd, uint32_t count, const VkCommandBuffer *secondaries)
{
    vkCmdExecuteCommands(cmd, count, secondaries);
    return cmd;
}

VkCommandBuffer one_dispatch(uint32_t groups)
{
    return end(dispatch(primary(0), groups));
}

VkSemaphore timeline_create(void)
{
    const void *type = INFO(SemaphoreTypeCreateInfo, SEMAPHORE_TYPE_CREATE_INFO,
                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE);
    VkSemaphore timeline;
    return CREATE(Semaphore, INFO(SemaphoreCreateInfo, SEMAPHORE_CREATE_INFO, .pNext = type),
                  &timeline);
}

void timeline_signal(VkSemaphore timeline, uint64_t value)
{
    CHECK(vkSignalSemaphore(gpu->device, INFO(SemaphoreSignalInfo, SEMAPHORE_SIGNAL_INFO,
                                              .semaphore = timeline, .value = value)));
}

void submit_after(VkQueue queue, VkSemaphore timeline, uint64_t value, VkCommandBuffer cmd)
{
    const void *values = INFO(TimelineSemaphoreSubmitInfo, TIMELINE_SEMAPHORE_SUBMIT_INFO,
                              .waitSemaphoreValueCount = 1, .pWaitSemaphoreValues = &value);
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    CHECK(vkQueueSubmit(queue, 1,
                        BATCH(1, &cmd, .pNext = values, .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &timeline, .pWaitDstStageMask = &stage),
                        VK_NULL_HANDLE));
}

VkFence fence_create(void)
{
    VkFence fence;
    return CREATE(Fence, INFO(FenceCreateInfo, FENCE_CREATE_INFO, .flags = 0), &fence);
}

void fence_wait(VkFence fence)
{
    CHECK(vkWaitForFences(gpu->device, 1, &fence, true, PATIENCE_NS));
    CHECK(vkResetFences(gpu->device, 1, &fence));
}

void submit_to(VkQueue queue, VkFence fence, uint32_t count, const VkCommandBuffer *buffers)
{
    CHECK(vkQueueSubmit(queue, 1, BATCH(count, buffers, .pNext = NULL), fence));
}

void submit(uint32_t count, const VkCommandBuffer *buffers)
{
    submit_to(gpu->queue, VK_NULL_HANDLE, count, buffers);
}

void wait_idle(void)
{
    CHECK(vkDeviceWaitIdle(gpu->device));
}

void run(uint32_t count, const VkCommandBuffer *buffers)
{
    submit(count, buffers);
    wait_idle();
}
