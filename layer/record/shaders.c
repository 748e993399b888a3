/*
 * Hashes for shaders=. A pipeline's is the sum of its stages', so the same shaders give the same
 * hash as one pipeline, as linked libraries and as shader objects.
 */
#include <stdlib.h>

#include "layer/hash.h"
#include "layer/record/buffer.h"

static uint64_t known_hash(struct device *device, enum object_type type, uint64_t key)
{
    const uint64_t *hash = device_object(device, type, key);
    return hash ? *hash : 0;
}

static void keep_hash(struct device *device, enum object_type type, uint64_t key, uint64_t hash)
{
    if (key)
        handle_map_insert_copy(&device->objects[type], key, &hash, sizeof hash);
}

static uint64_t hash_entry_point(uint64_t code, VkShaderStageFlagBits stage, const char *name)
{
    return code && name ? hash_memory(hash_step(code, stage), name, strlen(name)) : 0;
}

static uint64_t hash_stages(struct device *device, const VkPipelineShaderStageCreateInfo *stages,
                            uint32_t count)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; stages && i < count; i++) {
        const VkShaderModuleCreateInfo *inline_code =
            chain_find(stages[i].pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
        uint64_t code = inline_code && !stages[i].module
                            ? hash_memory(0, inline_code->pCode, inline_code->codeSize)
                            : known_hash(device, OBJECT_MODULE, HANDLE_KEY(stages[i].module));
        sum += hash_entry_point(code, stages[i].stage, stages[i].pName);
    }
    return sum;
}

static uint64_t hash_libraries(struct device *device, const VkPipelineLibraryCreateInfoKHR *info)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; info && i < info->libraryCount; i++)
        sum += known_hash(device, OBJECT_PIPELINE, HANDLE_KEY(info->pLibraries[i]));
    return sum;
}

static uint64_t hash_graphics(struct device *device, const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineLibraryCreateInfoKHR *libraries =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    const VkGraphicsPipelineLibraryCreateInfoEXT *part =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    /* A part of a pipeline that has no shaders may leave anything in pStages. */
    bool has_stages =
        part ? part->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                              VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT)
             : !(info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
                   !(libraries && libraries->libraryCount);
    return hash_libraries(device, libraries) +
           hash_stages(device, info->pStages, has_stages ? info->stageCount : 0);
}

static uint64_t hash_compute(struct device *device, const VkComputePipelineCreateInfo *info)
{
    return hash_stages(device, &info->stage, 1);
}

static uint64_t hash_rays_nv(struct device *device, const VkRayTracingPipelineCreateInfoNV *info)
{
    return hash_stages(device, info->pStages, info->stageCount);
}

/* Even when the call fails, some pipelines may have been made; the others are null. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_PIPELINES_HOOK(name, type, hash)                                                    \
    VKAPI_ATTR VkResult VKAPI_CALL hook_##name(                                                    \
        VkDevice handle, VkPipelineCache cache, uint32_t count, const type *infos,                 \
        const VkAllocationCallbacks *allocator, VkPipeline *created)                               \
    {                                                                                              \
        struct device *device = device_of(handle);                                                 \
        VkResult result = device->vk.name(handle, cache, count, infos, allocator, created);        \
        for (uint32_t i = 0; i < count; i++)                                                       \
            keep_hash(device, OBJECT_PIPELINE, HANDLE_KEY(created[i]), hash(device, &infos[i]));   \
        return result;                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_PIPELINES_HOOK(CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo, hash_graphics)
DEFINE_PIPELINES_HOOK(CreateComputePipelines, VkComputePipelineCreateInfo, hash_compute)
DEFINE_PIPELINES_HOOK(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV, hash_rays_nv)

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateRayTracingPipelinesKHR(handle, operation, cache, count,
                                                              infos, allocator, created);
    /* A deferred operation has not written its handles yet, so its pipelines get no hash. */
    for (uint32_t i = 0; i < count && result != VK_OPERATION_DEFERRED_KHR; i++)
        keep_hash(device, OBJECT_PIPELINE, HANDLE_KEY(created[i]),
                  hash_stages(device, infos[i].pStages, infos[i].stageCount) +
                      hash_libraries(device, infos[i].pLibraryInfo));
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShaderModule(VkDevice handle,
                                                       const VkShaderModuleCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkShaderModule *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateShaderModule(handle, info, allocator, created);
    if (result == VK_SUCCESS)
        keep_hash(device, OBJECT_MODULE, HANDLE_KEY(*created),
                  hash_memory(0, info->pCode, info->codeSize));
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateShadersEXT(handle, count, infos, allocator, created);
    for (uint32_t i = 0; i < count; i++) {
        const VkShaderCreateInfoEXT *info = &infos[i];
        if (info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT)
            keep_hash(device, OBJECT_SHADER, HANDLE_KEY(created[i]),
                      hash_entry_point(hash_memory(0, info->pCode, info->codeSize), info->stage,
                                       info->pName));
    }
    return result;
}

DEFINE_DESTROY_HOOK(DestroyShaderModule, VkShaderModule, OBJECT_MODULE)
DEFINE_DESTROY_HOOK(DestroyShaderEXT, VkShaderEXT, OBJECT_SHADER)
DEFINE_DESTROY_HOOK(DestroyPipeline, VkPipeline, OBJECT_PIPELINE)

static void bind_graphics(struct command_buffer *buffer, uint64_t hash)
{
    if (buffer->cursor.shaders[BIND_GRAPHICS] == hash)
        return;
    buffer->cursor.shaders[BIND_GRAPHICS] = hash;
    buffer_expect_shaders(buffer);
}

VKAPI_ATTR void VKAPI_CALL hook_CmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                VkPipeline pipeline)
{
    struct command_buffer *buffer = buffer_of(handle);
    uint64_t hash = known_hash(buffer->device, OBJECT_PIPELINE, HANDLE_KEY(pipeline));
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        bind_graphics(buffer, hash);
    else if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
        buffer->cursor.shaders[BIND_COMPUTE] = hash;
    else if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)
        buffer->cursor.shaders[BIND_RAYS] = hash;
    buffer->vk->CmdBindPipeline(handle, point, pipeline);
}

static void bind_shader_object(struct command_buffer *buffer, VkShaderStageFlagBits stage,
                               uint64_t hash)
{
    struct cursor *cursor = &buffer->cursor;
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        cursor->shaders[BIND_COMPUTE] = hash;
        return;
    }
    uint64_t sum = 0;
    for (unsigned bit = 0; bit < SHADER_OBJECT_STAGES; bit++) {
        if (stage == 1u << bit)
            cursor->shader_objects[bit] = hash;
        sum += cursor->shader_objects[bit];
    }
    bind_graphics(buffer, sum);
}

VKAPI_ATTR void VKAPI_CALL hook_CmdBindShadersEXT(VkCommandBuffer handle, uint32_t count,
                                                  const VkShaderStageFlagBits *stages,
                                                  const VkShaderEXT *shaders)
{
    struct command_buffer *buffer = buffer_of(handle);
    for (uint32_t i = 0; i < count; i++)
        bind_shader_object(
            buffer, stages[i],
            shaders ? known_hash(buffer->device, OBJECT_SHADER, HANDLE_KEY(shaders[i])) : 0);
    buffer->vk->CmdBindShadersEXT(handle, count, stages, shaders);
}
