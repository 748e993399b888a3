/* The events of a replay: frame i of every run is aligned with frame i of the others. Each side's
 * soundest run guides the rest of that side, and B's guide is aligned with A's. */
#include <math.h>

#include "common/order.h"
#include "compare/match/align.h"
#include "compare/match/tracks.h"

/* The events of one frame. */
struct frame_events {
    struct frame *frame;
    ARRAY(uint32_t) spans; /* their places in it */
    struct sequence sequence;
};

static double typical_log_time(struct frame *const *frames, size_t count, const struct frame *like,
                               uint32_t i)
{
    enum { ENOUGH = 31 };
    double times[ENOUGH];
    size_t found = 0;
    for (size_t k = 0; k < count && found < ENOUGH; k++) {
        if (frames[k]->side == like->side && frames[k]->signature == like->signature)
            times[found++] = (double)frame_span(frames[k], i)->duration_ns;
    }
    return log1p(median_in_place(times, found));
}

static void frame_events_init(struct frame_events *events, struct frame *frame,
                              struct frame *const *frames, size_t count)
{
    *events = (struct frame_events){.frame = frame};
    for (uint32_t i = 0; i < frame->len; i++) {
        if (frame->run_trace->trace->kinds.items[frame_span(frame, i)->kind].is_event)
            array_add(&events->spans, i);
    }
    sequence_init(&events->sequence, (uint32_t)events->spans.len);
    for (uint32_t k = 0; k < events->spans.len; k++) {
        uint32_t i = events->spans.items[k];
        events->sequence.shapes[k] = frame_shape(frame, i);
        events->sequence.timed[k] = frame_span(frame, i)->state == SPAN_TIMED;
        events->sequence.log_time[k] =
            events->sequence.timed[k] ? typical_log_time(frames, count, frame, i) : NAN;
    }
}

static void frame_events_finish(struct frame_events *events)
{
    array_finish(&events->spans);
    sequence_finish(&events->sequence);
}

/* guide has no frame if this is the first. A span that the guide lacks starts a track, unless rows
 * are lost around it or its side has a guide already: then it is left out. */
static void follow(struct tracks *tracks, const struct frame_events *guide,
                   const struct frame_events *events)
{
    struct frame *frame = events->frame;
    bool leads = !guide->frame || guide->frame->side != frame->side;
    struct alignment alignment;
    alignment_init(&alignment, &guide->sequence, &events->sequence);
    tracks->aligned |= guide->frame && leads && !alignment.by_index;

    uint32_t *assignment = tracks_new_assignment(tracks, frame->len);
    for (uint32_t k = 0; k < events->spans.len; k++) {
        uint32_t i = events->spans.items[k], partner = alignment.partner[k];
        bool trusted = !guide->frame || (leads && !frame->holed);
        if (partner != MAP_NONE && guide->frame && (trusted || !alignment.guessed[k]))
            assignment[i] = guide->frame->tracks[guide->spans.items[partner]];
        else if (trusted)
            assignment[i] =
                tracks_add(tracks, tracks_group_of(guide->frame ? guide->frame : frame));
        if (assignment[i] == MAP_NONE)
            continue;
        tracks->list.items[assignment[i]].guessed |= partner != MAP_NONE && alignment.guessed[k];
        tracks_offer(tracks, assignment[i], frame, i, frame_span(frame, i)->index);
    }
    frame->tracks = assignment;
    alignment_finish(&alignment);
}

static void assign_frame(struct tracks *tracks, struct frame *const *frames, size_t count)
{
    struct frame_events guides[SIDES] = {0};
    for (size_t i = 0; i < count; i++) {
        struct frame *frame = frames[i];
        struct frame_events *own = &guides[frame->side], events;
        if (own->frame && own->frame->signature == frame->signature && !frame->holed) {
            frame->tracks = own->frame->tracks;
            continue;
        }
        frame_events_init(&events, frame, frames, count);
        follow(tracks, own->frame ? own : &guides[!frame->side], &events);
        if (own->frame)
            frame_events_finish(&events);
        else
            *own = events;
    }
    frame_events_finish(&guides[SIDE_A]);
    frame_events_finish(&guides[SIDE_B]);
}

static int guides_first(const void *left, const void *right)
{
    const struct frame *a = *(struct frame *const *)left, *b = *(struct frame *const *)right;
    int order = ORDER(a->identity, b->identity);
    order = order ? order : ORDER(a->holed, b->holed);
    order = order ? order : ORDER(a->damaged, b->damaged);
    return order ? order : ORDER(a, b);
}

void tracks_assign_replay(struct tracks *tracks, struct frames *frames)
{
    ARRAY(struct frame *) sorted = {0};
    array_each (frame, &frames->list)
        array_add(&sorted, frame);
    array_sort(&sorted, guides_first);
    for (size_t first = 0, end = 1; first < sorted.len; first = end++) {
        while (end < sorted.len && sorted.items[end]->identity == sorted.items[first]->identity)
            end++;
        assign_frame(tracks, sorted.items + first, end - first);
    }
    array_finish(&sorted);
}
