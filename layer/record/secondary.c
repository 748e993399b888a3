/* vkCmdExecuteCommands: the caller takes over each secondary's marks and queries. */
#include "layer/record/command_buffer.h"

/*
 * A simultaneous-use secondary may run again before any submit could reset its queries, so the
 * caller resets them before each execution and saves their values after it. Such a secondary has
 * no stamps of its own if it starts in a pass or a gap, where a reset would be illegal.
 */
static bool needs_isolation(const struct recording *inner)
{
    return inner && inner->simultaneous && query_list_used(&inner->stamps) &&
           !inner->continues_pass && !inner->starts_resumed;
}

static void take_marks(struct recording *recording, struct recording *inner, slot_t base)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        recording->span_counts[kind] += inner->span_counts[kind];
    recording->marks_lost |= inner->marks_lost;
    vector_each (mark, &inner->marks) {
        struct mark copy = *mark;
        copy.stamp = slot_renumber(copy.stamp, base);
        copy.end_stamp = slot_renumber(copy.end_stamp, base);
        recording_add(recording, copy);
    }
}

static void before_secondary(struct command_buffer *buffer, const struct recording *inner)
{
    buffer_flush_draws(buffer);
    if (inner->starts_resumed) {
        buffer_note_resume(buffer);
        recording_settle(buffer->recording, SLOT_MISSING(REASON_SUSPENDED_PASS));
    } else if (inner->place != PLACE_UNKNOWN) {
        buffer_rule_out_gap(buffer);
    }
    if (needs_isolation(inner)) {
        uint64_t paused_at = buffer_pause_clock();
        query_list_reset(&inner->stamps, buffer->handle);
        buffer_resume_clock(buffer, paused_at);
    }
}

static slot_t take_stamps(struct command_buffer *buffer, const struct recording *inner)
{
    struct recording *recording = buffer->recording;
    if (!needs_isolation(inner)) {
        slot_t base = query_list_adopt(&recording->stamps, &inner->stamps);
        recording->queries_lost |= base >= SLOT_DEFERRED;
        return base;
    }
    if (recording->why_untimed || inner->place == PLACE_GAP)
        return SLOT_MISSING(recording->why_untimed ? recording->why_untimed
                                                   : REASON_SUSPENDED_PASS);
    return query_list_save(&recording->stamps, &inner->stamps, buffer->handle);
}

static void after_secondary(struct command_buffer *buffer, struct recording *inner)
{
    struct recording *recording = buffer->recording;
    uint64_t paused_at = buffer_pause_clock();
    if (vector_reserve(&recording->secondaries, 1)) {
        vector_put(&recording->secondaries, recording_retain(inner));
        take_marks(recording, inner, take_stamps(buffer, inner));
    } else {
        recording->queries_lost = recording->marks_lost = true;
    }
    buffer_resume_clock(buffer, paused_at);
    bool moves = !inner->continues_pass && inner->place != PLACE_UNKNOWN;
    buffer_move(buffer, moves ? inner->place : recording->place);
}

/* Whether nothing of ours needs to stand before or after this secondary. */
static bool is_plain(const struct command_buffer *buffer, const struct recording *inner)
{
    return !inner ||
           !(needs_isolation(inner) || inner->has_deferred || buffer->recording->has_deferred);
}

VKAPI_ATTR void VKAPI_CALL hook_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                                   const VkCommandBuffer *secondaries)
{
    struct command_buffer *buffer = buffer_of(handle);
    uint32_t passed = 0; /* how many the driver has been given */
    buffer_end_group(buffer);
    for (uint32_t i = 0; i < count; i++) {
        struct recording *inner = buffer_of(secondaries[i])->recording;
        bool alone = !is_plain(buffer, inner);
        if (alone && passed < i)
            buffer->vk->CmdExecuteCommands(handle, i - passed, secondaries + passed);
        if (inner)
            before_secondary(buffer, inner);
        if (alone) {
            buffer->vk->CmdExecuteCommands(handle, 1, secondaries + i);
            passed = i + 1;
        }
        if (inner)
            after_secondary(buffer, inner);
    }
    if (passed < count)
        buffer->vk->CmdExecuteCommands(handle, count - passed, secondaries + passed);
}
