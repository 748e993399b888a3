/* Where in a command buffer a timestamp is legal, and what becomes of one that is not. */
#include "layer/record/command_buffer.h"

static slot_t stamp_here(struct command_buffer *buffer, bool starts_span)
{
    struct recording *recording = buffer->recording;
    const struct cursor *cursor = &buffer->cursor;
    uint32_t views = 1;
    if (recording->why_untimed)
        return SLOT_MISSING(recording->why_untimed);
    if (recording->place == PLACE_UNKNOWN || recording->place == PLACE_GAP)
        return SLOT_DEFERRED;

    if (recording->place == PLACE_IN_PASS) {
        if (cursor->why_untimed)
            return SLOT_MISSING(cursor->why_untimed);
        /* VUID-vkCmdWriteTimestamp-query-00831 */
        if (cursor->view_mask)
            views = (uint32_t)__builtin_popcount(cursor->view_mask);
    }
    uint64_t paused_at = buffer_pause_clock();
    struct query query = query_list_add(&recording->stamps, views);
    timestamp_write(recording->family, buffer->handle, query);
    if (recording->place == PLACE_OUTSIDE)
        (starts_span ? barrier_after_start : barrier_after_stamp)(recording->family,
                                                                  buffer->handle);
    buffer_resume_clock(buffer, paused_at);
    return query.slot;
}

slot_t buffer_stamp(struct command_buffer *buffer)
{
    return stamp_here(buffer, false);
}

slot_t buffer_stamp_start(struct command_buffer *buffer)
{
    const struct recording *recording = buffer->recording;
    if (layer_config.serialize && recording->place == PLACE_OUTSIDE && !recording->why_untimed) {
        uint64_t paused_at = buffer_pause_clock();
        barrier_for_all(recording->family, buffer->handle);
        buffer_resume_clock(buffer, paused_at);
    }
    return stamp_here(buffer, true);
}

void buffer_move(struct command_buffer *buffer, enum place place)
{
    struct recording *recording = buffer->recording;
    recording->place = place;
    if (recording->has_deferred && (place == PLACE_OUTSIDE || place == PLACE_IN_PASS))
        recording_settle(recording, buffer_stamp_start(buffer));
}

void buffer_rule_out_gap(struct command_buffer *buffer)
{
    if (buffer->recording->place == PLACE_UNKNOWN)
        buffer_move(buffer, PLACE_OUTSIDE);
}

void buffer_note_resume(struct command_buffer *buffer)
{
    struct recording *recording = buffer->recording;
    if (recording->place != PLACE_UNKNOWN)
        return;
    recording->starts_resumed = true;
    /* A repeat would need its queries reset just before it, which is in the gap. */
    if (recording->simultaneous && !recording->why_untimed)
        recording->why_untimed = REASON_SUSPENDED_PASS;
}
