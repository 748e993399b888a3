#include "compare/match/tracks.h"

#include "common/map.h"

uint64_t tracks_group_of(const struct frame *frame)
{
    return (uint64_t)frame->lane << 32 | frame->position;
}

uint32_t tracks_add(struct tracks *tracks, uint64_t group)
{
    array_add(&tracks->list, (struct track){.group = group});
    return (uint32_t)tracks->list.len - 1;
}

uint32_t *tracks_new_assignment(struct tracks *tracks, uint32_t len)
{
    return *array_push(&tracks->assignments, map_none_array(len));
}

void tracks_offer(struct tracks *tracks, uint32_t track, const struct frame *frame,
                  uint32_t position)
{
    struct exemplar *exemplar = &tracks->list.items[track].exemplars[frame->side];
    if (!exemplar->frame && frame_span(frame, position)->state == SPAN_TIMED)
        *exemplar = (struct exemplar){frame, position};
}

void tracks_finish(struct tracks *tracks)
{
    array_each (assignment, &tracks->assignments)
        free(*assignment);
    array_finish(&tracks->assignments);
    array_finish(&tracks->list);
}
