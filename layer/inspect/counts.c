/*
 * Counts the work of each draw and dispatch with a query of its own. A query that short is legal
 * wherever its command is: it spans no subpass, suspension or secondary, and is over before the
 * application can begin one. The worker adds them up for each pass and pipeline.
 */
#include "layer/inspect/inspector.h"
#include "layer/inspect/outputs.h"
#include "layer/inspect/pipeline_rows.h"

struct counting {
    struct mark mark;
    struct query query;
};

/* Returns false if no counter applies to this work. */
static bool choose_counters(struct mark *mark, const struct work *work)
{
    const char *op = work->op ? work->op : "";
    if (!mark->counts.is_draw) {
        mark->counts.set = COUNT_DISPATCH;
        return work->kind == KIND_COMPUTE && !work->op;
    }
    /* VUID-vkCmdDrawMeshTasksEXT-pipelineStatistics-07076. Generated draws may be such ones too. */
    if (!strcmp(op, "mesh") || !strcmp(op, "cluster"))
        mark->counts.why_partial = REASON_MESH_SHADING;
    else if (work->kind != KIND_DRAW)
        mark->counts.why_partial = REASON_KIND_OF_WORK;
    mark->counts.set = mark->counts.why_partial ? COUNT_FRAGMENTS : COUNT_DRAW;
    return true;
}

static enum reason why_uncounted(const struct command_buffer *buffer)
{
    const struct recording *recording = buffer->recording;
    if (buffer->device->why_uncounted)
        return buffer->device->why_uncounted;
    if (recording->why_untimed)
        return recording->why_untimed;
    if (recording->place == PLACE_IN_PASS && buffer->cursor.why_untimed)
        return buffer->cursor.why_untimed;
    /* VUID-vkCmdBeginQuery-queryPool-01922: one query of a type at a time. */
    return buffer->cursor.in_own_query ? REASON_APPLICATION_QUERY : REASON_NONE;
}

static uint64_t find_pipeline(struct command_buffer *buffer, struct name_source *named_by,
                              enum bind_point point)
{
    struct mark bound = {0};
    buffer_describe_pipeline(buffer, &bound, point);
    *named_by = bound.named_by;
    return named_by->count ? pipeline_rows_id(buffer->device, named_by->type,
                                              buffer->recording->handles.items + named_by->first,
                                              named_by->count)
                           : 0;
}

/* Returns whether this work belongs to a span that is inspected. If so, count_end must follow. */
static bool count_begin(struct command_buffer *buffer, struct counting *counting,
                        const struct work *work)
{
    struct recording *recording = buffer->recording;
    bool in_pass = recording->place == PLACE_IN_PASS, is_draw = work->draws && in_pass;
    bool is_launch = work->kind == KIND_COMPUTE || work->kind == KIND_TRACE_RAYS;
    bool is_span = config_times(is_draw ? KIND_DRAW : work->kind);
    if (work->no_pipeline)
        recording_add(recording, (struct mark){.type = MARK_COUNTS, .counts.paints = true});
    if (is_draw ? !is_span && !config_times(KIND_RENDER_PASS) : !is_span || !is_launch)
        return false;

    uint32_t mask = in_pass ? buffer->cursor.view_mask : 0;
    struct mark *mark = &counting->mark;
    *mark = (struct mark){.type = MARK_COUNTS,
                          .counts = {.draws = is_draw ? work->draws : 0,
                                     .views = mask ? (uint32_t)__builtin_popcount(mask) : 1,
                                     .is_draw = is_draw,
                                     .is_span = is_span}};
    if (is_draw || !work->op)
        mark->counts.pipeline = find_pipeline(buffer, &mark->named_by,
                                              is_draw                      ? BIND_GRAPHICS
                                              : work->kind == KIND_COMPUTE ? BIND_COMPUTE
                                                                           : BIND_RAYS);

    enum reason reason = choose_counters(mark, work) ? why_uncounted(buffer) : REASON_KIND_OF_WORK;
    counting->query = reason ? (struct query){.slot = SLOT_MISSING(reason)}
                             : query_list_add_guest(&recording->stamps,
                                                    &recording->family->counts[mark->counts.set],
                                                    mark->counts.views);
    mark->stamp = counting->query.slot;
    if (mark->stamp < SLOT_DEFERRED)
        buffer->vk->CmdBeginQuery(buffer->handle, counting->query.pool, counting->query.index, 0);
    return true;
}

static void count_end(struct command_buffer *buffer, const struct counting *counting)
{
    if (counting->mark.stamp < SLOT_DEFERRED)
        buffer->vk->CmdEndQuery(buffer->handle, counting->query.pool, counting->query.index);
    recording_add(buffer->recording, counting->mark);
}

/* An indirect command's first argument is the buffer that holds the others. */
#define SECOND(first, second, ...) second
#define IF_BUFFER(...)                                                                             \
    _Generic(SECOND(__VA_ARGS__), VkBuffer : SECOND(__VA_ARGS__), default : VK_NULL_HANDLE)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_COUNTING_HOOK(wrapped, name, types, ...)                                            \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkCommandBuffer handle PARAMETERS types)      \
    {                                                                                              \
        struct command_buffer *buffer = buffer_of(handle);                                         \
        struct counting counting;                                                                  \
        const struct work work = {__VA_ARGS__};                                                    \
        bool counted = count_begin(buffer, &counting, &work);                                      \
        (wrapped)(handle ARGUMENTS types);                                                         \
        if (counted)                                                                               \
            count_end(buffer, &counting);                                                          \
        bindings_note_work(buffer, &work, IF_BUFFER(0 ARGUMENTS types, 0, 0));                     \
    }

#define X(name, ...) DEFINE_COUNTING_HOOK(hook_##name, name, __VA_ARGS__)
WORK_COMMANDS(X)
#undef X

#define X(name, ...)                                                                               \
    DEFINE_COUNTING_HOOK(config_times(KIND_DRAW) ? timing_hook_##name : hook_##name, name,         \
                         __VA_ARGS__)
DRAW_COMMANDS(X)
#undef X

/* The application's own queries, and whether each of these commands leaves one active. */
#define QUERY_COMMANDS(X)                                                                          \
    X(CmdBeginQuery, (VkQueryPool, uint32_t, VkFlags), true)                                       \
    X(CmdBeginQueryIndexedEXT, (VkQueryPool, uint32_t, VkFlags, uint32_t), true)                   \
    X(CmdEndQuery, (VkQueryPool, uint32_t), false)                                                 \
    X(CmdEndQueryIndexedEXT, (VkQueryPool, uint32_t, uint32_t), false)

#define X(name, types, active)                                                                     \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkCommandBuffer handle PARAMETERS types)      \
    {                                                                                              \
        struct command_buffer *buffer = buffer_of(handle);                                         \
        if (registry_find(&buffer->device->objects, OBJECT_QUERY_POOL, HANDLE_KEY(a)))             \
            buffer->cursor.in_own_query = active;                                                  \
        hook_##name(handle ARGUMENTS types);                                                       \
    }
QUERY_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

/* The call fails if the pool cannot be tracked, since our queries could then clash with its own. */
static VKAPI_ATTR VkResult VKAPI_CALL
inspect_CreateQueryPool(VkDevice handle, const VkQueryPoolCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkQueryPool *created)
{
    struct device *device = device_of(handle);
    VkResult result = device->vk.CreateQueryPool(handle, info, allocator, created);
    if (result != VK_SUCCESS || info->queryType != VK_QUERY_TYPE_PIPELINE_STATISTICS ||
        registry_add(&device->objects, OBJECT_QUERY_POOL, HANDLE_KEY(*created),
                     object_create(sizeof(struct object), NULL)))
        return result;
    device->vk.DestroyQueryPool(handle, *created, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VKAPI_ATTR void VKAPI_CALL inspect_DestroyQueryPool(VkDevice handle, VkQueryPool pool,
                                                           const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    registry_remove(&device->objects, OBJECT_QUERY_POOL, HANDLE_KEY(pool));
    device->vk.DestroyQueryPool(handle, pool, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL
inspect_BeginCommandBuffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    struct command_buffer *buffer = buffer_of(handle);
    VkResult result = hook_BeginCommandBuffer(handle, info);
    /* VUID-vkCmdExecuteCommands-pCommandBuffers-00105: the caller may have such a query active. */
    buffer->cursor.in_own_query =
        buffer->secondary && info->pInheritanceInfo && info->pInheritanceInfo->pipelineStatistics;
    VkPipeline idle = buffer->device->inspector->idle.handle;
    if (idle && !buffer->secondary && result == VK_SUCCESS)
        buffer->vk->CmdBindPipeline(handle, VK_PIPELINE_BIND_POINT_GRAPHICS, idle);
    buffer->cursor.runs_once = info->flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    if (result == VK_SUCCESS)
        output_list_open(buffer);
    return result;
}

// clang-format off
const struct inspecting_hook count_hooks[] = {
    WORK_COMMANDS(INSPECTING_HOOK)
    DRAW_COMMANDS(INSPECTING_HOOK)
    QUERY_COMMANDS(INSPECTING_HOOK)
    INSPECTING_HOOK(CreateQueryPool,)
    INSPECTING_HOOK(DestroyQueryPool,)
    INSPECTING_HOOK(BeginCommandBuffer,)
    {0},
};
// clang-format on
