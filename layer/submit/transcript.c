#include "layer/submit/transcript.h"

#include <stdlib.h>

#include "layer/hash.h"
#include "layer/submit/queue.h"

/* The reading of one submission. */
struct reading {
    struct transcript *transcript;
    struct draft *draft;
    struct queue *queue;
    const struct submission *submission;
    const struct execution *execution;
    uint32_t pass; /* the open one, or NO_SPAN */
};

static struct position place_in_frame(struct transcript *transcript, struct position submitted)
{
    if (submitted.frame != transcript->latest.frame)
        transcript->first_batch = 0;
    if (submitted.batch < transcript->first_batch)
        transcript->first_batch = submitted.batch;
    transcript->latest = submitted;
    return (struct position){submitted.frame + transcript->label_frames,
                             submitted.batch - transcript->first_batch};
}

static void end_frame(struct reading *reading)
{
    struct transcript *transcript = reading->transcript;
    transcript->label_frames++;
    transcript->latest = reading->execution->position;
    transcript->first_batch = transcript->latest.batch + 1;
}

/* Takes a stamp of the submission. */
static struct moment moment_at(struct reading *reading, stamp_t stamp)
{
    const struct submission *submission = reading->submission;
    if (stamp >= STAMP_DEFERRED)
        return (struct moment){.reason = stamp - STAMP_DEFERRED};
    const struct query_result *result = landing_result(&submission->landing, stamp);
    if (!result)
        return (struct moment){0, submission->reason ? submission->reason : REASON_BAD_TIMESTAMP};
    return (struct moment){.ns = gpu_clock_read(&reading->queue->story.clock, result->timestamp)};
}

/* Takes a stamp of the recording. */
static struct moment moment_of(struct reading *reading, stamp_t stamp)
{
    const struct execution *execution = reading->execution;
    return moment_at(reading, stamp == STAMP_DEFERRED ? execution->before
                                                      : stamp_renumber(stamp, execution->base));
}

static uint32_t open_span(struct reading *reading, struct layer_span span)
{
    const struct queue *queue = reading->queue;
    span.position = place_in_frame(reading->transcript, reading->execution->position);
    span.family = queue->family->index;
    span.queue = queue->index;
    span.end.reason = REASON_UNFINISHED;
    return draft_open(reading->draft, &span, reading->submission->queue_labels,
                      queue->story.labels.path);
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
                                                           .draws = mark->work.draws,
                                                           .shaders = hash_set(&shaders, 1)});
    draft_close(reading->draft, span, moment_of(reading, mark->end_stamp));
}

static void read_pass_begin(struct reading *reading, const struct mark *mark)
{
    reading->transcript->shaders.count = 0;
    reading->pass =
        open_span(reading, (struct layer_span){.kind = KIND_RENDER_PASS,
                                               .start = moment_of(reading, mark->stamp),
                                               .pass = &mark->source->passes.items[mark->pass]});
}

static void read_draws(struct reading *reading, const struct mark *mark)
{
    struct transcript *transcript = reading->transcript;
    if (reading->pass == NO_SPAN)
        return;
    struct layer_span *pass = draft_span(reading->draft, reading->pass);
    pass->draws += mark->draws.count;
    if (!vector_reserve(&transcript->shaders, mark->draws.shader_count)) {
        pass->start.reason = REASON_OUT_OF_MEMORY;
        return;
    }
    for (uint32_t i = 0; i < mark->draws.shader_count; i++)
        vector_put(&transcript->shaders, mark->source->shaders.items[mark->draws.first_shader + i]);
}

static void read_pass_end(struct reading *reading, const struct mark *mark)
{
    struct transcript *transcript = reading->transcript;
    if (reading->pass == NO_SPAN)
        return;
    draft_span(reading->draft, reading->pass)->shaders =
        hash_set(transcript->shaders.items, transcript->shaders.count);
    draft_close(reading->draft, reading->pass, moment_of(reading, mark->stamp));
    reading->pass = NO_SPAN;
}

static void read_label_begin(struct reading *reading, const struct mark *mark)
{
    struct queue_story *story = &reading->queue->story;
    const char *name = mark_name(mark);
    if (config_times(KIND_LABEL)) {
        bool kept = story->labels.depth < LABEL_DEPTH;
        struct moment start =
            kept ? moment_of(reading, mark->stamp) : (struct moment){.reason = REASON_LABEL_DEPTH};
        uint32_t span = open_span(
            reading, (struct layer_span){.kind = KIND_LABEL, .start = start, .name = name});
        if (kept)
            story->open[story->labels.depth] = (struct open_label){span, start};
    }
    label_stack_push(&story->labels, name);
}

/* Pops the innermost label, which must be a kept one, and returns its span in this draft. */
static uint32_t pop_label(struct reading *reading)
{
    struct queue_story *story = &reading->queue->story;
    const struct open_label *open = &story->open[story->labels.depth - 1];
    char name[LABEL_SIZE];
    stpcpy(name, label_stack_top(&story->labels));
    label_stack_pop(&story->labels);
    if (open->span != NO_SPAN)
        return open->span;
    return open_span(reading,
                     (struct layer_span){.kind = KIND_LABEL, .start = open->start, .name = name});
}

static void read_label_end(struct reading *reading, const struct mark *mark)
{
    struct label_stack *labels = &reading->queue->story.labels;
    const char *name = label_stack_top(labels);
    bool ends_frame = config_label_ends_frame(name);
    if (name && config_times(KIND_LABEL))
        draft_close(reading->draft, pop_label(reading), moment_of(reading, mark->stamp));
    else
        label_stack_pop(labels);
    if (ends_frame)
        end_frame(reading);
}

static void read_frame_end(struct reading *reading, const struct mark *mark)
{
    (void)mark;
    end_frame(reading);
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
        draft_close(reading->draft, buffer, moment_at(reading, execution->after));
}

/* Rows of other queues may come before a label closes, so it is written whole when it does. */
static void write_draft(struct reading *reading)
{
    struct queue_story *story = &reading->queue->story;
    for (uint32_t i = 0; i < story->labels.depth && i < LABEL_DEPTH; i++) {
        if (config_times(KIND_LABEL) && story->open[i].span != NO_SPAN)
            draft_withdraw(reading->draft, story->open[i].span);
        story->open[i].span = NO_SPAN;
    }
    draft_write(reading->draft);
    reading->pass = NO_SPAN;
}

static void write_tally(struct transcript *transcript, const struct tally *tally,
                        enum reason reason)
{
    struct position position = place_in_frame(transcript, tally->position);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (tally->counts[kind])
            draft_write_missing(&transcript->draft, position, kind, tally->counts[kind], reason);
    }
}

void transcript_add(struct transcript *transcript, const struct submission *submission)
{
    struct reading reading = {transcript, &transcript->draft, submission->queue, submission, NULL,
                              NO_SPAN};
    gpu_clock_advance(&submission->queue->story.clock, submission->done_at);
    vector_each (tally, &submission->tallies)
        write_tally(transcript, tally, submission->reason);

    vector_each (execution, &submission->executions) {
        const struct recording *recording = execution->recording;
        reading.execution = execution;
        if (!recording->marks_lost && draft_reserve(reading.draft, recording->marks.count + 1)) {
            read_execution(&reading);
            continue;
        }
        struct tally tally = {.position = execution->position};
        tally_add(&tally, execution);
        write_draft(&reading);
        write_tally(transcript, &tally, REASON_OUT_OF_MEMORY);
    }
    write_draft(&reading);
}

void transcript_end_queue(struct transcript *transcript, struct queue *queue)
{
    struct label_stack *labels = &queue->story.labels;
    struct reading reading = {transcript,
                              &transcript->draft,
                              queue,
                              &(struct submission){0},
                              &(struct execution){.position = transcript->latest},
                              NO_SPAN};
    if (!config_times(KIND_LABEL) || !draft_reserve(reading.draft, LABEL_DEPTH))
        return;
    if (labels->depth > LABEL_DEPTH)
        labels->depth = LABEL_DEPTH;
    while (labels->depth)
        pop_label(&reading);
    write_draft(&reading);
}

void transcript_lose_device(struct transcript *transcript)
{
    struct draft *draft = &transcript->draft;
    if (draft->introduced && !draft->told_of_loss)
        draft_write_missing(draft, place_in_frame(transcript, transcript->latest),
                            (enum kind)__builtin_ctz(layer_config.kinds), 0, REASON_DEVICE_LOST);
}

void transcript_finish(struct transcript *transcript)
{
    draft_finish(&transcript->draft);
    free(transcript->shaders.items);
}
