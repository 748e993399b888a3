/* The calls that create pipelines and shaders. Each is timed, and what it made is tracked. */
#include "layer/base/system.h"
#include "layer/device/compile_time.h"
#include "layer/objects/pipelines.h"

/* One call that creates pipelines or shader objects. */
struct creation {
    struct device *device;
    enum object_type type;
    pipeline_describer *describe;
    const void *infos;
    size_t info_size;
    const void *handles; /* which have 64 bits on every target */
    uint32_t count;
    uint64_t start_ns;
};

static struct creation creation_begin(struct creation creation)
{
    creation.start_ns = system_now();
    return creation;
}

/* For a hook whose parameters have the usual names. */
#define CREATION_BEGIN(type, describe)                                                             \
    creation_begin((struct creation){device_of(handle), type, describe, infos, sizeof *infos,      \
                                     created, count, 0})

static uint64_t created_key(const struct creation *creation, uint32_t index)
{
    uint64_t key;
    memcpy(&key, (const char *)creation->handles + index * sizeof key, sizeof key);
    return key;
}

/* NULL if it could be described only in part, so that no hash is ever wrong. */
static struct pipeline *describe_one(const struct creation *creation, uint32_t index)
{
    struct pipeline *pipeline = pipeline_create();
    const void *info = (const char *)creation->infos + index * creation->info_size;
    if (pipeline && creation->describe(pipeline, creation->device, info))
        return pipeline;
    object_release(pipeline);
    return NULL;
}

/* The driver does not say how long each pipeline of a call took, so they get equal shares. */
static void track_created(const struct creation *creation, uint32_t made, uint64_t ns)
{
    for (uint32_t i = 0, done = 0; i < creation->count; i++) {
        if (!created_key(creation, i))
            continue;
        struct pipeline *pipeline = describe_one(creation, i);
        if (config_times(KIND_CPU_PIPELINE))
            device_add_cpu_span(
                creation->device,
                (struct cpu_span){.kind = KIND_CPU_PIPELINE,
                                  .start_ns = creation->start_ns + ns * done / made,
                                  .end_ns = creation->start_ns + ns * (done + 1) / made,
                                  .shared_by = made,
                                  .pipeline = pipeline});
        registry_add(&creation->device->objects, creation->type, created_key(creation, i),
                     pipeline);
        done++;
    }
}

/* Takes the driver's result, and returns it. */
static VkResult creation_end(const struct creation *creation, VkResult result)
{
    uint64_t ns = system_now() - creation->start_ns;
    /* Even a call that fails may have made some. A deferred one has not written its handles yet. */
    uint32_t made = 0;
    for (uint32_t i = 0; i < creation->count && result != VK_OPERATION_DEFERRED_KHR; i++)
        made += created_key(creation, i) != 0;

    bool are_shaders = creation->type == OBJECT_SHADER;
    compile_time_add((struct compile_totals){are_shaders ? 0 : made, are_shaders ? made : 0, ns});
    if (made)
        track_created(creation, made, ns);
    return result;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_PIPELINES_HOOK(name, type, describe)                                                \
    VKAPI_ATTR VkResult VKAPI_CALL hook_##name(                                                    \
        VkDevice handle, VkPipelineCache cache, uint32_t count, const type *infos,                 \
        const VkAllocationCallbacks *allocator, VkPipeline *created)                               \
    {                                                                                              \
        struct creation call = CREATION_BEGIN(OBJECT_PIPELINE, describe);                          \
        return creation_end(                                                                       \
            &call, call.device->vk.name(handle, cache, count, infos, allocator, created));         \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_PIPELINES_HOOK(CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo,
                      pipeline_describe_graphics)
DEFINE_PIPELINES_HOOK(CreateComputePipelines, VkComputePipelineCreateInfo,
                      pipeline_describe_compute)
DEFINE_PIPELINES_HOOK(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV,
                      pipeline_describe_rays_nv)

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *created)
{
    struct creation call = CREATION_BEGIN(OBJECT_PIPELINE, pipeline_describe_rays);
    return creation_end(&call, call.device->vk.CreateRayTracingPipelinesKHR(
                                   handle, operation, cache, count, infos, allocator, created));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                     const VkShaderCreateInfoEXT *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkShaderEXT *created)
{
    struct creation call = CREATION_BEGIN(OBJECT_SHADER, pipeline_describe_shader_object);
    return creation_end(&call,
                        call.device->vk.CreateShadersEXT(handle, count, infos, allocator, created));
}

VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShaderModule(VkDevice handle,
                                                       const VkShaderModuleCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkShaderModule *created)
{
    struct device *device = device_of(handle);
    uint64_t start_ns = system_now();
    VkResult result = device->vk.CreateShaderModule(handle, info, allocator, created);
    compile_time_add(
        (struct compile_totals){.shaders = result == VK_SUCCESS, .ns = system_now() - start_ns});
    if (result == VK_SUCCESS)
        registry_add(&device->objects, OBJECT_MODULE, HANDLE_KEY(*created),
                     module_create(info->pCode, info->codeSize));
    return result;
}

DEFINE_DESTROY_HOOK(DestroyShaderModule, VkShaderModule, OBJECT_MODULE)
DEFINE_DESTROY_HOOK(DestroyShaderEXT, VkShaderEXT, OBJECT_SHADER)
DEFINE_DESTROY_HOOK(DestroyPipeline, VkPipeline, OBJECT_PIPELINE)
