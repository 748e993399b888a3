/* Draws, dispatches and the other commands that are a span by themselves, and what they have bound.
 */
#include "layer/objects/pipelines.h"
#include "layer/record/command_buffer.h"

void buffer_expect_shaders(struct command_buffer *buffer)
{
    struct recording *recording = buffer->recording;
    buffer->cursor.shaders_unnoted = vector_reserve(&recording->shaders, 1);
    recording->marks_lost |= !buffer->cursor.shaders_unnoted;
}

void buffer_flush_draws(struct command_buffer *buffer)
{
    struct cursor *cursor = &buffer->cursor;
    uint32_t first = cursor->first_shader, end = buffer->recording->shaders.count;
    if (cursor->draws && config_times(KIND_RENDER_PASS))
        recording_add(
            buffer->recording,
            (struct mark){.type = MARK_DRAWS, .draws = {cursor->draws, first, end - first}});
    cursor->draws = 0;
    cursor->first_shader = end;
}

/* All that a draw costs unless draws are timed: no call, no lock and no allocation. */
static inline void count_draws(struct command_buffer *buffer, uint32_t count)
{
    struct cursor *cursor = &buffer->cursor;
    cursor->draws += count;
    if (cursor->shaders_unnoted) {
        cursor->shaders_unnoted = false;
        vector_put(&buffer->recording->shaders, cursor->shaders[BIND_GRAPHICS]);
    }
}

static uint64_t shaders_of(const struct cursor *cursor, const struct work *work)
{
    if (work->kind == KIND_DRAW)
        return cursor->shaders[BIND_GRAPHICS];
    /* Other work that names an op does not run the bound pipeline. */
    return work->op ? 0 : cursor->shaders[work->kind == KIND_COMPUTE ? BIND_COMPUTE : BIND_RAYS];
}

/* Returns whether this kind of work is timed. If so, the mark gets its start stamp. */
static bool begin_work(struct command_buffer *buffer, struct mark *mark)
{
    struct work *work = &mark->work;
    buffer_rule_out_gap(buffer);
    /* Generated commands are draws within a pass and dispatches outside one. */
    if (work->draws && buffer->recording->place == PLACE_IN_PASS) {
        work->kind = KIND_DRAW;
        count_draws(buffer, work->draws);
    }
    if (!config_times(work->kind))
        return false;
    mark->shaders = shaders_of(&buffer->cursor, work);
    mark->stamp = buffer_stamp_start(buffer);
    return true;
}

static void end_work(struct command_buffer *buffer, struct mark *mark)
{
    mark->end_stamp = mark->stamp < SLOT_DEFERRED ? buffer_stamp(buffer) : mark->stamp;
    buffer->recording->span_counts[mark->work.kind]++;
    recording_add(buffer->recording, *mark);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RECORD_WORK(name, types, ...)                                                              \
    struct mark mark = {.type = MARK_WORK, .work = {__VA_ARGS__}};                                 \
    bool timed = begin_work(buffer, &mark);                                                        \
    buffer->vk->name(buffer->handle ARGUMENTS types);                                              \
    if (timed)                                                                                     \
        end_work(buffer, &mark);

#define X(name, types, ...)                                                                        \
    VKAPI_ATTR void VKAPI_CALL hook_##name(VkCommandBuffer handle PARAMETERS types)                \
    {                                                                                              \
        struct command_buffer *buffer = buffer_of(handle);                                         \
        RECORD_WORK(name, types, __VA_ARGS__)                                                      \
    }
WORK_COMMANDS(X)
#undef X

/* The timed path is kept apart so that the usual one needs no stack frame and ends in a jump. */
#define X(name, types, ...)                                                                        \
    __attribute__((noinline)) static void time_##name(                                             \
        struct command_buffer *buffer PARAMETERS types){                                           \
        RECORD_WORK(name, types, __VA_ARGS__)} VKAPI_ATTR void VKAPI_CALL                          \
        hook_##name(VkCommandBuffer handle PARAMETERS types)                                       \
    {                                                                                              \
        struct command_buffer *buffer = buffer_of(handle);                                         \
        if (config_times(KIND_DRAW)) {                                                             \
            time_##name(buffer ARGUMENTS types);                                                   \
            return;                                                                                \
        }                                                                                          \
        count_draws(buffer, (struct work){__VA_ARGS__}.draws);                                     \
        buffer->vk->name(handle ARGUMENTS types);                                                  \
    }
DRAW_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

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
    uint64_t hash = pipeline_shaders(buffer->device, OBJECT_PIPELINE, HANDLE_KEY(pipeline));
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
            shaders ? pipeline_shaders(buffer->device, OBJECT_SHADER, HANDLE_KEY(shaders[i])) : 0);
    buffer->vk->CmdBindShadersEXT(handle, count, stages, shaders);
}
