/* Matching by number alone: --match index, and Mesa's script. */
#include "compare/map.h"
#include "compare/match/tracks.h"

/* Span i of the frame is the event of its kind with the number first + its index, within scope. */
static void assign(struct tracks *tracks, struct map *known, struct frame *frame, uint64_t scope,
                   uint64_t group, uint32_t first)
{
    uint32_t *assignment = tracks_new_assignment(tracks, frame->len);
    frame->tracks = assignment;
    for (uint32_t i = 0; i < frame->len; i++) {
        const struct span *span = frame_span(frame, i);
        uint32_t index = first + span->index;
        uint32_t *track =
            map_slot(known, hash_number(scope + frame->view->kinds[span->kind], index));
        if (*track == MAP_NONE)
            *track = tracks_add(tracks, group);
        assignment[i] = *track;
        tracks_offer(tracks, *track, frame, i, index);
    }
}

/* After a hole the indices hold only if the frame is as long as a whole one of its scope. */
static void leave_out_shifted(struct tracks *tracks, struct frames *frames, enum frame_model model)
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
    leave_out_shifted(tracks, frames, model);
    array_each (frame, &frames->list) {
        if (frame->tracks)
            continue;
        if (model == FRAMES_REPLAY)
            assign(tracks, &known, frame, frame->identity, tracks_group_of(frame), 0);
        else
            assign(tracks, &known, frame, frame->lane, frame->lane, 0);
    }
    map_finish(&known);
}

static int last_to_first(const void *left, const void *right)
{
    const struct frame *a = left, *b = right;
    int order = ORDER(a->side, b->side);
    order = order ? order : ORDER(a->run, b->run);
    return order ? order : ORDER(b->source, a->source);
}

/* That script merges the frames of loop 0 alone, less frame 0 and the last. */
static bool mesa_merges(const struct frame *frame)
{
    const struct trace *trace = frame->view->trace;
    bool starts_at_zero = trace->frames.items[0].number == 0;
    bool too_few = trace->frames.len <= 1u + starts_at_zero;
    bool outer = (frame->source == 0 && starts_at_zero) || frame->source + 1 == trace->frames.len;
    return frame->run == 0 && (too_few || !outer);
}

void frames_trim_as_mesa(struct frames *frames, enum frame_model model)
{
    size_t kept = 0;
    array_each (frame, &frames->list) {
        if (model == FRAMES_REPLAY || mesa_merges(frame))
            frames->list.items[kept++] = *frame;
    }
    frames->list.len = kept;
}

void tracks_assign_as_mesa(struct tracks *tracks, struct frames *frames, enum frame_model model)
{
    struct map known = {0};
    array_sort(&frames->list, last_to_first);
    leave_out_shifted(tracks, frames, model);
    uint32_t first = 0;
    bool shifted = false;
    array_each (frame, &frames->list) {
        if (frame == frames->list.items || frame->view != frame[-1].view) {
            first = 0;
            shifted = false;
        }
        if (model != FRAMES_REPLAY) {
            if (!frame->tracks && mesa_merges(frame))
                assign(tracks, &known, frame, frame->lane, frame->lane, 0);
            continue;
        }
        /* The numbering runs on across frames, and so would an error in it. */
        shifted |= frame->tracks != NULL;
        if (shifted)
            frame->tracks = tracks_new_assignment(tracks, frame->len);
        else
            assign(tracks, &known, frame, 0, first, first);
        first += frame->len;
    }
    map_finish(&known);
}
