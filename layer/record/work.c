/* Draws, dispatches and the other commands that are a span by themselves. */
#include "layer/record/buffer.h"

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

/* True if the work is a span, and the mark has been started. */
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
    mark->end_stamp = mark->stamp < STAMP_DEFERRED ? buffer_stamp(buffer) : mark->stamp;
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
