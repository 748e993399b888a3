/* Shader identity, mesh shading and ray tracing. */
#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

static const uint32_t empty_code[] = {
#include "tests/apps/shaders/empty.comp.inc"
};
static const uint32_t mesh_code[] = {
#include "tests/apps/shaders/triangle.mesh.inc"
};
static const uint32_t ray_code[] = {
#include "tests/apps/shaders/empty.rgen.inc"
};

/* Through a module and a pipeline made for the purpose. */
static VkCommandBuffer dispatch_empty(VkCommandBuffer cmd)
{
    VkPipeline pipeline =
        compute_pipeline(shader_stage(VK_SHADER_STAGE_COMPUTE_BIT, empty_code, sizeof empty_code));
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(cmd, 1, 1, 1);
    return cmd;
}

SCENE(shaders, "dispatches with shaders A, B, B from a second module, A; passes of 1, 2, 0 draws")
{
    struct target target = scene_start(PASS_CLASSIC);
    VkCommandBuffer cmd = dispatch_empty(dispatch_empty(dispatch(primary(0), 1)));
    /* The second pass draws with the pipeline that the first left bound. */
    pass_begin(pass(dispatch(cmd, 1), &target, 1), &target, 0);
    vkCmdDraw(cmd, 4, 1, 0, 0);
    vkCmdDraw(cmd, 4, 1, 0, 0);
    run(BUFFERS(end(pass(pass_end(cmd, &target), &target, 0))));
}

SCENE(shader_object, "one compute shader as a pipeline, another, then the first as a shader object")
{
    struct shader_calls calls = scene_start_shader_objects();
    struct shader_info info = {.type = TYPE_SHADER_INFO,
                               .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                               .is_spirv = true,
                               .size = sizeof empty_code,
                               .code = empty_code,
                               .name = "main"};
    uint64_t shader;
    CHECK(calls.create(gpu->device, 1, &info, NULL, &shader));

    VkCommandBuffer cmd = dispatch(dispatch_empty(primary(0)), 1);
    calls.bind(cmd, 1, &info.stage, &shader);
    vkCmdDispatch(cmd, 1, 1, 1);
    run(BUFFERS(end(cmd)));
    calls.destroy(gpu->device, shader, NULL);
}

SCENE(mesh, "a pass with a direct and an indirect mesh draw")
{
    MODERN_GPU(.extensions = {VK_EXT_MESH_SHADER_EXTENSION_NAME},
               .chain = INFO(PhysicalDeviceMeshShaderFeaturesEXT,
                             PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, .meshShader = true));
    struct target target = target_create((struct shape){0});
    VkPipeline pipeline = target_pipeline(
        &target, 0, shader_stage(VK_SHADER_STAGE_MESH_BIT_EXT, mesh_code, sizeof mesh_code));
    struct buffer groups = gpu_buffer(12, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    *(VkDrawMeshTasksIndirectCommandEXT *)groups.mapped =
        (VkDrawMeshTasksIndirectCommandEXT){1, 1, 1};

    VkCommandBuffer cmd = bind_graphics(pass_begin(primary(0), &target, 0), pipeline);
    PROC(vkCmdDrawMeshTasksEXT)(cmd, 2, 1, 1);
    PROC(vkCmdDrawMeshTasksIndirectEXT)(cmd, groups.handle, 0, 1, 12);
    run(BUFFERS(end(pass_end(cmd, &target))));
}

static struct buffer addressable(VkDeviceSize size, VkBufferUsageFlags usage,
                                 VkDeviceAddress *address)
{
    struct buffer buffer = gpu_buffer(size, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    *address = vkGetBufferDeviceAddress(
        gpu->device,
        INFO(BufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer.handle));
    return buffer;
}

static VkAccelerationStructureKHR build_box(VkCommandBuffer cmd)
{
    VkAccelerationStructureGeometryKHR geometry =
        *INFO(AccelerationStructureGeometryKHR, ACCELERATION_STRUCTURE_GEOMETRY_KHR,
              .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
              .geometry.aabbs = *INFO(AccelerationStructureGeometryAabbsDataKHR,
                                      ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                                      .stride = sizeof(VkAabbPositionsKHR)));
    struct buffer box =
        addressable(sizeof(VkAabbPositionsKHR),
                    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR,
                    &geometry.geometry.aabbs.data.deviceAddress);
    *(VkAabbPositionsKHR *)box.mapped = (VkAabbPositionsKHR){0, 0, 0, 1, 1, 1};

    VkAccelerationStructureBuildGeometryInfoKHR *build = INFO(
        AccelerationStructureBuildGeometryInfoKHR, ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, .geometryCount = 1,
        .pGeometries = &geometry);
    VkAccelerationStructureBuildSizesInfoKHR *sizes =
        INFO(AccelerationStructureBuildSizesInfoKHR, ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR,
             .pNext = NULL);
    PROC(vkGetAccelerationStructureBuildSizesKHR)
    (gpu->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, build, &(uint32_t){1}, sizes);
    addressable(sizes->buildScratchSize, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                &build->scratchData.deviceAddress);
    struct buffer storage =
        addressable(sizes->accelerationStructureSize,
                    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR, &(VkDeviceAddress){0});

    CHECK(PROC(vkCreateAccelerationStructureKHR)(
        gpu->device,
        INFO(AccelerationStructureCreateInfoKHR, ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
             .buffer = storage.handle, .size = sizes->accelerationStructureSize,
             .type = build->type),
        NULL, &build->dstAccelerationStructure));
    const VkAccelerationStructureBuildRangeInfoKHR *range =
        &(VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = 1};
    PROC(vkCmdBuildAccelerationStructuresKHR)(cmd, 1, build, &range);
    return build->dstAccelerationStructure;
}

static void trace_rays(VkCommandBuffer cmd)
{
    VkPipelineShaderStageCreateInfo stage =
        shader_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, ray_code, sizeof ray_code);
    const VkRayTracingShaderGroupCreateInfoKHR *group =
        INFO(RayTracingShaderGroupCreateInfoKHR, RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
             .closestHitShader = VK_SHADER_UNUSED_KHR, .anyHitShader = VK_SHADER_UNUSED_KHR,
             .intersectionShader = VK_SHADER_UNUSED_KHR);
    VkPipeline pipeline;
    CHECK(PROC(vkCreateRayTracingPipelinesKHR)(
        gpu->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1,
        INFO(RayTracingPipelineCreateInfoKHR, RAY_TRACING_PIPELINE_CREATE_INFO_KHR, .stageCount = 1,
             .pStages = &stage, .groupCount = 1, .pGroups = group, .layout = gpu->layout),
        NULL, &pipeline));

    VkStridedDeviceAddressRegionKHR table = {.stride = 32, .size = 32}, none = {0};
    struct buffer handles =
        addressable(32, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR, &table.deviceAddress);
    CHECK(PROC(vkGetRayTracingShaderGroupHandlesKHR)(gpu->device, pipeline, 0, 1, 32,
                                                     handles.mapped));
    NAME(SHADER_MODULE, stage.module, "sun");
    vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, own_Pipeline(pipeline));
    PROC(vkCmdTraceRaysKHR)(cmd, &table, &none, &none, &none, 8, 4, 2);
}

SCENE(rays, "an acceleration structure build, then 8 by 4 by 2 rays")
{
    void *structures =
        INFO(PhysicalDeviceAccelerationStructureFeaturesKHR,
             PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR, .accelerationStructure = true);
    MODERN_GPU(.extensions = {"VK_KHR_acceleration_structure", "VK_KHR_ray_tracing_pipeline",
                              "VK_KHR_deferred_host_operations"},
               .chain = INFO(PhysicalDeviceRayTracingPipelineFeaturesKHR,
                             PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR, .pNext = structures,
                             .rayTracingPipeline = true));
    VkCommandBuffer cmd = primary(0);
    VkAccelerationStructureKHR box = build_box(cmd);
    trace_rays(barrier(cmd));
    run(BUFFERS(end(cmd)));
    PROC(vkDestroyAccelerationStructureKHR)(gpu->device, box, NULL);
}
