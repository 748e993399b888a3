/* Matching by number alone, for --match index. */
#include "common/map.h"
#include "compare/match/tracks.h"

void tracks_assign_frame(struct tracks *tracks, struct map *known, struct frame *frame,
                         uint64_t scope, uint64_t group, uint32_t first)
{
    uint32_t *assignment = tracks_new_assignment(tracks, frame->len);
    frame->tracks = assignment;
    for (uint32_t i = 0; i < frame->len; i++) {
        const struct span *span = frame_span(frame, i);
        uint32_t index = first + span->index;
        uint64_t key = hash_number(scope + frame->run_trace->kinds[span->kind], index);
        uint32_t *track = map_slot(known, key);
        if (*track == MAP_NONE) {
            *track = tracks_add(tracks, group);
            tracks->list.items[*track].key = key;
        }
        assignment[i] = *track;
        tracks_offer(tracks, *track, frame, i, index);
    }
}

void tracks_leave_out_shifted(struct tracks *tracks, struct frames *frames, enum frame_model model)
{
    struct map lengths = {0};
    for (int holed = 0; holed < 2; holed++) {
        array_each (frame, &frames->list) {
            uint64_t scope = model == FRAMES_REPLAY ? frame->identity : frame->lane;
            uint64_t key = hash_number(scope, frame->len);
            if (!frame->holed)
                *map_slot(&lengths, key) = 0;
            else if (holed && map_get(&lengths, key) == MAP_NONE)
                frame->tracks = tracks_new_assignment(tracks, frame->len);
        }
    }
    map_finish(&lengths);
}

void tracks_assign_by_index(struct tracks *tracks, struct frames *frames, enum frame_model model)
{
    struct map known = {0};
    tracks_leave_out_shifted(tracks, frames, model);
    array_each (frame, &frames->list) {
        if (frame->tracks)
            continue;
        if (model == FRAMES_REPLAY)
            tracks_assign_frame(tracks, &known, frame, frame->identity, tracks_group_of(frame), 0);
        else
            tracks_assign_frame(tracks, &known, frame, frame->lane, frame->lane, 0);
    }
    map_finish(&known);
}
