#include "layer/retire/span_builder.h"

#include <stdlib.h>

#include "layer/base/hash.h"
#include "layer/device/compile_time.h"
#include "layer/retire/cpu_spans.h"

/* Where the builder stands in one submission. */
struct reading {
    struct span_builder *builder;
    struct pending_spans *pending;
    struct queue_history *history;
    const struct submission *submission;
    const struct execution *execution;
    uint32_t batch, pass; /* the open ones, or NO_SPAN */
    bool batch_has_work;
    uint32_t batch_frame_ends; /* by labels, since the batch's row began */
    uint32_t next_name;        /* in the submission's names */
    uint32_t inherited_labels; /* of the open labels, how many earlier executions opened */
    uint64_t first_ns;         /* the submission's first time, once that has been read */
    uint64_t earlier_ns;       /* the last time of the submission before it */
};

void queue_history_init(struct queue_history *history, const struct family *family, uint32_t index)
{
    history->family = family->index;
    history->index = index;
    gpu_clock_init(&history->clock, family->valid_bits, family->device->info.period);
}

/*
 * Stamps are read in the order in which they were written, and each waits for all earlier work. So
 * within a submission, one that lies before the last is wrong.
 */
static struct moment check_order(struct reading *reading, uint64_t ns)
{
    if (!ns || (reading->first_ns && ns < reading->history->latest_ns))
        return (struct moment){.reason = REASON_BAD_TIMESTAMP};
    if (!reading->first_ns)
        reading->first_ns = ns;
    reading->history->latest_ns = ns;
    return (struct moment){.ns = ns};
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
    return check_order(reading, gpu_clock_read(&reading->history->clock, *ticks));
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
    if (span.kind == KIND_BATCH)
        return pending_spans_open(reading->pending, &span, NULL, "");
    if (layer_config.inspect)
        span.id = inspected_spans_open(&reading->builder->inspected, span.kind, span.position);
    return pending_spans_open(reading->pending, &span, reading->submission->queue_labels,
                              history->labels.path);
}

/*
 * A GPU may reset its clock between submissions, so the first time of one may lie before the last
 * of another. It is wrong only if the span's end shows that the clock ran on.
 */
static void close_span(struct reading *reading, uint32_t span, struct moment end)
{
    struct moment *start = &pending_spans_at(reading->pending, span)->start;
    if (!start->reason && start->ns == reading->first_ns && start->ns < reading->earlier_ns &&
        end.ns >= reading->earlier_ns)
        start->reason = REASON_BAD_TIMESTAMP;
    pending_spans_close(reading->pending, span, end);
}

static void open_batch(struct reading *reading, struct moment start)
{
    reading->batch = open_span(reading, (struct layer_span){.kind = KIND_BATCH, .start = start});
    reading->batch_has_work = false;
    reading->batch_frame_ends = 0;
}

static void close_batch(struct reading *reading, struct moment end)
{
    if (reading->batch != NO_SPAN)
        close_span(reading, reading->batch, end);
    reading->batch = NO_SPAN;
}

/*
 * Reads the time at which some work starts. If a label has ended a frame within the batch, the
 * batch's row moves to this work's frame, or is cut in two if it has work of the earlier frame.
 */
static struct moment start_work(struct reading *reading, const struct mark *mark)
{
    struct moment start = moment_of(reading, mark->stamp);
    if (reading->batch != NO_SPAN && reading->batch_frame_ends) {
        struct moment cut = start;
        if (reading->batch_has_work) {
            close_batch(reading, cut);
        } else {
            cut = pending_spans_at(reading->pending, reading->batch)->start;
            pending_spans_withdraw(reading->pending, reading->batch);
        }
        open_batch(reading, cut);
    }
    reading->batch_has_work = true;
    return start;
}

/* The mark's debug name, or NULL. Call it once for each mark that may have one. */
static const char *take_name(struct reading *reading, const struct mark *mark)
{
    if (!mark->named_by.count)
        return NULL;
    const char *name = reading->submission->names.items + reading->next_name;
    reading->next_name += (uint32_t)strlen(name) + 1;
    return *name ? name : NULL;
}

static void read_work(struct reading *reading, const struct mark *mark)
{
    uint64_t shaders = mark->shaders;
    uint32_t span = open_span(reading, (struct layer_span){.kind = mark->work.kind,
                                                           .start = start_work(reading, mark),
                                                           .work = &mark->work,
                                                           .name = take_name(reading, mark),
                                                           .variant = mark->variant,
                                                           .draws = mark->work.draws,
                                                           .shaders = hash_set(&shaders, 1)});
    close_span(reading, span, moment_of(reading, mark->end_stamp));
}

static void read_pass_begin(struct reading *reading, const struct mark *mark)
{
    reading->builder->shaders.count = 0;
    reading->pass =
        open_span(reading, (struct layer_span){.kind = KIND_RENDER_PASS,
                                               .start = start_work(reading, mark),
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
    close_span(reading, reading->pass, moment_of(reading, mark->stamp));
    reading->pass = NO_SPAN;
    if (layer_config.inspect)
        inspected_spans_end_pass(&builder->inspected);
}

static void read_counts(struct reading *reading, const struct mark *mark)
{
    inspected_spans_add_counts(&reading->builder->inspected, reading->execution, mark,
                               take_name(reading, mark));
}

static void read_picture(struct reading *reading, const struct mark *mark)
{
    inspected_spans_add_picture(&reading->builder->inspected, reading->execution, mark);
}

static void read_frame_end(struct reading *reading, const struct mark *mark)
{
    (void)mark;
    reading->batch_frame_ends++;
    label_frames_end(&reading->builder->frames, reading->execution->position);
}

/* The span of the label that was just popped. One from an earlier submission is opened anew. */
static uint32_t span_of_popped(struct reading *reading, const char *name)
{
    const struct open_label *open = &reading->history->open[reading->history->labels.depth];
    if (open->span == NO_SPAN)
        return open_span(reading, (struct layer_span){.kind = KIND_LABEL,
                                                      .start = open->start,
                                                      .name = name,
                                                      .outlasts_batch = true});
    struct layer_span *span = pending_spans_at(reading->pending, open->span);
    struct position now =
        label_frames_renumber(&reading->builder->frames, reading->execution->position);
    span->outlasts_batch = span->position.frame != now.frame || span->position.batch != now.batch;
    return open->span;
}

/*
 * Closes the innermost label at this mark. Without one it is abandoned, and its span unfinished.
 * Returns whether it is the label that ends frames.
 */
static bool leave_label(struct reading *reading, const struct mark *end)
{
    struct label_stack *labels = &reading->history->labels;
    const char *top = label_stack_top(labels);
    char name[LABEL_SIZE];
    stpcpy(name, top ? top : "");
    if (end)
        label_stack_pop(labels);
    else
        label_stack_abandon(labels);
    if (reading->inherited_labels > labels->depth)
        reading->inherited_labels = labels->depth;

    uint32_t span = top && config_times(KIND_LABEL) ? span_of_popped(reading, name) : NO_SPAN;
    if (end && span != NO_SPAN)
        close_span(reading, span, moment_of(reading, end->stamp));
    return top && config_label_ends_frame(name);
}

static void read_label_begin(struct reading *reading, const struct mark *mark)
{
    struct queue_history *history = reading->history;
    const char *name = mark_name(mark);
    uint32_t level = label_stack_find(&history->labels, name, reading->inherited_labels);
    while (history->labels.depth > level) {
        if (leave_label(reading, NULL))
            read_frame_end(reading, mark);
    }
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

static void read_label_end(struct reading *reading, const struct mark *mark)
{
    if (!label_stack_absorb_end(&reading->history->labels) && leave_label(reading, mark))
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
        [MARK_COUNTS] = read_counts,
        [MARK_PICTURE] = read_picture,
    };
    const struct execution *execution = reading->execution;
    uint32_t buffer = NO_SPAN;
    reading->inherited_labels = reading->history->labels.depth;
    if (execution->opens_batch)
        open_batch(reading, moment_at(reading, execution->batch_start));
    if (config_times(KIND_CMD_BUFFER))
        buffer =
            open_span(reading, (struct layer_span){.kind = KIND_CMD_BUFFER,
                                                   .start = moment_at(reading, execution->before)});
    vector_each (mark, &execution->recording->marks)
        readers[mark->type](reading, mark);
    if (buffer != NO_SPAN)
        close_span(reading, buffer, moment_at(reading, execution->after));
    if (execution->closes_batch)
        close_batch(reading, reading->batch_frame_ends > 1
                                 ? (struct moment){.reason = REASON_SEVERAL_FRAMES}
                                 : moment_at(reading, execution->batch_end));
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
    close_batch(reading, (struct moment){.reason = REASON_OUT_OF_MEMORY});
    pending_spans_write(reading->pending);
    reading->pass = NO_SPAN;
    inspected_spans_forget_pass(&reading->builder->inspected);
}

static void write_tally(struct span_builder *builder, struct tally tally, enum reason reason)
{
    tally.position = label_frames_renumber(&builder->frames, tally.position);
    pending_spans_write_tally(&builder->pending, &tally, reason);
}

static void write_inserted_labels(struct span_builder *builder)
{
    struct inserted_labels *labels = &builder->device->inserted_labels;
    if (!labels->wanted || !builder->pending.wrote_device)
        return;
    uint64_t frames = builder->frames.count + frame_counter_peek(&builder->device->frames).frame;
    for (const char *name; (name = inserted_labels_take(labels, frames));)
        csv_writer_inserted_label(&builder->pending.writer, name);
}

void span_builder_add(struct span_builder *builder, const struct submission *submission)
{
    struct reading reading = {.builder = builder,
                              .pending = &builder->pending,
                              .history = submission->history,
                              .submission = submission,
                              .earlier_ns = submission->history->latest_ns,
                              .batch = NO_SPAN,
                              .pass = NO_SPAN};
    gpu_clock_advance(&submission->history->clock, submission->done_at);
    builder->pending.compiled = submission->compiled;
    cpu_spans_write(&builder->pending, builder->device, builder->frames, &submission->cpu);
    builder->pending.turn = submission->turn;
    if (layer_config.inspect)
        inspected_spans_begin(&builder->inspected, &builder->pending, submission);
    vector_each (tally, &submission->tallies)
        write_tally(builder, *tally, submission->reason);

    vector_each (execution, &submission->executions) {
        const struct recording *recording = execution->recording;
        /* Each mark may also cut the batch. Then the batch, the buffer and abandoned labels. */
        uint32_t most_spans = 2 * recording->marks.count + 2 + LABEL_DEPTH;
        reading.execution = execution;
        reading.next_name = execution->first_name;
        if (!recording->marks_lost && execution->first_name != NAMES_LOST &&
            pending_spans_reserve(reading.pending, most_spans)) {
            read_execution(&reading);
            continue;
        }
        struct tally tally = {.position = execution->position};
        tally_add(&tally, execution);
        write_pending(&reading);
        write_tally(builder, tally, REASON_OUT_OF_MEMORY);
    }
    write_pending(&reading);
    write_inserted_labels(builder);
}

void span_builder_end_queue(struct span_builder *builder, struct queue_history *history)
{
    struct label_stack *labels = &history->labels;
    struct reading reading = {.builder = builder,
                              .pending = &builder->pending,
                              .history = history,
                              .submission = &(struct submission){0},
                              .execution = &(struct execution){.position = builder->frames.latest},
                              .batch = NO_SPAN,
                              .pass = NO_SPAN};
    if (!config_times(KIND_LABEL) || !pending_spans_reserve(reading.pending, LABEL_DEPTH))
        return;
    while (labels->depth)
        leave_label(&reading, NULL);
    write_pending(&reading);
}

void span_builder_end_cpu(struct span_builder *builder)
{
    struct cpu_spans spans = cpu_log_take(&builder->device->cpu);
    cpu_spans_write(&builder->pending, builder->device, builder->frames, &spans);
    cpu_spans_finish(&spans);
    write_inserted_labels(builder);
    builder->pending.compiled = compile_time_so_far();
    pending_spans_write_compiled(
        &builder->pending, label_frames_renumber(&builder->frames, builder->frames.latest).frame);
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
    inspected_spans_finish(&builder->inspected);
    free(builder->shaders.items);
}
