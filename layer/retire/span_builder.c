#include "layer/retire/span_builder.h"

#include <stdlib.h>

#include "layer/base/hash.h"

/* Where the builder stands in one submission. */
struct reading {
    struct span_builder *builder;
    struct pending_spans *pending;
    struct queue_history *history;
    const struct submission *submission;
    const struct execution *execution;
    uint32_t pass;      /* the open one, or NO_SPAN */
    uint32_t next_name; /* in the submission's names */
};

void queue_history_init(struct queue_history *history, const struct family *family, uint32_t index)
{
    history->family = family->index;
    history->index = index;
    gpu_clock_init(&history->clock, family->valid_bits, family->device->info.period);
}

/* The time in a slot of the submission. */
static struct moment moment_at(struct reading *reading, slot_t stamp)
{
    const struct submission *submission = reading->submission;
    if (stamp >= SLOT_DEFERRED)
        return (struct moment){.reason = stamp - SLOT_DEFERRED};
    const uint64_t *ticks = query_results_get(&submission->results, stamp);
    if (!ticks)
        return (struct moment){0, submission->reason ? submission->reason : REASON_BAD_TIMESTAMP};
    return (struct moment){.ns = gpu_clock_read(&reading->history->clock, *ticks)};
}

/* The time in a slot of the recording that is being read. */
static struct moment moment_of(struct reading *reading, slot_t stamp)
{
    const struct execution *execution = reading->execution;
    return moment_at(reading, stamp == SLOT_DEFERRED ? execution->before
                                                     : slot_renumber(stamp, execution->base));
}

static uint32_t open_span(struct reading *reading, struct layer_span span)
{
    const struct queue_history *history = reading->history;
    span.position = label_frames_renumber(&reading->builder->frames, reading->execution->position);
    span.family = history->family;
    span.queue = history->index;
    span.end.reason = REASON_UNFINISHED;
    return pending_spans_open(reading->pending, &span, reading->submission->queue_labels,
                              history->labels.path);
}

/* The debug name that goes with this mark, or NULL. Call it once for each mark that may have one.
 */
static const char *take_name(struct reading *reading, const struct mark *mark)
{
    if (!mark->named_by.count)
        return NULL;
    const char *name = reading->submission->names.items + reading->next_name;
    reading->next_name += (uint32_t)strlen(name) + 1;
    return *name ? name : NULL;
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Neither the order of the draws nor how often each shader is bound makes a difference. */
static uint64_t hash_set(uint64_t *hashes, size_t count)
{
    uint64_t hash = 0;
    if (count > 1)
        qsort(hashes, count, sizeof *hashes, compare_hashes);
    for (size_t i = 0; i < count; i++) {
        if (hashes[i] && (!i || hashes[i] != hashes[i - 1]))
            hash = hash_step(hash, hashes[i]);
    }
    return hash;
}

static void read_work(struct reading *reading, const struct mark *mark)
{
    uint64_t shaders = mark->shaders;
    uint32_t span = open_span(reading, (struct layer_span){.kind = mark->work.kind,
                                                           .start = moment_of(reading, mark->stamp),
                                                           .work = &mark->work,
                                                           .name = take_name(reading, mark),
                                                           .variant = mark->variant,
                                                           .draws = mark->work.draws,
                                                           .shaders = hash_set(&shaders, 1)});
    pending_spans_close(reading->pending, span, moment_of(reading, mark->end_stamp));
}

static void read_pass_begin(struct reading *reading, const struct mark *mark)
{
    reading->builder->shaders.count = 0;
    reading->pass =
        open_span(reading, (struct layer_span){.kind = KIND_RENDER_PASS,
                                               .start = moment_of(reading, mark->stamp),
                                               .name = take_name(reading, mark),
                                               .pass = &mark->source->passes.items[mark->pass]});
}

static void read_draws(struct reading *reading, const struct mark *mark)
{
    struct span_builder *builder = reading->builder;
    if (reading->pass == NO_SPAN)
        return;
    struct layer_span *pass = pending_spans_at(reading->pending, reading->pass);
    pass->draws += mark->draws.count;
    if (!vector_reserve(&builder->shaders, mark->draws.shader_count)) {
        pass->start.reason = REASON_OUT_OF_MEMORY;
        return;
    }
    for (uint32_t i = 0; i < mark->draws.shader_count; i++)
        vector_put(&builder->shaders, mark->source->shaders.items[mark->draws.first_shader + i]);
}

static void read_pass_end(struct reading *reading, const struct mark *mark)
{
    struct span_builder *builder = reading->builder;
    if (reading->pass == NO_SPAN)
        return;
    pending_spans_at(reading->pending, reading->pass)->shaders =
        hash_set(builder->shaders.items, builder->shaders.count);
    pending_spans_close(reading->pending, reading->pass, moment_of(reading, mark->stamp));
    reading->pass = NO_SPAN;
}

static void read_label_begin(struct reading *reading, const struct mark *mark)
{
    struct queue_history *history = reading->history;
    const char *name = mark_name(mark);
    if (config_times(KIND_LABEL)) {
        bool kept = history->labels.depth < LABEL_DEPTH;
        struct moment start =
            kept ? moment_of(reading, mark->stamp) : (struct moment){.reason = REASON_LABEL_DEPTH};
        uint32_t span = open_span(
            reading, (struct layer_span){.kind = KIND_LABEL, .start = start, .name = name});
        if (kept)
            history->open[history->labels.depth] = (struct open_label){span, start};
    }
    label_stack_push(&history->labels, name);
}

/* Pops the innermost label, which must be a kept one, and returns its span among the pending ones.
 */
static uint32_t pop_label(struct reading *reading)
{
    struct queue_history *history = reading->history;
    const struct open_label *open = &history->open[history->labels.depth - 1];
    char name[LABEL_SIZE];
    stpcpy(name, label_stack_top(&history->labels));
    label_stack_pop(&history->labels);
    if (open->span != NO_SPAN)
        return open->span;
    return open_span(reading,
                     (struct layer_span){.kind = KIND_LABEL, .start = open->start, .name = name});
}

static void read_frame_end(struct reading *reading, const struct mark *mark)
{
    (void)mark;
    label_frames_end(&reading->builder->frames, reading->execution->position);
}

static void read_label_end(struct reading *reading, const struct mark *mark)
{
    struct label_stack *labels = &reading->history->labels;
    const char *name = label_stack_top(labels);
    bool ends_frame = config_label_ends_frame(name);
    if (name && config_times(KIND_LABEL))
        pending_spans_close(reading->pending, pop_label(reading), moment_of(reading, mark->stamp));
    else
        label_stack_pop(labels);
    if (ends_frame)
        read_frame_end(reading, mark);
}

static void read_execution(struct reading *reading)
{
    static void (*const readers[])(struct reading *, const struct mark *) = {
        [MARK_WORK] = read_work,
        [MARK_PASS_BEGIN] = read_pass_begin,
        [MARK_DRAWS] = read_draws,
        [MARK_PASS_END] = read_pass_end,
        [MARK_LABEL_BEGIN] = read_label_begin,
        [MARK_LABEL_END] = read_label_end,
        [MARK_FRAME_END] = read_frame_end,
    };
    const struct execution *execution = reading->execution;
    uint32_t buffer = NO_SPAN;
    if (config_times(KIND_CMD_BUFFER))
        buffer =
            open_span(reading, (struct layer_span){.kind = KIND_CMD_BUFFER,
                                                   .start = moment_at(reading, execution->before)});
    vector_each (mark, &execution->recording->marks)
        readers[mark->type](reading, mark);
    if (buffer != NO_SPAN)
        pending_spans_close(reading->pending, buffer, moment_at(reading, execution->after));
}

/*
 * Labels that are still open are withdrawn, and both of their rows are written when they close.
 * A reader would otherwise pair their start with the end of a label on another queue.
 */
static void write_pending(struct reading *reading)
{
    struct queue_history *history = reading->history;
    for (uint32_t i = 0; i < history->labels.depth && i < LABEL_DEPTH; i++) {
        if (config_times(KIND_LABEL) && history->open[i].span != NO_SPAN)
            pending_spans_withdraw(reading->pending, history->open[i].span);
        history->open[i].span = NO_SPAN;
    }
    pending_spans_write(reading->pending);
    reading->pass = NO_SPAN;
}

static void write_tally(struct span_builder *builder, const struct tally *tally, enum reason reason)
{
    struct position position = label_frames_renumber(&builder->frames, tally->position);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (tally->counts[kind])
            pending_spans_write_missing(&builder->pending, position, kind, tally->counts[kind],
                                        reason);
    }
}

void span_builder_add(struct span_builder *builder, const struct submission *submission)
{
    struct reading reading = {.builder = builder,
                              .pending = &builder->pending,
                              .history = submission->history,
                              .submission = submission,
                              .pass = NO_SPAN};
    gpu_clock_advance(&submission->history->clock, submission->done_at);
    vector_each (tally, &submission->tallies)
        write_tally(builder, tally, submission->reason);

    vector_each (execution, &submission->executions) {
        const struct recording *recording = execution->recording;
        reading.execution = execution;
        reading.next_name = execution->first_name;
        if (!recording->marks_lost && execution->first_name != NAMES_LOST &&
            pending_spans_reserve(reading.pending, recording->marks.count + 1)) {
            read_execution(&reading);
            continue;
        }
        struct tally tally = {.position = execution->position};
        tally_add(&tally, execution);
        write_pending(&reading);
        write_tally(builder, &tally, REASON_OUT_OF_MEMORY);
    }
    write_pending(&reading);
}

void span_builder_end_queue(struct span_builder *builder, struct queue_history *history)
{
    struct label_stack *labels = &history->labels;
    struct reading reading = {.builder = builder,
                              .pending = &builder->pending,
                              .history = history,
                              .submission = &(struct submission){0},
                              .execution = &(struct execution){.position = builder->frames.latest},
                              .pass = NO_SPAN};
    if (!config_times(KIND_LABEL) || !pending_spans_reserve(reading.pending, LABEL_DEPTH))
        return;
    if (labels->depth > LABEL_DEPTH)
        labels->depth = LABEL_DEPTH;
    while (labels->depth)
        pop_label(&reading);
    write_pending(&reading);
}

void span_builder_lose_device(struct span_builder *builder)
{
    struct pending_spans *pending = &builder->pending;
    if (pending->wrote_device && !pending->wrote_loss)
        pending_spans_write_missing(
            pending, label_frames_renumber(&builder->frames, builder->frames.latest),
            (enum kind)__builtin_ctz(layer_config.kinds), 0, REASON_DEVICE_LOST);
}

void span_builder_finish(struct span_builder *builder)
{
    pending_spans_finish(&builder->pending);
    free(builder->shaders.items);
}
