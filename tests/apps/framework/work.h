/* Recording and submitting. */
#ifndef UTC_SCENES_WORK_H
#define UTC_SCENES_WORK_H

#include "tests/apps/framework/gpu.h"

#define SIMULTANEOUS VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT
#define ONE_TIME VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT

/* A count and an array of command buffers, as two arguments. Each is evaluated once. */
#define BUFFERS(...)                                                                               \
    COUNT_OF(((VkCommandBuffer[]){__VA_ARGS__})), ((VkCommandBuffer[]){__VA_ARGS__})

/* A VkSubmitInfo, with further fields. */
#define BATCH(count, buffers, ...)                                                                 \
    INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = (count), .pCommandBuffers = (buffers),     \
         __VA_ARGS__)

/* Long enough for a loaded machine, and a hang still ends as a failure. */
#define PATIENCE_NS 60000000000ull

void work_init(void);
VkPipelineShaderStageCreateInfo shader_stage(VkShaderStageFlagBits stage, const uint32_t *code,
                                             size_t size);
/* A new module of the shader that dispatch runs. */
VkPipelineShaderStageCreateInfo work_stage(void);
VkPipeline compute_pipeline(VkPipelineShaderStageCreateInfo stage);

/* Gives an object a debug name. */
#define NAME(TYPE, handle, text) set_name(VK_OBJECT_TYPE_##TYPE, (uint64_t)(handle), text)
void set_name(VkObjectType type, uint64_t handle, const char *text);

VkCommandPool pool_create(uint32_t family, VkCommandPoolCreateFlags flags);
VkCommandBuffer allocate(VkCommandPool pool, VkCommandBufferLevel level);
VkCommandBuffer begin(VkCommandBuffer cmd, VkCommandBufferUsageFlags flags);
VkCommandBuffer end(VkCommandBuffer cmd);
/* New buffers of the default pool, already begun. This secondary is for use outside passes. */
VkCommandBuffer primary(VkCommandBufferUsageFlags flags);
VkCommandBuffer secondary(VkCommandBufferUsageFlags flags);
VkCommandBuffer secondary_inheriting(VkCommandBufferUsageFlags flags,
                                     const VkCommandBufferInheritanceInfo *inheritance);

/* Each returns cmd, so that calls nest. */
VkCommandBuffer barrier(VkCommandBuffer cmd);
VkCommandBuffer set_work(VkCommandBuffer cmd, uint32_t rounds, uint32_t bands);
VkCommandBuffer bind_compute(VkCommandBuffer cmd, uint32_t rounds);
VkCommandBuffer dispatch(VkCommandBuffer cmd, uint32_t groups);
VkCommandBuffer label_begin(VkCommandBuffer cmd, const char *text);
VkCommandBuffer label_end(VkCommandBuffer cmd);
VkCommandBuffer execute(VkCommandBuffer cmd, uint32_t count, const VkCommandBuffer *secondaries);
/* A finished primary that holds one dispatch. */
VkCommandBuffer one_dispatch(uint32_t groups);

VkSemaphore timeline_create(void);
void timeline_signal(VkSemaphore timeline, uint64_t value);
/* Submits a batch that starts once the timeline has reached the value. */
void submit_after(VkQueue queue, VkSemaphore timeline, uint64_t value, VkCommandBuffer cmd);

VkFence fence_create(void);
/* Waits for the fence and resets it. */
void fence_wait(VkFence fence);
void submit_to(VkQueue queue, VkFence fence, uint32_t count, const VkCommandBuffer *buffers);
void submit(uint32_t count, const VkCommandBuffer *buffers);
void wait_idle(void);
/* Submits one batch and waits until the device is idle. */
void run(uint32_t count, const VkCommandBuffer *buffers);

#endif
