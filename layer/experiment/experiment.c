#include "layer/experiment/experiment.h"

#include <stdlib.h>

#include "layer/base/hash.h"
#include "layer/experiment/alterations.h"
#include "layer/inspect/chain.h"
#include "layer/objects/pipelines.h"
#include "layer/record/command_buffer.h"

/* Of VK_EXT_shader_object, which the oldest headers lack. */
#define INCOMPATIBLE_SHADER_BINARY ((VkResult)1000482000)

static const struct spirv *replacement_of(const void *code, size_t size)
{
    return code ? alterations_find_replacement(hash_memory(0, code, size)) : NULL;
}

static void replace_code(VkShaderModuleCreateInfo *info)
{
    const struct spirv *replacement = replacement_of(info->pCode, info->codeSize);
    if (replacement) {
        info->pCode = replacement->words;
        info->codeSize = replacement->count * sizeof *replacement->words;
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL
altered_CreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo *info,
                           const VkAllocationCallbacks *allocator, VkShaderModule *created)
{
    VkShaderModuleCreateInfo copy = *info;
    replace_code(&copy);
    return device_of(handle)->unaltered->CreateShaderModule(handle, &copy, allocator, created);
}

/* The copies of one call's create infos. The application's own are never written. */
struct edit {
    struct device *device;
    VECTOR(void *) arrays;
    VECTOR(VkShaderModule) modules; /* our own, which are needed only during the call */
    struct chain_copies links;
    VkResult refusal; /* VK_SUCCESS while the call can be made */
};

/* NULL if there is nothing to copy, or memory ran out. */
static void *edit_copy(struct edit *edit, const void *items, uint32_t count, size_t size)
{
    if (!items || !count)
        return NULL;
    void *copy = calloc(count, size);
    if (copy && vector_push(&edit->arrays, copy))
        return memcpy(copy, items, count * size);
    free(copy);
    edit->refusal = VK_ERROR_OUT_OF_HOST_MEMORY;
    return NULL;
}

static void edit_stage(struct edit *edit, VkPipelineShaderStageCreateInfo *stage)
{
    if (stage->module)
        return;
    const VkShaderModuleCreateInfo *code =
        chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    /* Without code, the stage names a module in the driver's cache, which may be one to replace. A
     * program that does so must expect this answer, and then comes back with the SPIR-V. */
    if (!code) {
        edit->refusal = VK_PIPELINE_COMPILE_REQUIRED;
    } else if (replacement_of(code->pCode, code->codeSize)) {
        VkShaderModuleCreateInfo *copy =
            chain_edit(&edit->links, &stage->pNext, code, sizeof *code);
        if (copy)
            replace_code(copy);
        else
            edit->refusal = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
}

static void edit_stages(struct edit *edit, const VkPipelineShaderStageCreateInfo **stages,
                        uint32_t count)
{
    VkPipelineShaderStageCreateInfo *copies = edit_copy(edit, *stages, count, sizeof *copies);
    for (uint32_t i = 0; copies && i < count; i++)
        edit_stage(edit, &copies[i]);
    if (copies)
        *stages = copies;
}

/* The shaders= that the pipeline will have, or 0. */
static uint64_t shaders_of(struct device *device, const VkGraphicsPipelineCreateInfo *info)
{
    struct pipeline *pipeline = pipeline_create();
    uint64_t shaders =
        pipeline && pipeline_describe_graphics(pipeline, device, info) ? pipeline->shaders : 0;
    object_release(pipeline);
    return hash_set(&shaders, 1);
}

/* The bits of the stages before the rasteriser rise in their order. The stages are our copies. */
static void replace_vertices(struct edit *edit, VkPipelineShaderStageCreateInfo *stages,
                             uint32_t count, const struct spirv *code)
{
    VkPipelineShaderStageCreateInfo *last = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (stages[i].stage < VK_SHADER_STAGE_FRAGMENT_BIT &&
            (!last || stages[i].stage > last->stage))
            last = &stages[i];
    }
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code->count * sizeof *code->words,
                                     .pCode = code->words};
    if (!last || !last->module || edit->refusal)
        return;
    edit->refusal = vector_reserve(&edit->modules, 1)
                        ? edit->device->unaltered->CreateShaderModule(edit->device->handle, &info,
                                                                      NULL, &last->module)
                        : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (!edit->refusal)
        vector_put(&edit->modules, last->module);
}

static void edit_graphics(struct edit *edit, VkGraphicsPipelineCreateInfo *info)
{
    uint32_t count = graphics_stage_count(info);
    bool is_linked =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR) ||
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const struct spirv *vertices =
        is_linked ? NULL : alterations_find_vertices(shaders_of(edit->device, info));
    edit_stages(edit, &info->pStages, count);
    if (vertices)
        replace_vertices(edit, (VkPipelineShaderStageCreateInfo *)info->pStages, count, vertices);
}

/* Takes the result of the call, and returns it. The handles have 64 bits on every target. */
static VkResult edit_finish(struct edit *edit, VkResult result, void *created, uint32_t count)
{
    if (edit->refusal)
        memset(created, 0, count * sizeof(uint64_t));
    /* A deferred operation goes on reading the copies, and nothing tells us when it is over. */
    if (result != VK_OPERATION_DEFERRED_KHR) {
        vector_each (array, &edit->arrays)
            free(*array);
        chain_copies_finish(&edit->links);
    }
    vector_each (module, &edit->modules)
        edit->device->vk.DestroyShaderModule(edit->device->handle, *module, NULL);
    free(edit->modules.items);
    free(edit->arrays.items);
    return result;
}

/* The body of a hook whose parameters have the usual names. EDIT alters the copy `info`. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CREATE_ALTERED(type, EDIT, name, ...)                                                      \
    struct edit edit = {.device = device_of(handle)};                                              \
    type *copies = edit_copy(&edit, infos, count, sizeof *infos);                                  \
    for (type *info = copies; copies && info < copies + count; info++)                             \
        EDIT;                                                                                      \
    VkResult result = edit.refusal ? edit.refusal                                                  \
                                   : edit.device->unaltered->name(__VA_ARGS__, count, copies,      \
                                                                  allocator, created);             \
    return edit_finish(&edit, result, created, count)

#define DEFINE_PIPELINES_HOOK(name, type, EDIT)                                                    \
    static VKAPI_ATTR VkResult VKAPI_CALL altered_##name(                                          \
        VkDevice handle, VkPipelineCache cache, uint32_t count, const type *infos,                 \
        const VkAllocationCallbacks *allocator, VkPipeline *created)                               \
    {                                                                                              \
        CREATE_ALTERED(type, EDIT, name, handle, cache);                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_PIPELINES_HOOK(CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo,
                      edit_graphics(&edit, info))
DEFINE_PIPELINES_HOOK(CreateComputePipelines, VkComputePipelineCreateInfo,
                      edit_stage(&edit, &info->stage))
DEFINE_PIPELINES_HOOK(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV,
                      edit_stages(&edit, &info->pStages, info->stageCount))

static VKAPI_ATTR VkResult VKAPI_CALL altered_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *created)
{
    CREATE_ALTERED(VkRayTracingPipelineCreateInfoKHR,
                   edit_stages(&edit, &info->pStages, info->stageCount),
                   CreateRayTracingPipelinesKHR, handle, operation, cache);
}

/* A binary cannot be replaced. A program that is refused one comes back with the SPIR-V. */
static void edit_shader_object(struct edit *edit, VkShaderCreateInfoEXT *info)
{
    const struct spirv *replacement = NULL;
    if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT) {
        edit->refusal = INCOMPATIBLE_SHADER_BINARY;
    } else if ((replacement = replacement_of(info->pCode, info->codeSize))) {
        info->pCode = replacement->words;
        info->codeSize = replacement->count * sizeof *replacement->words;
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL
altered_CreateShadersEXT(VkDevice handle, uint32_t count, const VkShaderCreateInfoEXT *infos,
                         const VkAllocationCallbacks *allocator, VkShaderEXT *created)
{
    CREATE_ALTERED(VkShaderCreateInfoEXT, edit_shader_object(&edit, info), CreateShadersEXT,
                   handle);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define X(name, types, ...)                                                                        \
    static VKAPI_ATTR void VKAPI_CALL altered_##name(VkCommandBuffer handle PARAMETERS types)      \
    {                                                                                              \
        const struct command_buffer *buffer = buffer_of(handle);                                   \
        uint64_t shaders = buffer->cursor.bound[BIND_GRAPHICS].shaders;                            \
        if (!alterations_leave_out(hash_set(&shaders, 1)))                                         \
            buffer->device->unaltered->name(handle ARGUMENTS types);                               \
    }
DRAW_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

void experiment_start(struct device *device)
{
    if (layer_config.disabled || !alterations_load())
        return;
    device->unaltered = malloc(sizeof *device->unaltered);
    if (!device->unaltered) {
        system_notice("memory ran out, so no work is altered");
        return;
    }
    *device->unaltered = device->vk;
    module_find_replacement = alterations_find_replacement;

#define ALTER(name, ...) device->vk.name = device->vk.name ? altered_##name : NULL;
    ALTER(CreateShaderModule, )
    ALTER(CreateGraphicsPipelines, )
    ALTER(CreateComputePipelines, )
    ALTER(CreateRayTracingPipelinesNV, )
    ALTER(CreateRayTracingPipelinesKHR, )
    ALTER(CreateShadersEXT, )
    if (alterations_leave_out_any()) {
        DRAW_COMMANDS(ALTER)
    }
#undef ALTER
}
