/*
 * The stamps of a pass, or of work that is a span by itself. With UTC_GROUPS, only the two ends of
 * each group are stamped: the work between two of the program's barriers, within one buffer. All
 * of a group's spans then start at its start, and all but the last also end there.
 */
#include "layer/record/command_buffer.h"

static void end_last_span(struct command_buffer *buffer, slot_t stamp)
{
    struct mark *mark = &buffer->recording->marks.items[buffer->cursor.last_of_group];
    *(mark->type == MARK_WORK ? &mark->end_stamp : &mark->stamp) = stamp;
}

slot_t buffer_start_span(struct command_buffer *buffer)
{
    struct cursor *cursor = &buffer->cursor;
    if (!cursor->in_group) {
        cursor->group_start = buffer_stamp_start(buffer);
        cursor->in_group = layer_config.groups && cursor->group_start < SLOT_DEFERRED;
    }
    cursor->group_ran = false;
    return cursor->group_start;
}

slot_t buffer_end_span(struct command_buffer *buffer)
{
    struct cursor *cursor = &buffer->cursor;
    if (!cursor->in_group)
        return buffer_stamp(buffer);
    cursor->group_ran = true;
    cursor->last_of_group = buffer->recording->marks.count;
    return cursor->group_start;
}

void buffer_end_group(struct command_buffer *buffer)
{
    struct cursor *cursor = &buffer->cursor;
    if (!cursor->in_group || buffer->recording->place == PLACE_IN_PASS)
        return;
    if (cursor->group_ran && !buffer->recording->marks_lost)
        end_last_span(buffer, buffer_stamp(buffer));
    cursor->in_group = false;
}
