/*
 * Every device command the layer calls or intercepts. These lists yield the dispatch table, the
 * code that fills it, the table of hooks and, where an entry has a signature, the hook itself.
 */
#ifndef UTC_LAYER_COMMANDS_H
#define UTC_LAYER_COMMANDS_H

#include "layer/api/headers.h"

// clang-format off

/* Called, and intercepted only by an inspecting run if at all. */
#define CALLED_COMMANDS(X) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) \
    X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) \
    X(CreateFence) X(DestroyFence) X(ResetFences) \
    X(CreateQueryPool) X(DestroyQueryPool) \
    X(CreateSemaphore) X(DestroySemaphore) \
    X(CreatePipelineLayout) X(DestroyPipelineLayout) \
    X(GetDeviceImageMemoryRequirements) X(GetDeviceImageMemoryRequirementsKHR) \
    X(GetPipelineExecutablePropertiesKHR) X(GetPipelineExecutableStatisticsKHR) \
    X(GetPipelineExecutableInternalRepresentationsKHR)

/* Intercepted by a function called hook_NAME. */
#define HOOKED_COMMANDS(X) \
    X(DestroyDevice) X(GetDeviceQueue) X(GetDeviceQueue2) \
    X(QueueSubmit) X(QueuePresentKHR) X(QueueBindSparse) \
    X(CreateCommandPool) X(ResetCommandPool) X(DestroyCommandPool) \
    X(AllocateCommandBuffers) X(FreeCommandBuffers) \
    X(BeginCommandBuffer) X(EndCommandBuffer) X(ResetCommandBuffer) X(CmdExecuteCommands) \
    X(CreateImage) X(DestroyImage) X(CreateImageView) X(DestroyImageView) \
    X(CreateSwapchainKHR) X(GetSwapchainImagesKHR) X(DestroySwapchainKHR) \
    X(CreateFramebuffer) X(DestroyFramebuffer) \
    X(CreateRenderPass) X(DestroyRenderPass) X(DebugMarkerSetObjectNameEXT) \
    X(CmdBeginRenderPass) X(CmdNextSubpass) X(CmdEndRenderPass) \
    X(CreateShaderModule) X(DestroyShaderModule) X(CreateShadersEXT) X(DestroyShaderEXT) \
    X(CreateGraphicsPipelines) X(CreateComputePipelines) X(CreateRayTracingPipelinesKHR) \
    X(CreateRayTracingPipelinesNV) X(DestroyPipeline) X(CmdBindPipeline) X(CmdBindShadersEXT) \
    X(CmdDebugMarkerBeginEXT) X(CmdDebugMarkerEndEXT) X(CmdDebugMarkerInsertEXT) \
    X(CmdSetPerformanceMarkerINTEL) X(CmdSetPerformanceStreamMarkerINTEL)

/* The same, but of an instance extension: some loaders offer these only through the instance. */
#define DEBUG_UTILS_COMMANDS(X) \
    X(SetDebugUtilsObjectNameEXT) \
    X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT) X(CmdInsertDebugUtilsLabelEXT) \
    X(QueueBeginDebugUtilsLabelEXT) X(QueueEndDebugUtilsLabelEXT) X(QueueInsertDebugUtilsLabelEXT)

/*
 * The entries below are X(name, (parameter types after the first), ...). The first parameter is the
 * dispatchable handle, and the others are called a, b, c and so on.
 */
#define WITH_KHR(X, name, ...) X(name, __VA_ARGS__) X(name##KHR, __VA_ARGS__)
#define WITH_KHR_AMD(X, name, ...) WITH_KHR(X, name, __VA_ARGS__) X(name##AMD, __VA_ARGS__)
#define KHR_AND_EXT(X, name, ...) X(name##KHR, __VA_ARGS__) X(name##EXT, __VA_ARGS__)

/*
 * Commands with several names: return type, handle type, handler. The handler's first argument is
 * the next layer's function of the name that the application used.
 */
#define ALIASED_COMMANDS(X) \
    WITH_KHR(X, QueueSubmit2, (uint32_t, const VkSubmitInfo2 *, VkFence), \
             VkResult, VkQueue, handle_submit2) \
    WITH_KHR(X, CreateRenderPass2, \
             (const VkRenderPassCreateInfo2 *, const VkAllocationCallbacks *, VkRenderPass *), \
             VkResult, VkDevice, handle_create_render_pass2) \
    WITH_KHR(X, CmdBeginRenderPass2, (const VkRenderPassBeginInfo *, const VkSubpassBeginInfo *), \
             void, VkCommandBuffer, handle_begin_render_pass2) \
    WITH_KHR(X, CmdNextSubpass2, (const VkSubpassBeginInfo *, const VkSubpassEndInfo *), \
             void, VkCommandBuffer, handle_next_subpass2) \
    WITH_KHR(X, CmdEndRenderPass2, (const void *), void, VkCommandBuffer, handle_end_pass2) \
    WITH_KHR(X, CmdBeginRendering, (const VkRenderingInfo *), \
             void, VkCommandBuffer, handle_begin_rendering) \
    WITH_KHR(X, CmdEndRendering, (), void, VkCommandBuffer, handle_end_pass) \
    KHR_AND_EXT(X, CmdEndRendering2, (const void *), void, VkCommandBuffer, handle_end_pass2)

/* Commands through which the application may be the first to learn of a lost device. */
#define WATCHED_COMMANDS(X) \
    X(DeviceWaitIdle, (), VkDevice) \
    X(QueueWaitIdle, (), VkQueue) \
    X(GetFenceStatus, (VkFence), VkDevice) \
    X(GetEventStatus, (VkEvent), VkDevice) \
    X(WaitForFences, (uint32_t, const VkFence *, VkBool32, uint64_t), VkDevice) \
    WITH_KHR(X, WaitSemaphores, (const VkSemaphoreWaitInfo *, uint64_t), VkDevice) \
    WITH_KHR(X, GetSemaphoreCounterValue, (VkSemaphore, uint64_t *), VkDevice) \
    X(GetQueryPoolResults, \
      (VkQueryPool, uint32_t, uint32_t, size_t, void *, VkDeviceSize, VkFlags), VkDevice) \
    X(AcquireNextImageKHR, (VkSwapchainKHR, uint64_t, VkSemaphore, VkFence, uint32_t *), VkDevice) \
    X(AcquireNextImage2KHR, (const VkAcquireNextImageInfoKHR *, uint32_t *), VkDevice) \
    X(WaitForPresentKHR, (VkSwapchainKHR, uint64_t, uint64_t), VkDevice)

/* Parameter lists that several commands share. INFO is a structure that we do not read. */
#define INFO const void *
#define HANDLE uint64_t /* of a type that the oldest headers lack */
#define DRAWS_INFO const VkDrawIndirect2InfoKHR *
#define XYZ uint32_t, uint32_t, uint32_t
#define AT VkBuffer, VkDeviceSize
#define IMAGE VkImage, VkImageLayout
#define QUERIES VkQueryPool, uint32_t, uint32_t
#define PROPERTIES uint32_t, INFO, VkQueryType, VkQueryPool, uint32_t

/* The rest of each entry initialises a struct work. Counts that only the GPU knows count as one. */
#define DRAW(name, count) .kind = KIND_DRAW, .op = (name), .draws = (count)
#define DRAW_INDIRECT(name, count) DRAW(name, count), .indirect = true
#define DRAW_COMMANDS(X) \
    X(CmdDraw, (XYZ, uint32_t), DRAW("draw", 1)) \
    X(CmdDrawIndexed, (XYZ, int32_t, uint32_t), DRAW("indexed", 1)) \
    X(CmdDrawMultiEXT, (uint32_t, INFO, XYZ), DRAW("multi", a)) \
    X(CmdDrawMultiIndexedEXT, (uint32_t, INFO, XYZ, INFO), DRAW("multi_indexed", a)) \
    X(CmdDrawIndirect, (AT, uint32_t, uint32_t), DRAW_INDIRECT("draw", c)) \
    X(CmdDrawIndirect2KHR, (DRAWS_INFO), DRAW_INDIRECT("draw", a->drawCount)) \
    X(CmdDrawIndexedIndirect, (AT, uint32_t, uint32_t), DRAW_INDIRECT("indexed", c)) \
    X(CmdDrawIndexedIndirect2KHR, (DRAWS_INFO), DRAW_INDIRECT("indexed", a->drawCount)) \
    WITH_KHR_AMD(X, CmdDrawIndirectCount, (AT, AT, uint32_t, uint32_t), DRAW_INDIRECT("draw", 1)) \
    X(CmdDrawIndirectCount2KHR, (INFO), DRAW_INDIRECT("draw", 1)) \
    WITH_KHR_AMD(X, CmdDrawIndexedIndirectCount, (AT, AT, uint32_t, uint32_t), \
                 DRAW_INDIRECT("indexed", 1)) \
    X(CmdDrawIndexedIndirectCount2KHR, (INFO), DRAW_INDIRECT("indexed", 1)) \
    X(CmdDrawIndirectByteCountEXT, (uint32_t, uint32_t, AT, uint32_t, uint32_t), \
      DRAW_INDIRECT("draw", 1)) \
    X(CmdDrawIndirectByteCount2EXT, (uint32_t, uint32_t, INFO, uint32_t, uint32_t), \
      DRAW_INDIRECT("draw", 1)) \
    X(CmdDrawMeshTasksEXT, (XYZ), DRAW("mesh", 1)) \
    X(CmdDrawMeshTasksNV, (uint32_t, uint32_t), DRAW("mesh", 1)) \
    X(CmdDrawMeshTasksIndirectEXT, (AT, uint32_t, uint32_t), DRAW_INDIRECT("mesh", c)) \
    X(CmdDrawMeshTasksIndirectNV, (AT, uint32_t, uint32_t), DRAW_INDIRECT("mesh", c)) \
    X(CmdDrawMeshTasksIndirect2EXT, (DRAWS_INFO), DRAW_INDIRECT("mesh", a->drawCount)) \
    X(CmdDrawMeshTasksIndirectCountEXT, (AT, AT, uint32_t, uint32_t), DRAW_INDIRECT("mesh", 1)) \
    X(CmdDrawMeshTasksIndirectCountNV, (AT, AT, uint32_t, uint32_t), DRAW_INDIRECT("mesh", 1)) \
    X(CmdDrawMeshTasksIndirectCount2EXT, (INFO), DRAW_INDIRECT("mesh", 1)) \
    X(CmdDrawClusterHUAWEI, (XYZ), DRAW("cluster", 1)) \
    X(CmdDrawClusterIndirectHUAWEI, (AT), DRAW_INDIRECT("cluster", 1))

#define SIZED(name, x, y, z) .kind = KIND_##name, .size = {x, y, z}
#define INDIRECT(name) .kind = KIND_##name, .indirect = true
#define GENERATED INDIRECT(COMPUTE), .op = "generated", .draws = 1
#define COMPUTE(name) .kind = KIND_COMPUTE, .op = (name)
#define GRAPH COMPUTE("graph"), .draws = 1
/* Work within a pass that is no draw. It is timed when draws are, but not counted as one. */
#define PASS_PART(name) .kind = KIND_DRAW, .op = (name), .no_pipeline = true
#define BUILD(name) .kind = KIND_ACCEL_BUILD, .op = (name)
#define TRANSFER(name) .kind = KIND_TRANSFER, .op = (name)
#define WORK_COMMANDS(X) \
    X(CmdDispatch, (XYZ), SIZED(COMPUTE, a, b, c)) \
    WITH_KHR(X, CmdDispatchBase, (XYZ, XYZ), SIZED(COMPUTE, d, e, f)) \
    X(CmdDispatchIndirect, (AT), INDIRECT(COMPUTE)) \
    X(CmdDispatchIndirect2KHR, (INFO), INDIRECT(COMPUTE)) \
    X(CmdExecuteGeneratedCommandsEXT, (VkBool32, INFO), GENERATED) \
    X(CmdExecuteGeneratedCommandsNV, (VkBool32, INFO), GENERATED) \
    X(CmdCuLaunchKernelNVX, (INFO), COMPUTE("kernel")) \
    X(CmdCudaLaunchKernelNV, (INFO), COMPUTE("kernel")) \
    X(CmdPreprocessGeneratedCommandsEXT, (INFO, VkCommandBuffer), COMPUTE("preprocess")) \
    X(CmdPreprocessGeneratedCommandsNV, (INFO), COMPUTE("preprocess")) \
    X(CmdDispatchGraphAMDX, (VkDeviceAddress, VkDeviceSize, INFO), GRAPH) \
    X(CmdDispatchGraphIndirectAMDX, (VkDeviceAddress, VkDeviceSize, INFO), GRAPH, .indirect = true) \
    X(CmdDispatchGraphIndirectCountAMDX, (VkDeviceAddress, VkDeviceSize, VkDeviceAddress), \
      GRAPH, .indirect = true) \
    X(CmdDispatchDataGraphARM, (HANDLE, INFO), COMPUTE("data_graph")) \
    X(CmdDispatchTileQCOM, (INFO), COMPUTE("tile")) \
    X(CmdDecodeVideoKHR, (INFO), COMPUTE("decode_video")) \
    X(CmdEncodeVideoKHR, (INFO), COMPUTE("encode_video")) \
    X(CmdOpticalFlowExecuteNV, (HANDLE, INFO), COMPUTE("optical_flow")) \
    X(CmdClearAttachments, (uint32_t, INFO, uint32_t, INFO), PASS_PART("clear_attachments")) \
    X(CmdSubpassShadingHUAWEI, (), PASS_PART("subpass_shading")) \
    X(CmdTraceRaysKHR, (INFO, INFO, INFO, INFO, XYZ), SIZED(TRACE_RAYS, e, f, g)) \
    X(CmdTraceRaysNV, (AT, AT, VkDeviceSize, AT, VkDeviceSize, AT, VkDeviceSize, XYZ), \
      SIZED(TRACE_RAYS, l, m, n)) \
    X(CmdTraceRaysIndirectKHR, (INFO, INFO, INFO, INFO, VkDeviceAddress), INDIRECT(TRACE_RAYS)) \
    X(CmdTraceRaysIndirect2KHR, (VkDeviceAddress), INDIRECT(TRACE_RAYS)) \
    X(CmdBuildAccelerationStructuresKHR, (uint32_t, INFO, INFO), BUILD("build")) \
    X(CmdBuildAccelerationStructuresIndirectKHR, (uint32_t, INFO, INFO, INFO, INFO), \
      BUILD("build_indirect")) \
    X(CmdBuildAccelerationStructureNV, \
      (INFO, AT, VkBool32, VkAccelerationStructureNV, VkAccelerationStructureNV, AT), \
      BUILD("build")) \
    X(CmdBuildClusterAccelerationStructureIndirectNV, (INFO), BUILD("build_clusters")) \
    X(CmdBuildPartitionedAccelerationStructuresNV, (INFO), BUILD("build_partitions")) \
    X(CmdBuildMicromapsEXT, (uint32_t, INFO), BUILD("build_micromaps")) \
    X(CmdCopyAccelerationStructureKHR, (INFO), TRANSFER("copy_accel")) \
    X(CmdCopyAccelerationStructureToMemoryKHR, (INFO), TRANSFER("copy_accel_to_memory")) \
    X(CmdCopyMemoryToAccelerationStructureKHR, (INFO), TRANSFER("copy_memory_to_accel")) \
    X(CmdCopyBuffer, (VkBuffer, VkBuffer, uint32_t, INFO), TRANSFER("copy_buffer")) \
    WITH_KHR(X, CmdCopyBuffer2, (INFO), TRANSFER("copy_buffer")) \
    X(CmdCopyImage, (IMAGE, IMAGE, uint32_t, INFO), TRANSFER("copy_image")) \
    WITH_KHR(X, CmdCopyImage2, (INFO), TRANSFER("copy_image")) \
    X(CmdCopyBufferToImage, (VkBuffer, IMAGE, uint32_t, INFO), TRANSFER("copy_buffer_to_image")) \
    WITH_KHR(X, CmdCopyBufferToImage2, (INFO), TRANSFER("copy_buffer_to_image")) \
    X(CmdCopyImageToBuffer, (IMAGE, VkBuffer, uint32_t, INFO), TRANSFER("copy_image_to_buffer")) \
    WITH_KHR(X, CmdCopyImageToBuffer2, (INFO), TRANSFER("copy_image_to_buffer")) \
    X(CmdBlitImage, (IMAGE, IMAGE, uint32_t, INFO, VkFilter), TRANSFER("blit_image")) \
    WITH_KHR(X, CmdBlitImage2, (INFO), TRANSFER("blit_image")) \
    X(CmdResolveImage, (IMAGE, IMAGE, uint32_t, INFO), TRANSFER("resolve_image")) \
    WITH_KHR(X, CmdResolveImage2, (INFO), TRANSFER("resolve_image")) \
    X(CmdFillBuffer, (AT, VkDeviceSize, uint32_t), TRANSFER("fill_buffer")) \
    X(CmdUpdateBuffer, (AT, VkDeviceSize, INFO), TRANSFER("update_buffer")) \
    X(CmdClearColorImage, (IMAGE, INFO, uint32_t, INFO), TRANSFER("clear_color_image")) \
    X(CmdClearDepthStencilImage, (IMAGE, INFO, uint32_t, INFO), \
      TRANSFER("clear_depth_stencil_image")) \
    X(CmdCopyMemoryKHR, (INFO), TRANSFER("copy_memory")) \
    X(CmdCopyMemoryIndirectKHR, (INFO), TRANSFER("copy_memory")) \
    X(CmdCopyMemoryToImageKHR, (INFO), TRANSFER("copy_memory_to_image")) \
    X(CmdCopyMemoryToImageIndirectKHR, (INFO), TRANSFER("copy_memory_to_image")) \
    X(CmdCopyImageToMemoryKHR, (INFO), TRANSFER("copy_image_to_memory")) \
    X(CmdCopyMemoryIndirectNV, (VkDeviceAddress, uint32_t, uint32_t), TRANSFER("copy_memory")) \
    X(CmdCopyMemoryToImageIndirectNV, (VkDeviceAddress, uint32_t, uint32_t, IMAGE, INFO), \
      TRANSFER("copy_memory_to_image")) \
    X(CmdCopyAccelerationStructureNV, \
      (VkAccelerationStructureNV, VkAccelerationStructureNV, uint32_t), TRANSFER("copy_accel")) \
    X(CmdCopyMicromapEXT, (INFO), TRANSFER("copy_micromap")) \
    X(CmdCopyMicromapToMemoryEXT, (INFO), TRANSFER("copy_micromap_to_memory")) \
    X(CmdCopyMemoryToMicromapEXT, (INFO), TRANSFER("copy_memory_to_micromap")) \
    X(CmdDecompressMemoryEXT, (INFO), TRANSFER("decompress")) \
    X(CmdDecompressMemoryNV, (uint32_t, INFO), TRANSFER("decompress")) \
    X(CmdDecompressMemoryIndirectCountEXT, \
      (VkFlags64, VkDeviceAddress, VkDeviceAddress, uint32_t, uint32_t), TRANSFER("decompress")) \
    X(CmdDecompressMemoryIndirectCountNV, (VkDeviceAddress, VkDeviceAddress, uint32_t), \
      TRANSFER("decompress")) \
    X(CmdFillMemoryKHR, (INFO, VkFlags, uint32_t), TRANSFER("fill_memory")) \
    X(CmdUpdateMemoryKHR, (INFO, VkFlags, VkDeviceSize, INFO), TRANSFER("update_memory")) \
    X(CmdCopyTensorARM, (INFO), TRANSFER("copy_tensor")) \
    X(CmdConvertCooperativeVectorMatrixNV, (uint32_t, INFO), TRANSFER("convert_matrix")) \
    X(CmdInitializeGraphScratchMemoryAMDX, (VkPipeline, VkDeviceAddress, VkDeviceSize), \
      TRANSFER("initialize_graph")) \
    X(CmdUpdatePipelineIndirectBufferNV, (VkPipelineBindPoint, VkPipeline), \
      TRANSFER("update_pipeline_buffer")) \
    X(CmdCopyQueryPoolResults, (QUERIES, AT, VkDeviceSize, VkFlags), TRANSFER("copy_queries")) \
    X(CmdCopyQueryPoolResultsToMemoryKHR, (QUERIES, INFO, VkFlags, VkFlags), \
      TRANSFER("copy_queries"))

/*
 * Commands that order, bracket or mark other work and do none themselves. They are never spans, but
 * each is illegal while a render pass is suspended, and so proves that none is.
 */
#define WAITS true /* for earlier work */
#define CONTROL_COMMANDS(X) \
    X(CmdPipelineBarrier, (XYZ, uint32_t, INFO, uint32_t, INFO, uint32_t, INFO), WAITS) \
    WITH_KHR(X, CmdPipelineBarrier2, (INFO), WAITS) \
    X(CmdSetEvent, (VkEvent, VkFlags),) \
    WITH_KHR(X, CmdSetEvent2, (VkEvent, INFO),) \
    X(CmdResetEvent, (VkEvent, VkFlags),) \
    WITH_KHR(X, CmdResetEvent2, (VkEvent, VkFlags64),) \
    X(CmdWaitEvents, (uint32_t, INFO, XYZ, INFO, uint32_t, INFO, uint32_t, INFO), WAITS) \
    WITH_KHR(X, CmdWaitEvents2, (uint32_t, INFO, INFO), WAITS) \
    X(CmdResetQueryPool, (QUERIES),) \
    X(CmdBeginQuery, (VkQueryPool, uint32_t, VkFlags),) \
    X(CmdBeginQueryIndexedEXT, (VkQueryPool, uint32_t, VkFlags, uint32_t),) \
    X(CmdEndQuery, (VkQueryPool, uint32_t),) \
    X(CmdEndQueryIndexedEXT, (VkQueryPool, uint32_t, uint32_t),) \
    X(CmdWriteTimestamp, (VkPipelineStageFlagBits, VkQueryPool, uint32_t),) \
    WITH_KHR(X, CmdWriteTimestamp2, (VkFlags64, VkQueryPool, uint32_t),) \
    X(CmdWriteAccelerationStructuresPropertiesKHR, (PROPERTIES),) \
    X(CmdWriteAccelerationStructuresPropertiesNV, (PROPERTIES),) \
    X(CmdWriteMicromapsPropertiesEXT, (PROPERTIES),) \
    X(CmdWriteBufferMarkerAMD, (VkPipelineStageFlagBits, AT, uint32_t),) \
    X(CmdWriteBufferMarker2AMD, (VkFlags64, AT, uint32_t),) \
    X(CmdSetCheckpointNV, (INFO),) \
    X(CmdBeginConditionalRenderingEXT, (INFO),) \
    X(CmdEndConditionalRenderingEXT, (),) \
    X(CmdBeginCustomResolveEXT, (INFO),) \
    X(CmdBeginVideoCodingKHR, (INFO),) \
    X(CmdControlVideoCodingKHR, (INFO),) \
    X(CmdEndVideoCodingKHR, (INFO),)

// clang-format on

#endif
