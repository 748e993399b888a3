#include "layer/submit/plan.h"

#include <stdlib.h>

#include "layer/record/buffer.h"
#include "layer/submit/queue.h"

static void add_entry(struct plan *plan, VkCommandBuffer handle, uint32_t source)
{
    plan->failed |= !vector_push(&plan->entries, ((struct plan_entry){handle, source}));
    plan->open = NULL;
}

/* Our command buffer at this point of the batch, or NULL once the plan has failed. */
static VkCommandBuffer commands_here(struct plan *plan)
{
    struct submission *submission = plan->submission;
    struct queue *queue = submission->queue;
    if (plan->open || plan->failed)
        return plan->open;
    if (!submission->kit)
        submission->kit = kit_stock_take(&queue->kits);
    VkCommandBuffer commands = submission->kit ? kit_begin(submission->kit, queue->family) : NULL;
    plan->failed = !commands;
    add_entry(plan, commands, PLAN_OURS);
    return plan->open = commands;
}

static void reset_queries(struct plan *plan, const struct stamps *stamps)
{
    if (plan->submission->reason) {
        vector_each (chunk, &stamps->chunks)
            add_entry(plan, (*chunk)->reset, PLAN_OURS);
    } else if (stamps->chunks.count && commands_here(plan)) {
        stamps_reset(stamps, plan->open);
    }
}

static void copy_results(struct plan *plan, const struct stamps *stamps, stamp_t base)
{
    if (stamps->runs.count && base < STAMP_DEFERRED && commands_here(plan))
        plan->failed |= !stamps_copy(stamps, plan->open, &plan->submission->landing, base);
}

static stamp_t stamp_here(struct plan *plan, bool starts_span)
{
    struct submission *submission = plan->submission;
    if (!commands_here(plan))
        return STAMP_MISSING(REASON_OUT_OF_MEMORY);
    if (starts_span && layer_config.serialize)
        barrier_for_all(submission->queue->family, plan->open);
    stamp_t stamp = stamps_write(&submission->stamps, plan->open, 1, true);
    barrier_after_stamp(submission->queue->family, plan->open);
    return stamp;
}

static enum reason why_not_from_outside(const struct plan *plan, const struct batch *batch,
                                        const struct recording *recording, bool in_gap)
{
    const struct submission *submission = plan->submission;
    if (submission->queue->family->blind)
        return submission->queue->family->blind;
    if (recording->is_protected)
        return REASON_PROTECTED;
    if (in_gap || recording->place == PLACE_GAP)
        return REASON_SUSPENDED_PASS;
    return batch->rigid ? REASON_SUBMIT_CHAIN : submission->reason;
}

/* An earlier execution in this batch has results in the same queries. */
static void plan_repeat(struct plan *plan, const struct batch *batch, struct execution *execution,
                        bool in_gap)
{
    struct recording *recording = execution->recording;
    struct execution *earlier = recording->uncopied;
    if (batch->rigid || in_gap) {
        earlier->base = STAMP_MISSING(in_gap ? REASON_SUSPENDED_PASS : REASON_SUBMIT_CHAIN);
        return;
    }
    copy_results(plan, &recording->stamps, earlier->base);
    reset_queries(plan, &recording->stamps);
}

static void plan_execution(struct plan *plan, const struct batch *batch,
                           struct execution *execution, struct plan_entry entry, bool in_gap)
{
    struct submission *submission = plan->submission;
    struct recording *recording = execution->recording;
    execution->base = STAMP_MISSING(submission->reason);
    if (!submission->reason) {
        execution->base = submission->stamps.slot_count;
        submission->stamps.slot_count += recording->stamps.slot_count;
    }
    if (stamps_used(&recording->stamps)) {
        if (recording->uncopied)
            plan_repeat(plan, batch, execution, in_gap);
        recording->uncopied = execution;
    }

    /* Buffers are timed from outside, because only now is it known which of them lie in a gap. */
    enum reason blind = why_not_from_outside(plan, batch, recording, in_gap);
    bool bracket = config_times(KIND_CMD_BUFFER) && !blind;
    execution->before = execution->after = STAMP_MISSING(blind);
    if (bracket || (recording->has_deferred && !blind))
        execution->before = stamp_here(plan, true);
    add_entry(plan, entry.handle, entry.source);
    if (bracket)
        execution->after = stamp_here(plan, false);
}

/* A suspended pass never crosses the ends of a batch, so commands are always legal there. */
static void plan_head(struct plan *plan, struct execution *first, struct execution *end)
{
    for (struct execution *execution = first; execution < end; execution++) {
        struct recording *recording = execution->recording;
        if (stamps_used(&recording->stamps) && !recording->uncopied) {
            recording->uncopied = execution;
            reset_queries(plan, &recording->stamps);
        }
    }
    for (struct execution *execution = first; execution < end; execution++) {
        if (execution->recording->uncopied)
            execution->recording->uncopied = NULL;
    }
}

static void plan_tail(struct plan *plan, struct execution *first, struct execution *end)
{
    struct submission *submission = plan->submission;
    for (struct execution *execution = first; execution < end; execution++) {
        struct recording *recording = execution->recording;
        if (recording->uncopied == execution) {
            recording->uncopied = NULL;
            copy_results(plan, &recording->stamps, execution->base);
        }
    }
    copy_results(plan, &submission->stamps, 0);
    submission->stamps.runs.count = 0;
    if (plan->open)
        barrier_for_host(submission->queue->family, plan->open);
    plan->open = NULL;
}

/* The entries since the last planned batch make a new one. */
static void close_batch(struct plan *plan, uint32_t source)
{
    const struct plan_batch *last = plan->planned.count ? &vector_last(&plan->planned) : NULL;
    uint32_t first = last ? last->first + last->count : 0;
    struct plan_batch batch = {source, first, plan->entries.count - first};
    if (batch.count || source != PLAN_OURS)
        plan->failed |= !vector_push(&plan->planned, batch);
}

static void plan_batch(struct plan *plan, uint32_t index, uint32_t first_buffer)
{
    const struct batch *batch = &plan->batches.items[index];
    if (!batch->buffer_count) {
        close_batch(plan, index);
        return;
    }
    struct execution *first = &plan->submission->executions.items[first_buffer];
    plan_head(plan, first, first + batch->buffer_count);
    if (batch->rigid)
        close_batch(plan, PLAN_OURS);

    bool in_gap = false;
    for (uint32_t i = 0; i < batch->buffer_count; i++) {
        struct plan_entry entry = {plan->buffers.items[first_buffer + i], i};
        enum place place = first[i].recording->place;
        plan_execution(plan, batch, &first[i], entry, in_gap);
        in_gap = place == PLACE_UNKNOWN ? in_gap : place == PLACE_GAP;
    }

    if (batch->rigid)
        close_batch(plan, index);
    plan_tail(plan, first, first + batch->buffer_count);
    close_batch(plan, batch->rigid ? PLAN_OURS : index);
}

static bool plan_batches(struct plan *plan)
{
    struct submission *submission = plan->submission;
    plan->planned.count = plan->entries.count = 0;
    plan->failed = false;
    for (uint32_t i = 0, first = 0; i < plan->batches.count; i++) {
        plan_batch(plan, i, first);
        first += plan->batches.items[i].buffer_count;
    }
    return !plan->failed &&
           (!submission->kit || kit_end(submission->kit, submission->queue->family));
}

static bool list_executions(const struct plan *plan, struct submission *submission)
{
    if (!vector_reserve(&submission->executions, plan->buffers.count))
        return false;
    vector_each (handle, &plan->buffers) {
        /* Submitting a buffer that was never recorded is invalid, but drivers let it pass. */
        struct recording *known = buffer_of(*handle)->recording;
        struct recording *recording =
            known ? recording_retain(known) : recording_create(submission->queue->family);
        if (!recording)
            return false;
        vector_put(&submission->executions, (struct execution){.recording = recording});
    }
    return true;
}

bool plan_build(struct plan *plan, struct submission *submission)
{
    plan->submission = submission;
    if (!list_executions(plan, submission))
        return false;
    if (plan_batches(plan))
        return true;
    submission_unplan(submission);
    if (!submission->reason)
        submission->reason = REASON_OUT_OF_MEMORY;
    return plan_batches(plan);
}

void plan_finish(struct plan *plan)
{
    free(plan->batches.items);
    free(plan->buffers.items);
    free(plan->planned.items);
    free(plan->entries.items);
}
