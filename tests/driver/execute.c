/* Runs recorded commands, and holds each to the specification's rules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/apps/framework/newer.h"
#include "tests/driver/driver.h"

static uint64_t counter_at(uint64_t ns)
{
    static uint64_t first_ns, written;
    if (!written++)
        first_ns = ns;
    double elapsed = (double)(int64_t)(ns - first_ns);
    if ((double)written == setting("FAKE_BACKWARDS", 0))
        elapsed -= 1e6;
    if ((double)written >= setting("FAKE_RESTART", 1e18))
        elapsed -= 1e11;

    const char *first = getenv("FAKE_FIRST_TICK");
    uint64_t ticks = !first                  ? 1000000000
                     : !strcmp(first, "now") ? first_ns
                                             : strtoull(first, NULL, 0);
    ticks += (uint64_t)(int64_t)(elapsed / (float)setting("FAKE_PERIOD", 1));
    return ticks & UINT64_MAX >> (64 - (int)setting("FAKE_BITS", 64));
}

/* NULL where the range is not usable. */
static struct query *find_queries(const struct op *op, uint32_t count)
{
    require(!op->source->dead, "query pool destroyed while in use");
    require(op->first + count <= op->source->size, "queries beyond the end of the pool");
    return op->first + count <= op->source->size ? (struct query *)op->source->data + op->first
                                                 : NULL;
}

static char *find_bytes(const struct object *buffer, uint64_t offset, uint64_t size)
{
    bool usable =
        !buffer->dead && buffer->memory && !buffer->memory->dead && offset + size <= buffer->size;
    require(usable, "copy outside a live buffer");
    return usable ? (char *)buffer->memory->data + buffer->offset + offset : NULL;
}

static uint32_t count_views(const struct queue *queue)
{
    return queue->in_pass && queue->view_mask ? (uint32_t)__builtin_popcount(queue->view_mask) : 1;
}

uint64_t queue_done_ns(const struct queue *queue)
{
    uint64_t done = queue->now_ns;
    for (uint32_t i = 0; i < MOST_LANES; i++)
        done = queue->lanes[i] > done ? queue->lanes[i] : done;
    return done;
}

/* Work takes the lane that is free first. Every other command waits for all that came before. */
static void spend_time(struct queue *queue, const struct op *op)
{
    if (op->type == OP_work) {
        uint64_t *lane = queue->lanes;
        for (uint32_t i = 1; i < MOST_LANES && i < setting("FAKE_LANES", 1); i++)
            lane = queue->lanes[i] < *lane ? &queue->lanes[i] : lane;
        queue->now_ns = *lane > queue->now_ns ? *lane : queue->now_ns;
        *lane = queue->now_ns + op->ns;
    } else if (op->type == OP_timestamp) {
        queue->now_ns = (getenv("FAKE_LOOSE") ? queue->now_ns : queue_done_ns(queue)) +
                        (uint64_t)setting("FAKE_STAMP_NS", 0);
    } else if (op->type != OP_execute) {
        queue->now_ns = queue_done_ns(queue) + op->ns;
    }
}

static void write_timestamp(struct queue *queue, const struct op *op)
{
    require(families[queue->family].timestampValidBits, "timestamp on a family that has none");
    require(!queue->in_pass || !queue->device->tile_shading, "timestamp in a tile shading pass");
    require(op->flags == VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT ||
                op->flags == VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
            "timestamp that does not wait for earlier work");

    uint32_t views = count_views(queue);
    struct query *queries = find_queries(op, views);
    for (uint32_t i = 0; queries && i < views; i++) {
        require(queries[i].state == QUERY_RESET, "timestamp into a query that was not reset");
        queries[i] = i ? (struct query){QUERY_EXTRA_VIEW, {0}}
                       : (struct query){QUERY_WRITTEN, {counter_at(queue_done_ns(queue))}};
    }
}

#define GRAPHICS_COUNTERS (VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT - 1)

static void begin_query(struct queue *queue, const struct op *op)
{
    require(!queue->query, "two statistics queries are active");
    require(!queue->in_pass || !queue->device->tile_shading, "query in a tile shading pass");
    require(!(op->source->flags & GRAPHICS_COUNTERS) ||
                families[queue->family].queueFlags & VK_QUEUE_GRAPHICS_BIT,
            "graphics counters on a family that cannot draw");
    queue->query = op;
    struct query *queries = find_queries(op, count_views(queue));
    for (uint32_t i = 0; queries && i < count_views(queue); i++) {
        require(queries[i].state == QUERY_RESET, "query begun without a reset");
        queries[i] = (struct query){QUERY_UNDEFINED, {0}};
    }
}

static void end_query(struct queue *queue, const struct op *op)
{
    require(queue->query && queue->query->source == op->source && queue->query->first == op->first,
            "query ended but not begun");
    queue->query = NULL;
    struct query *queries = find_queries(op, count_views(queue));
    for (uint32_t i = 0; queries && i < count_views(queue); i++)
        queries[i].state = QUERY_WRITTEN;
}

/* Each view counts in its own query, which Vulkan allows and the software drivers do not do. */
static void count_work(struct queue *queue, const struct op *op)
{
    bool draws = op->type == OP_draw;
    const struct {
        VkFlags bit;
        uint32_t count;
    } counters[] = {
        {VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT, draws ? 4 : 0},
        {VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT, draws ? 2 : 0},
        {VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT, draws ? 100 : 0},
        {VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT, 64 * op->count},
    };
    queue->draws += draws;
    struct query *queries = queue->query ? find_queries(queue->query, count_views(queue)) : NULL;
    for (uint32_t view = 0; queries && view < count_views(queue); view++) {
        uint64_t *value = queries[view].values;
        for (uint32_t i = 0; i < COUNT_OF(counters); i++) {
            if (queue->query->source->flags & counters[i].bit)
                *value++ += counters[i].count;
        }
    }
}

static void read_image(const struct queue *queue, const struct op *op)
{
    require(!op->source->dead, "image destroyed while it is read");
    char *bytes = find_bytes(op->target, op->offset, op->size);
    if (bytes)
        memset(bytes, (int)(queue->draws & 0xff), op->size);
}

static void reset_queries(const struct op *op)
{
    struct query *queries = find_queries(op, op->count);
    for (uint32_t i = 0; queries && i < op->count; i++)
        queries[i].state = QUERY_RESET;
}

static void copy_results(const struct op *op)
{
    require(op->flags & VK_QUERY_RESULT_WAIT_BIT, "query results copied without waiting");
    require(op->flags & VK_QUERY_RESULT_64_BIT, "timestamps copied as 32 bits");
    size_t count = op->source->flags ? (size_t)__builtin_popcount(op->source->flags) : 1;
    size_t size = 8 * (count + !!(op->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT));
    require(op->count == 1 || op->size >= size, "query results overlap");
    const struct query *queries = find_queries(op, op->count);
    for (uint32_t i = 0; queries && i < op->count; i++) {
        require(queries[i].state == QUERY_WRITTEN, "wait for a query that was never written");
        char *bytes = find_bytes(op->target, op->offset + i * op->size, size);
        uint64_t words[COUNT_OF(queries->values) + 1];
        memcpy(words, queries[i].values, sizeof queries->values);
        words[count] = 1;
        if (bytes)
            memcpy(bytes, words, size);
    }
}

static void copy_buffer(const struct op *op)
{
    char *to = find_bytes(op->target, op->offset, op->size);
    const char *from = find_bytes(op->source, op->source_offset, op->size);
    if (to && from)
        memmove(to, from, op->size);
}

static void check_place(const struct queue *queue, const struct commands *commands,
                        const struct op *op, uint32_t depth)
{
    bool resumes = op->type == OP_begin && op->flags & VK_RENDERING_RESUMING_BIT;
    require(resumes == queue->suspended || op->type == OP_execute, "command in a suspension gap");

    bool only_secondaries =
        queue->in_pass && depth == queue->pass_depth &&
        queue->pass_flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT &&
        !(queue->pass_flags & RENDERING_CONTENTS_INLINE);
    require(!only_secondaries || op->type == OP_execute || op->type == OP_next ||
                op->type == OP_end,
            "inline command in a subpass of secondaries");

    bool moves_queries = op->type == OP_reset || op->type == OP_results;
    if (moves_queries || op->type == OP_barrier || op->type == OP_copy || op->type == OP_read_image)
        require(!queue->in_pass, "reset, copy or barrier inside a pass");
    if (moves_queries)
        require(families[queue->family].queueFlags & VK_QUEUE_COMPUTE_BIT,
                "query reset or copy on a transfer queue");
    if (moves_queries || op->type == OP_timestamp || op->type == OP_begin_query) {
        require(!commands->pool->protect, "query in protected work");
        require(queue->device->physical_count == 1, "query on several devices at once");
    }
}

static void step_pass(struct queue *queue, const struct op *op, uint32_t depth)
{
    if (op->type == OP_end) {
        queue->in_pass = false;
        queue->suspended = queue->pass_flags & VK_RENDERING_SUSPENDING_BIT;
        queue->now_ns += queue->suspended ? 0 : PASS_EDGE_NS;
        return;
    }
    queue->now_ns += queue->suspended || queue->in_pass ? 0 : PASS_EDGE_NS;
    queue->in_pass = true;
    queue->suspended = false;
    queue->pass_flags = op->flags;
    queue->view_mask = op->view_mask;
    queue->pass_depth = depth;
}

void commands_execute(struct queue *queue, const struct commands *commands, uint32_t depth)
{
#define X(name) #name,
    static const char *const names[] = {OPS(X)};
#undef X
    bool echo = getenv("FAKE_ECHO");
    require(commands->state == EXECUTABLE, "command buffer is not executable");
    require(commands->pool->family == queue->family, "command buffer of another family");

    for (const struct op *op = commands->ops; op && op < commands->ops + commands->count; op++) {
        if (echo)
            printf("%s ", names[op->type]);
        check_place(queue, commands, op, depth);
        spend_time(queue, op);
        if (op->type == OP_begin || op->type == OP_next || op->type == OP_end)
            step_pass(queue, op, depth);
        else if (op->type == OP_execute)
            commands_execute(queue, op->secondary, depth + 1);
        else if (op->type == OP_timestamp)
            write_timestamp(queue, op);
        else if (op->type == OP_reset)
            reset_queries(op);
        else if (op->type == OP_results)
            copy_results(op);
        else if (op->type == OP_copy)
            copy_buffer(op);
        else if (op->type == OP_begin_query)
            begin_query(queue, op);
        else if (op->type == OP_end_query)
            end_query(queue, op);
        else if (op->type == OP_read_image)
            read_image(queue, op);
        else if (op->type == OP_draw || op->type == OP_work)
            count_work(queue, op);

        if (op->type == OP_results || op->source == &queue->device->screen)
            queue->hidden_from_host = true;
        if (op->type == OP_barrier &&
            op->flags & (VK_ACCESS_HOST_READ_BIT | VK_ACCESS_MEMORY_READ_BIT))
            queue->hidden_from_host = false;
    }
}
