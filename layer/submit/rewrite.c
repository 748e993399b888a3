#include "layer/submit/rewrite.h"

#include <stdlib.h>

#include "layer/record/command_buffer.h"
#include "layer/retire/kept_pictures.h"

static void add_entry(struct rewrite *rewrite, VkCommandBuffer handle, uint32_t source)
{
    rewrite->failed |= !vector_push(&rewrite->sent_buffers, ((struct sent_buffer){handle, source}));
    rewrite->open = NULL;
}

/* Our command buffer at this point of the batch, or NULL once the rewrite has failed. */
static VkCommandBuffer commands_here(struct rewrite *rewrite)
{
    struct submission *submission = rewrite->submission;

    if (rewrite->open || rewrite->failed)
        return rewrite->open;
    if (!submission->fenced)
        submission->fenced = fenced_cache_take(&rewrite->fenced);
    VkCommandBuffer commands =
        submission->fenced ? fenced_commands_begin(submission->fenced) : NULL;
    rewrite->failed = !commands;
    add_entry(rewrite, commands, SOURCE_LAYER);
    return rewrite->open = commands;
}

static void reset_queries(struct rewrite *rewrite, const struct query_list *stamps)
{
    if (rewrite->submission->reason) {
        vector_each (pool, &stamps->pools)
            add_entry(rewrite, (*pool)->reset, SOURCE_LAYER);
    } else if (stamps->pools.count && commands_here(rewrite)) {
        query_list_reset(stamps, rewrite->open);
    }
}

static void copy_results(struct rewrite *rewrite, const struct query_list *stamps, slot_t base)
{
    if (stamps->ranges.count && base < SLOT_DEFERRED && commands_here(rewrite))
        rewrite->failed |=
            !query_list_copy(stamps, rewrite->open, &rewrite->submission->results, base);
}

static void copy_execution(struct rewrite *rewrite, const struct execution *execution)
{
    struct submission *submission = rewrite->submission;
    copy_results(rewrite, &execution->recording->stamps, execution->base);
    if (submission->pictures.count && execution->base < SLOT_DEFERRED && commands_here(rewrite))
        kept_pictures_fill(submission, execution, rewrite->open);
}

static slot_t stamp_here(struct rewrite *rewrite, bool starts_span)
{
    struct submission *submission = rewrite->submission;
    if (!commands_here(rewrite))
        return SLOT_MISSING(REASON_OUT_OF_MEMORY);
    if (starts_span && layer_config.serialize)
        barrier_for_all(submission->family, rewrite->open);
    struct query query = timestamp_prepare(&submission->stamps, rewrite->open);
    timestamp_write(submission->family, rewrite->open, query);
    barrier_after_stamp(submission->family, rewrite->open);
    barrier_at_end(submission->family, rewrite->open);
    return query.slot;
}

/* Why our own buffers beside this one cannot write timestamps, if they cannot. */
static enum reason why_not_from_outside(const struct rewrite *rewrite, const struct batch *batch,
                                        const struct recording *recording, bool beside_gap)
{
    const struct submission *submission = rewrite->submission;
    if (submission->family->why_untimed)
        return submission->family->why_untimed;
    if (recording->is_protected)
        return REASON_PROTECTED;
    if (beside_gap)
        return REASON_SUSPENDED_PASS;
    return batch->fixed_length ? REASON_SUBMIT_CHAIN : submission->reason;
}

/* An earlier execution in this batch has results in the same queries. */
static void separate_repeat(struct rewrite *rewrite, const struct batch *batch,
                            struct execution *execution, bool in_gap)
{
    struct recording *recording = execution->recording;
    struct execution *earlier = recording->uncopied;
    if (batch->fixed_length || in_gap) {
        earlier->base = SLOT_MISSING(in_gap ? REASON_SUSPENDED_PASS : REASON_SUBMIT_CHAIN);
        return;
    }
    copy_execution(rewrite, earlier);
    reset_queries(rewrite, &recording->stamps);
}

static void add_execution(struct rewrite *rewrite, const struct batch *batch,
                          struct execution *execution, struct sent_buffer entry, bool in_gap)
{
    struct submission *submission = rewrite->submission;
    struct recording *recording = execution->recording;
    execution->base = SLOT_MISSING(submission->reason);
    if (!submission->reason) {
        execution->base = submission->stamps.slot_count;
        submission->stamps.slot_count += recording->stamps.slot_count;
    }
    if (query_list_used(&recording->stamps)) {
        if (recording->uncopied)
            separate_repeat(rewrite, batch, execution, in_gap);
        recording->uncopied = execution;
    }

    /* Buffers are timed from outside, because only now is it known which of them lie in a gap. */
    enum reason why_untimed =
        why_not_from_outside(rewrite, batch, recording, in_gap || recording->place == PLACE_GAP);
    bool bracket = config_times(KIND_CMD_BUFFER) && !why_untimed;
    execution->before = execution->after = SLOT_MISSING(why_untimed);
    if (bracket || (recording->has_deferred && !why_untimed))
        execution->before = stamp_here(rewrite, true);
    add_entry(rewrite, entry.handle, entry.source);
    if (bracket)
        execution->after = stamp_here(rewrite, false);
}

/* A suspended pass never crosses the ends of a batch, so commands are always legal there. */
static void reset_at_head(struct rewrite *rewrite, struct execution *first, struct execution *end)
{
    for (struct execution *execution = first; execution < end; execution++) {
        struct recording *recording = execution->recording;
        if (query_list_used(&recording->stamps) && !recording->uncopied) {
            recording->uncopied = execution;
            reset_queries(rewrite, &recording->stamps);
        }
    }
    for (struct execution *execution = first; execution < end; execution++) {
        if (execution->recording->uncopied)
            execution->recording->uncopied = NULL;
    }
}

static void copy_at_tail(struct rewrite *rewrite, struct execution *first, struct execution *end)
{
    struct submission *submission = rewrite->submission;
    for (struct execution *execution = first; execution < end; execution++) {
        struct recording *recording = execution->recording;
        if (recording->uncopied == execution) {
            recording->uncopied = NULL;
            copy_execution(rewrite, execution);
        }
    }
    copy_results(rewrite, &submission->stamps, 0);
    submission->stamps.ranges.count = 0;
    if (rewrite->open)
        barrier_for_host(submission->family, rewrite->open);
    rewrite->open = NULL;
}

/*
 * Stamps the start of a batch, and returns the query for its end. Both are reset here, so that no
 * reset stands between the two stamps.
 */
static struct query start_batch(struct rewrite *rewrite, const struct batch *batch,
                                struct execution *first)
{
    struct submission *submission = rewrite->submission;
    enum reason why_untimed = why_not_from_outside(rewrite, batch, first->recording, false);
    if (!why_untimed && !commands_here(rewrite))
        why_untimed = REASON_OUT_OF_MEMORY;
    struct query end = {.slot = SLOT_MISSING(why_untimed)};
    if (!why_untimed)
        end = timestamp_prepare(&submission->stamps, rewrite->open);
    first->opens_batch = true;
    first->batch_start = end.slot < SLOT_DEFERRED ? stamp_here(rewrite, true) : end.slot;
    return end;
}

static void end_batch(struct rewrite *rewrite, struct execution *last, struct query end)
{
    last->closes_batch = true;
    last->batch_end = end.slot;
    if (end.slot < SLOT_DEFERRED && commands_here(rewrite)) {
        timestamp_write(rewrite->submission->family, rewrite->open, end);
        barrier_after_stamp(rewrite->submission->family, rewrite->open);
    }
}

/* The entries since the last batch make a new one. */
static void close_batch(struct rewrite *rewrite, uint32_t source)
{
    const struct sent_batch *last =
        rewrite->sent_batches.count ? &vector_last(&rewrite->sent_batches) : NULL;
    uint32_t first = last ? last->first + last->count : 0;
    struct sent_batch batch = {source, first, rewrite->sent_buffers.count - first};
    if (batch.count || source != SOURCE_LAYER)
        rewrite->failed |= !vector_push(&rewrite->sent_batches, batch);
}

static void rewrite_batch(struct rewrite *rewrite, uint32_t index, uint32_t first_buffer)
{
    const struct batch *batch = &rewrite->batches.items[index];
    if (!batch->buffer_count) {
        close_batch(rewrite, index);
        return;
    }
    struct execution *first = &rewrite->submission->executions.items[first_buffer];
    reset_at_head(rewrite, first, first + batch->buffer_count);
    struct query end = start_batch(rewrite, batch, first);
    if (batch->fixed_length)
        close_batch(rewrite, SOURCE_LAYER);

    bool in_gap = false;
    for (uint32_t i = 0; i < batch->buffer_count; i++) {
        struct sent_buffer entry = {rewrite->buffers.items[first_buffer + i], i};
        enum place place = first[i].recording->place;
        add_execution(rewrite, batch, &first[i], entry, in_gap);
        in_gap = place == PLACE_UNKNOWN ? in_gap : place == PLACE_GAP;
    }

    if (batch->fixed_length)
        close_batch(rewrite, index);
    end_batch(rewrite, first + batch->buffer_count - 1, end);
    copy_at_tail(rewrite, first, first + batch->buffer_count);
    close_batch(rewrite, batch->fixed_length ? SOURCE_LAYER : index);
}

static bool rewrite_batches(struct rewrite *rewrite)
{
    struct submission *submission = rewrite->submission;
    rewrite->sent_batches.count = rewrite->sent_buffers.count = 0;
    rewrite->failed = false;
    for (uint32_t i = 0, first = 0; i < rewrite->batches.count; i++) {
        rewrite_batch(rewrite, i, first);
        first += rewrite->batches.items[i].buffer_count;
    }
    return !rewrite->failed && (!submission->fenced || fenced_commands_end(submission->fenced));
}

static bool list_executions(const struct rewrite *rewrite, struct submission *submission)
{
    if (!vector_reserve(&submission->executions, rewrite->buffers.count))
        return false;
    vector_each (handle, &rewrite->buffers) {
        /* Submitting a buffer that was never recorded is invalid, but drivers let it pass. */
        struct recording *known = buffer_of(*handle)->recording;
        struct recording *recording =
            known ? recording_retain(known) : recording_create(submission->family);
        if (!recording)
            return false;
        vector_put(&submission->executions, (struct execution){.recording = recording});
    }
    return true;
}

static void choose_pictures(struct rewrite *rewrite, struct submission *submission)
{
    uint64_t frame = frame_counter_peek(&submission->family->device->frames).frame;
    uint32_t chosen = 0;
    vector_each (batch, &rewrite->batches) {
        for (uint32_t i = 0; i < batch->buffer_count; i++)
            kept_pictures_choose(submission, &submission->executions.items[chosen++], frame,
                                 &rewrite->picture_labels);
        frame += batch->ends_frame && layer_config.frame_rule == FRAME_AT_PRESENT;
    }
}

bool rewrite_build(struct rewrite *rewrite, struct submission *submission)
{
    rewrite->submission = submission;
    if (!list_executions(rewrite, submission))
        return false;
    if (layer_config.picture_frames.count && layer_config.inspect)
        choose_pictures(rewrite, submission);
    if (rewrite_batches(rewrite))
        return true;
    submission_release_gpu(submission);
    if (!submission->reason)
        submission->reason = REASON_OUT_OF_MEMORY;
    return rewrite_batches(rewrite);
}

void rewrite_init(struct rewrite *rewrite, const struct family *family)
{
    *rewrite = (struct rewrite){0};
    fenced_cache_init(&rewrite->fenced, family);
}

void rewrite_finish(struct rewrite *rewrite)
{
    fenced_cache_finish(&rewrite->fenced);
    free(rewrite->batches.items);
    free(rewrite->buffers.items);
    free(rewrite->sent_batches.items);
    free(rewrite->sent_buffers.items);
}
