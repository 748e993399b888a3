#include "layer/objects/pipelines.h"

#include "layer/base/hash.h"

static uint64_t module_code(struct device *device, VkShaderModule handle)
{
    const struct module *module =
        registry_find(&device->objects, OBJECT_MODULE, HANDLE_KEY(handle));
    return module ? module->code : 0;
}

static void keep_hash(struct device *device, enum object_type type, uint64_t key, uint64_t hash)
{
    struct pipeline *pipeline = key ? object_create(sizeof *pipeline, NULL) : NULL;
    if (pipeline)
        pipeline->shaders = hash;
    registry_add(&device->objects, type, key, pipeline);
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
                            : module_code(device, stages[i].module);
        sum += hash_entry_point(code, stages[i].stage, stages[i].pName);
    }
    return sum;
}

static uint64_t hash_libraries(struct device *device, const VkPipelineLibraryCreateInfoKHR *info)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; info && i < info->libraryCount; i++)
        sum += pipeline_shaders(device, OBJECT_PIPELINE, HANDLE_KEY(info->pLibraries[i]));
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
    struct module *module = result ? NULL : object_create(sizeof *module, NULL);
    if (!module)
        return result;
    module->code = hash_memory(0, info->pCode, info->codeSize);
    registry_add(&device->objects, OBJECT_MODULE, HANDLE_KEY(*created), module);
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
