#include "layer/objects/pipelines.h"

#include <stdlib.h>

#include "layer/base/hash.h"
#include "layer/base/label_stack.h"
#include "layer/objects/shader_uses.h"
#include "layer/write/stored_file.h"

static uint64_t hash_entry_point(uint64_t seed, VkShaderStageFlagBits stage, const char *name)
{
    return hash_memory(hash_step(seed, stage), name, strlen(name));
}

/* Only the bytes that entries point to count, and a sum does not depend on their order. */
uint64_t variant_hash(VkShaderStageFlagBits stage, const char *entry_point,
                      const VkSpecializationInfo *constants)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; constants && constants->pData && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        if (entry->offset <= constants->dataSize &&
            entry->size <= constants->dataSize - entry->offset)
            sum += hash_memory(hash_step(0, entry->constantID),
                               (const char *)constants->pData + entry->offset, entry->size);
    }
    return hash_step(hash_entry_point(0, stage, entry_point), sum);
}

static void pipeline_finish(void *pipeline)
{
    struct pipeline *self = pipeline;
    vector_each (stage, &self->stages) {
        object_release(stage->module);
        free(stage->entry_point);
    }
    free(self->stages.items);
}

struct pipeline *pipeline_create(void)
{
    return object_create(sizeof(struct pipeline), pipeline_finish);
}

enum name_origin { FROM_PIPELINE, FROM_MODULE, FROM_ENTRY_POINT };

/* The fragment and ray generation stages say most about the work. The others go by their bits. */
static void offer_name(struct name_choice *choice, const char *name, enum name_origin origin,
                       VkShaderStageFlags stage)
{
    bool leads = stage & (VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_RAYGEN_BIT_KHR);
    uint64_t rank = (uint64_t)origin << 32 | (leads ? 0 : stage);
    if (name && (!choice->name || rank < choice->rank))
        *choice = (struct name_choice){name, rank};
}

void pipeline_offer_names(const struct pipeline *pipeline, struct name_choice *choice)
{
    if (!pipeline)
        return;
    offer_name(choice, pipeline->object.name, FROM_PIPELINE,
               pipeline->stages.count ? pipeline->stages.items[0].bit : 0);
    vector_each (stage, &pipeline->stages) {
        offer_name(choice, stage->module->object.name, FROM_MODULE, stage->bit);
        offer_name(choice, stage->entry_point, FROM_ENTRY_POINT, stage->bit);
    }
}

const struct spirv *(*_Atomic module_find_replacement)(uint64_t module);

struct module *module_create(const void *code, size_t size)
{
    struct module *module = object_create(sizeof *module, NULL);
    if (module && code)
        module->code = hash_memory(0, code, size);
    /* The code is the application's, and may be gone by the time that a pipeline uses it. */
    if (module && layer_config.inspect)
        module->why_unsaved =
            code ? stored_file_write(STORED_SHADER, module->code, code, size) : REASON_NO_SPIRV;
    const struct spirv *other = module && layer_config.inspect && module_find_replacement
                                    ? module_find_replacement(module->code)
                                    : NULL;
    if (other) {
        code = other->words;
        size = other->count * sizeof *other->words;
        module->replacement = hash_memory(0, code, size);
        if (!module->why_unsaved)
            module->why_unsaved = stored_file_write(STORED_SHADER, module->replacement, code, size);
    }
    if (module && layer_config.inspect && layer_config.picture_frames.count)
        module->object.inspected = shader_uses_create(code, size);
    return module;
}

/* The add_ functions are false if memory ran out, now or when a module was created. */
static bool add_to_list(struct pipeline *pipeline, VkShaderStageFlagBits bit, struct module *module,
                        const char *entry_point)
{
    bool is_main = !entry_point || !strcmp(entry_point, "main");
    if (!module || !vector_reserve(&pipeline->stages, 1))
        return false;
    char *copy = is_main ? NULL : strndup(entry_point, label_length(entry_point));
    vector_put(&pipeline->stages, ((struct stage){bit, object_retain(module), copy}));
    return is_main || copy;
}

static bool add_stage(struct pipeline *pipeline, struct module *module,
                      const VkPipelineShaderStageCreateInfo *info)
{
    /* Only a binary shader object may lack an entry point. */
    if (info->pName && module && module->code)
        pipeline->shaders += hash_entry_point(module->code, info->stage, info->pName);
    if (info->pName)
        pipeline->variant += variant_hash(info->stage, info->pName, info->pSpecializationInfo);
    return add_to_list(pipeline, info->stage, module, info->pName);
}

/* A reference to the stage's module, which is made here if the stage has no handle for one. */
static struct module *module_of(struct device *device, const VkPipelineShaderStageCreateInfo *stage)
{
    if (stage->module)
        return object_retain(
            registry_find(&device->objects, OBJECT_MODULE, HANDLE_KEY(stage->module)));

    const VkShaderModuleCreateInfo *code =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkDebugUtilsObjectNameInfoEXT *name =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    struct module *module =
        code ? module_create(code->pCode, code->codeSize) : module_create(NULL, 0);
    if (module && name)
        object_set_name(&module->object, name->pObjectName);
    return module;
}

static bool add_stages(struct pipeline *pipeline, struct device *device,
                       const VkPipelineShaderStageCreateInfo *stages, uint32_t count)
{
    bool whole = true;
    for (uint32_t i = 0; stages && i < count; i++) {
        struct module *module = module_of(device, &stages[i]);
        whole &= add_stage(pipeline, module, &stages[i]);
        object_release(module);
    }
    return whole;
}

static bool add_libraries(struct pipeline *pipeline, struct device *device,
                          const VkPipelineLibraryCreateInfoKHR *info)
{
    bool whole = true;
    for (uint32_t i = 0; info && i < info->libraryCount; i++) {
        const struct pipeline *library =
            registry_find(&device->objects, OBJECT_PIPELINE, HANDLE_KEY(info->pLibraries[i]));
        if (!library)
            continue;
        pipeline->shaders += library->shaders;
        pipeline->variant += library->variant;
        vector_each (stage, &library->stages)
            whole &= add_to_list(pipeline, stage->bit, stage->module, stage->entry_point);
    }
    return whole;
}

uint32_t graphics_stage_count(const VkGraphicsPipelineCreateInfo *info)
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
    return has_stages ? info->stageCount : 0;
}

bool pipeline_describe_graphics(struct pipeline *pipeline, struct device *device,
                                const void *create_info)
{
    const VkGraphicsPipelineCreateInfo *info = create_info;
    return add_libraries(
               pipeline, device,
               chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR)) &&
           add_stages(pipeline, device, info->pStages, graphics_stage_count(info));
}

bool pipeline_describe_compute(struct pipeline *pipeline, struct device *device,
                               const void *create_info)
{
    const VkComputePipelineCreateInfo *info = create_info;
    return add_stages(pipeline, device, &info->stage, 1);
}

bool pipeline_describe_rays(struct pipeline *pipeline, struct device *device,
                            const void *create_info)
{
    const VkRayTracingPipelineCreateInfoKHR *info = create_info;
    return add_stages(pipeline, device, info->pStages, info->stageCount) &&
           add_libraries(pipeline, device, info->pLibraryInfo);
}

bool pipeline_describe_rays_nv(struct pipeline *pipeline, struct device *device,
                               const void *create_info)
{
    const VkRayTracingPipelineCreateInfoNV *info = create_info;
    return add_stages(pipeline, device, info->pStages, info->stageCount);
}

bool pipeline_describe_shader_object(struct pipeline *pipeline, struct device *device,
                                     const void *create_info)
{
    (void)device;
    const VkShaderCreateInfoEXT *info = create_info;
    bool is_spirv = info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT;
    struct module *module = module_create(is_spirv ? info->pCode : NULL, info->codeSize);
    bool whole = add_stage(
        pipeline, module,
        &(VkPipelineShaderStageCreateInfo){.stage = info->stage,
                                           .pName = is_spirv ? info->pName : NULL,
                                           .pSpecializationInfo = info->pSpecializationInfo});
    object_release(module);
    return whole;
}
