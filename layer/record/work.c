/* The commands that are a span by themselves, such as dispatches, and the pipelines they use. */
#include "layer/objects/pipelines.h"
#include "layer/record/command_buffer.h"

/* Whether anything was drawn since the last call. If so, the caller lists the bound shaders. */
static inline bool take_unnoted(struct cursor *cursor)
{
    if (cursor->noted_commands == cursor->draw_commands)
        return false;
    cursor->noted_commands = cursor->draw_commands;
    return true;
}

static void note_shaders(struct command_buffer *buffer)
{
    struct recording *recording = buffer->recording;
    if (take_unnoted(&buffer->cursor))
        recording->marks_lost |=
            !vector_push(&recording->shaders, buffer->cursor.bound[BIND_GRAPHICS].shaders);
}

void buffer_flush_draws(struct command_buffer *buffer)
{
    struct cursor *cursor = &buffer->cursor;
    note_shaders(buffer);
    uint64_t draws = cursor->draw_commands + cursor->extra_draws;
    uint32_t first = cursor->first_shader, end = buffer->recording->shaders.count;
    if (draws && config_times(KIND_RENDER_PASS))
        recording_add(buffer->recording,
                      (struct mark){.type = MARK_DRAWS, .draws = {draws, first, end - first}});
    cursor->draw_commands = cursor->extra_draws = cursor->noted_commands = 0;
    cursor->first_shader = end;
}

/* All that a draw costs unless draws are timed. For a single draw it is one increment. */
static inline void count_draws(struct command_buffer *buffer, uint32_t count)
{
    buffer->cursor.draw_commands++;
    if (count != 1)
        buffer->cursor.extra_draws += (uint64_t)count - 1;
}

/* The stages whose shader objects run at a bind point. */
static VkShaderStageFlags stages_at(enum bind_point point)
{
    const VkShaderStageFlags compute = VK_SHADER_STAGE_COMPUTE_BIT;
    return point == BIND_GRAPHICS ? ~compute : point == BIND_COMPUTE ? compute : 0;
}

static void add_to_mark(struct command_buffer *buffer, struct mark *mark, enum object_type type,
                        uint64_t key)
{
    const struct pipeline *pipeline = registry_find(&buffer->device->objects, type, key);
    mark->variant += pipeline ? pipeline->variant : 0;
    recording_add_handle(buffer->recording, &mark->named_by, type, key);
}

void buffer_describe_pipeline(struct command_buffer *buffer, struct mark *mark,
                              enum bind_point point)
{
    const struct cursor *cursor = &buffer->cursor;
    const struct binding *bound = &cursor->bound[point];
    mark->shaders = bound->shaders;
    add_to_mark(buffer, mark, OBJECT_PIPELINE, bound->key);
    for (unsigned bit = 0; !bound->key && bit < SHADER_OBJECT_STAGES; bit++) {
        if (stages_at(point) >> bit & 1)
            add_to_mark(buffer, mark, OBJECT_SHADER, cursor->shader_objects[bit].key);
    }
}

/* Returns whether this kind of work is timed. If so, the mark gets its start stamp. */
static bool begin_work(struct command_buffer *buffer, struct mark *mark)
{
    struct work *work = &mark->work;
    buffer_rule_out_gap(buffer);
    /* Generated commands and graphs are draws within a pass and dispatches outside one. */
    if (work->draws && buffer->recording->place == PLACE_IN_PASS) {
        work->kind = KIND_DRAW;
        count_draws(buffer, work->draws);
    }
    if (!config_times(work->kind))
        return false;
    /* Other work that names an op does not run the bound pipeline. */
    if (work->kind == KIND_DRAW && !work->no_pipeline)
        buffer_describe_pipeline(buffer, mark, BIND_GRAPHICS);
    else if (!work->op)
        buffer_describe_pipeline(buffer, mark,
                                 work->kind == KIND_COMPUTE ? BIND_COMPUTE : BIND_RAYS);
    mark->stamp = buffer_start_span(buffer);
    return true;
}

static void end_work(struct command_buffer *buffer, struct mark *mark)
{
    mark->end_stamp = mark->stamp < SLOT_DEFERRED ? buffer_end_span(buffer) : mark->stamp;
    buffer->recording->span_counts[mark->work.kind]++;
    recording_add(buffer->recording, *mark);
}

static const struct dispatch *before_control(VkCommandBuffer handle, bool waits)
{
    struct command_buffer *buffer = buffer_of(handle);
    buffer_rule_out_gap(buffer);
    if (waits)
        buffer_end_group(buffer);
    return buffer->vk;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_TIMING_HOOK(function, name, types, ...)                                             \
    VKAPI_ATTR void VKAPI_CALL function(VkCommandBuffer handle PARAMETERS types)                   \
    {                                                                                              \
        struct command_buffer *buffer = buffer_of(handle);                                         \
        struct mark mark = {.type = MARK_WORK, .work = {__VA_ARGS__}};                             \
        bool timed = begin_work(buffer, &mark);                                                    \
        buffer->vk->name(handle ARGUMENTS types);                                                  \
        if (timed)                                                                                 \
            end_work(buffer, &mark);                                                               \
    }

#define X(name, ...) DEFINE_TIMING_HOOK(hook_##name, name, __VA_ARGS__)
WORK_COMMANDS(X)
#undef X

#define X(name, ...) DEFINE_TIMING_HOOK(timing_hook_##name, name, __VA_ARGS__)
DRAW_COMMANDS(X)
#undef X

#define X(name, types, ...)                                                                        \
    VKAPI_ATTR void VKAPI_CALL hook_##name(VkCommandBuffer handle PARAMETERS types)                \
    {                                                                                              \
        struct command_buffer *buffer = buffer_of(handle);                                         \
        count_draws(buffer, (struct work){__VA_ARGS__}.draws);                                     \
        buffer->vk->name(handle ARGUMENTS types);                                                  \
    }
DRAW_COMMANDS(X)
#undef X

#define X(name, types, ...)                                                                        \
    VKAPI_ATTR void VKAPI_CALL hook_##name(VkCommandBuffer handle PARAMETERS types)                \
    {                                                                                              \
        before_control(handle, __VA_ARGS__ + 0)->name(handle ARGUMENTS types);                     \
    }
CONTROL_COMMANDS(X)
#undef X

/* The only control commands that return a result. */
#define DEFINE_MARKER_HOOK(name, type)                                                             \
    VKAPI_ATTR VkResult VKAPI_CALL hook_##name(VkCommandBuffer handle, const type *info)           \
    {                                                                                              \
        return before_control(handle, false)->name(handle, info);                                  \
    }
DEFINE_MARKER_HOOK(CmdSetPerformanceMarkerINTEL, VkPerformanceMarkerInfoINTEL)
DEFINE_MARKER_HOOK(CmdSetPerformanceStreamMarkerINTEL, VkPerformanceStreamMarkerInfoINTEL)
// NOLINTEND(bugprone-macro-parentheses)

static inline struct binding binding_of(struct device *device, enum object_type type, uint64_t key)
{
    const struct pipeline *pipeline = registry_find(&device->objects, type, key);
    return (struct binding){key, pipeline ? pipeline->shaders : 0};
}

__attribute__((noinline)) static void bind_pipeline(VkCommandBuffer handle,
                                                    VkPipelineBindPoint point, VkPipeline pipeline)
{
    struct command_buffer *buffer = buffer_of(handle);
    struct binding *bound = buffer->cursor.bound;
    struct binding binding = binding_of(buffer->device, OBJECT_PIPELINE, HANDLE_KEY(pipeline));
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
        note_shaders(buffer);
        bound[BIND_GRAPHICS] = binding;
    } else if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
        bound[BIND_COMPUTE] = binding;
    } else if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) {
        bound[BIND_RAYS] = binding;
    }
    buffer->vk->CmdBindPipeline(handle, point, pipeline);
}

/* A graphics pipeline may be bound for every draw. That case makes no call, so needs no stack
 * frame. */
VKAPI_ATTR void VKAPI_CALL hook_CmdBindPipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                VkPipeline pipeline)
{
    struct command_buffer *buffer = buffer_of(handle);
    struct recording *recording = buffer->recording;
    if (point != VK_PIPELINE_BIND_POINT_GRAPHICS || vector_is_full(&recording->shaders)) {
        bind_pipeline(handle, point, pipeline);
        return;
    }
    struct cursor *cursor = &buffer->cursor;
    if (take_unnoted(cursor))
        vector_put(&recording->shaders, cursor->bound[BIND_GRAPHICS].shaders);
    cursor->bound[BIND_GRAPHICS] =
        binding_of(buffer->device, OBJECT_PIPELINE, HANDLE_KEY(pipeline));
    buffer->vk->CmdBindPipeline(handle, point, pipeline);
}

static void add_up_shader_objects(struct cursor *cursor, enum bind_point point)
{
    struct binding sum = {0};
    for (unsigned bit = 0; bit < SHADER_OBJECT_STAGES; bit++) {
        if (stages_at(point) >> bit & 1)
            sum.shaders += cursor->shader_objects[bit].shaders;
    }
    cursor->bound[point] = sum;
}

VKAPI_ATTR void VKAPI_CALL hook_CmdBindShadersEXT(VkCommandBuffer handle, uint32_t count,
                                                  const VkShaderStageFlagBits *stages,
                                                  const VkShaderEXT *shaders)
{
    struct command_buffer *buffer = buffer_of(handle);
    VkShaderStageFlags changed = 0;
    note_shaders(buffer);
    for (uint32_t i = 0; i < count; i++) {
        unsigned bit = (unsigned)__builtin_ffs((int)stages[i]) - 1;
        changed |= stages[i];
        if (bit < SHADER_OBJECT_STAGES)
            buffer->cursor.shader_objects[bit] =
                binding_of(buffer->device, OBJECT_SHADER, shaders ? HANDLE_KEY(shaders[i]) : 0);
    }
    for (enum bind_point point = 0; point < BIND_POINT_COUNT; point++) {
        if (changed & stages_at(point))
            add_up_shader_objects(&buffer->cursor, point);
    }
    buffer->vk->CmdBindShadersEXT(handle, count, stages, shaders);
}
