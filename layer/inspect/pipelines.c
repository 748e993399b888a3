/* Has the driver keep its statistics and disassembly as it creates pipelines. */
#include <stdlib.h>

#include "layer/inspect/chain.h"
#include "layer/inspect/inspector.h"
#include "layer/inspect/pipeline_rows.h"

/* Libraries and what is linked from them must agree on these, so every pipeline gets them. */
#define CAPTURE_FLAGS                                                                              \
    (VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |                                               \
     VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR)

/* How the create info of every kind of pipeline begins. */
struct __attribute__((may_alias)) info_head {
    VkStructureType sType;
    const void *pNext;
    VkPipelineCreateFlags flags;
};

/* One call that creates pipelines, with the arguments to call down with. */
struct request {
    struct device *device;
    enum reason why_no_statistics;
    VkPipelineCache cache;
    uint32_t count;
    const void *infos;
    size_t info_size;
    VkPipeline *created;

    void *copied_infos;
    struct chain_copies copies;
};

#define WIDE_FLAGS VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR

static bool add_flags(struct request *request, struct info_head *info)
{
    return chain_add_flags(&request->copies, &info->pNext, WIDE_FLAGS, &info->flags, CAPTURE_FLAGS);
}

/* A state that the pipeline does not use may be a pointer to anything. */
static bool has_multisample_state(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *part =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (part && !(part->flags & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT))
        return part->flags & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
    bool has_output =
        part ? part->flags & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT
             : !(info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
                   !chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    return has_output &&
           (!info->pRasterizationState || !info->pRasterizationState->rasterizerDiscardEnable);
}

static void note_sample_locations(const struct request *request)
{
    struct inspector *inspector = request->device->inspector;
    const VkGraphicsPipelineCreateInfo *infos = request->infos;
    for (uint32_t i = 0; inspector->sample_locations && i < request->count &&
                         infos->sType == VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
         i++) {
        const VkPipelineSampleLocationsStateCreateInfoEXT *state =
            has_multisample_state(&infos[i]) && infos[i].pMultisampleState
                ? chain_find(infos[i].pMultisampleState->pNext,
                             VK_STRUCTURE_TYPE_PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT)
                : NULL;
        if (state && state->sampleLocationsEnable)
            inspector->moves_samples = true;
    }
}

/* False if memory ran out. */
static bool request_begin(struct request *request)
{
    note_sample_locations(request);
    if (!request->why_no_statistics)
        request->why_no_statistics = request->device->inspector->why_no_statistics;
    if (request->why_no_statistics || !request->count)
        return true;

    char *infos = request->copied_infos = calloc(request->count, request->info_size);
    bool ready = infos;
    if (ready)
        request->infos = memcpy(infos, request->infos, request->count * request->info_size);
    for (uint32_t i = 0; ready && i < request->count; i++)
        ready = add_flags(request, (struct info_head *)(infos + i * request->info_size));
    for (uint32_t i = 0; !ready && i < request->count; i++)
        request->created[i] = VK_NULL_HANDLE;
    /* The application may save its cache, and a timed run would then load what we had compiled. */
    request->cache = VK_NULL_HANDLE;
    return ready;
}

/* Takes the result of the call, and returns it. */
static VkResult request_end(struct request *request, VkResult result)
{
    struct device *device = request->device;
    for (uint32_t i = 0; i < request->count && result != VK_OPERATION_DEFERRED_KHR; i++) {
        const struct info_head *info =
            (const void *)((const char *)request->infos + i * request->info_size);
        VkFlags64 flags = chain_flags(info->pNext, WIDE_FLAGS, info->flags);
        VkPipeline handle = request->created[i];
        struct pipeline *pipeline =
            registry_find(&device->objects, OBJECT_PIPELINE, HANDLE_KEY(handle));
        if (pipeline && !pipeline->id && !(flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR))
            pipeline_rows_write(device, pipeline, handle, request->why_no_statistics);
    }
    chain_copies_finish(&request->copies);
    free(request->copied_infos);
    return result;
}

/* For a hook whose parameters have the usual names. */
#define REQUEST(reason)                                                                            \
    {                                                                                              \
        .device = device_of(handle), .why_no_statistics = (reason), .cache = cache,                \
        .count = count, .infos = infos, .info_size = sizeof *infos, .created = created             \
    }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CREATING_COMMANDS(X)                                                                       \
    X(CreateGraphicsPipelines, VkGraphicsPipelineCreateInfo)                                       \
    X(CreateComputePipelines, VkComputePipelineCreateInfo)                                         \
    X(CreateRayTracingPipelinesNV, VkRayTracingPipelineCreateInfoNV)

#define X(name, type)                                                                              \
    static VKAPI_ATTR VkResult VKAPI_CALL inspect_##name(                                          \
        VkDevice handle, VkPipelineCache cache, uint32_t count, const type *infos,                 \
        const VkAllocationCallbacks *allocator, VkPipeline *created)                               \
    {                                                                                              \
        struct request request = REQUEST(REASON_NONE);                                             \
        return request_end(&request, request_begin(&request)                                       \
                                         ? hook_##name(handle, request.cache, count,               \
                                                       request.infos, allocator, created)          \
                                         : VK_ERROR_OUT_OF_HOST_MEMORY);                           \
    }
CREATING_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

/* A deferred operation goes on reading the infos after the call, so it gets the application's own.
 */
static VKAPI_ATTR VkResult VKAPI_CALL inspect_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *created)
{
    struct request request = REQUEST(operation ? REASON_DEFERRED : REASON_NONE);
    return request_end(
        &request, request_begin(&request)
                      ? hook_CreateRayTracingPipelinesKHR(handle, operation, request.cache, count,
                                                          request.infos, allocator, created)
                      : VK_ERROR_OUT_OF_HOST_MEMORY);
}

// clang-format off
const struct inspecting_hook pipeline_hooks[] = {
    CREATING_COMMANDS(INSPECTING_HOOK)
    INSPECTING_HOOK(CreateRayTracingPipelinesKHR,)
    {0},
};
// clang-format on
