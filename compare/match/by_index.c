/* Tracks that need no alignment: passes by their number, and the events of a replay. */
#include "common/map.h"
#include "compare/match/tracks.h"

static uint32_t find_track(struct tracks *tracks, struct map *known, uint64_t key, uint64_t group)
{
    uint32_t *track = map_slot(known, key);
    if (*track == MAP_NONE) {
        *track = tracks_add(tracks, group);
        tracks->list.items[*track].key = key;
    }
    return *track;
}

static uint64_t index_key(const struct frame *frame, uint32_t i)
{
    const struct span *span = frame_span(frame, i);
    return hash_number(frame->lane + frame->run_trace->kinds[span->kind], span->index);
}

/* After a hole the indices hold only if the frame is as long as a whole one. */
void tracks_assign_by_index(struct tracks *tracks, struct frames *frames)
{
    struct map known = {0}, lengths = {0};
    array_each (frame, &frames->list) {
        if (!frame->holed)
            *map_slot(&lengths, hash_number(frame->lane, frame->len)) = 0;
    }
    array_each (frame, &frames->list) {
        uint32_t *assignment = tracks_new_assignment(tracks, frame->len);
        bool holds = map_get(&lengths, hash_number(frame->lane, frame->len)) != MAP_NONE;
        for (uint32_t i = 0; holds && i < frame->len; i++) {
            assignment[i] = find_track(tracks, &known, index_key(frame, i), frame->lane);
            tracks_offer(tracks, assignment[i], frame, i);
        }
        frame->tracks = assignment;
    }
    map_finish(&known);
    map_finish(&lengths);
}

struct splitter {
    struct tracks *events;
    const struct tracks *passes;
    bool by_index;
    struct map known;
    ARRAY(uint32_t) siblings; /* beside the events: the executions of its pass in its frame */
};

/* A span that is in no pass, as in a warm-up frame, goes by its name and form. */
static uint64_t pass_key(const struct splitter *splitter, const struct frame *frame, uint32_t i)
{
    if (frame->tracks && frame->tracks[i] != MAP_NONE)
        return hash_number(0, frame->tracks[i]);
    struct shape shape = frame_shape(frame, i);
    return splitter->by_index ? index_key(frame, i) : shape_key(&shape, BY_NAME | BY_FORM);
}

/* Where a pass runs more often in one run's frame than in another's, its executions pair in order,
 * which is a guess. A frame that has lost rows is not asked. */
static uint32_t *split_frame(struct splitter *splitter, const struct frame *frame)
{
    struct tracks *events = splitter->events;
    uint32_t *assignment = tracks_new_assignment(events, frame->len);
    struct map counts = {0}, ranks = {0};
    for (uint32_t i = 0; i < frame->len; i++)
        ++*map_slot(&counts, pass_key(splitter, frame, i));
    for (uint32_t i = 0; i < frame->len; i++) {
        uint64_t pass = pass_key(splitter, frame, i);
        uint64_t key = hash_number(pass + frame_identity(frame), ++*map_slot(&ranks, pass));
        uint32_t event = find_track(events, &splitter->known, key, frame_identity(frame));
        if (event == splitter->siblings.len)
            array_add(&splitter->siblings, map_get(&counts, pass));
        bool fits = splitter->siblings.items[event] == map_get(&counts, pass);
        if (!fits && (frame->damaged || frame->holed))
            continue;
        assignment[i] = event;
        events->list.items[event].guessed |=
            !fits || (frame->tracks && frame->tracks[i] != MAP_NONE &&
                      splitter->passes->list.items[frame->tracks[i]].guessed);
        tracks_offer(events, event, frame, i);
    }
    map_finish(&counts);
    map_finish(&ranks);
    return assignment;
}

void tracks_split_by_frame(struct tracks *events, const struct tracks *passes,
                           struct frames *frames, bool by_index)
{
    struct splitter splitter = {events, passes, .by_index = by_index};
    struct map twins = {0}; /* a side's runs mostly have the very same frame */
    array_reserve(&splitter.siblings, 1);
    for (int unsound = 0; unsound < 2; unsound++) {
        array_each (frame, &frames->list) {
            if ((frame->damaged || frame->holed) != unsound)
                continue;
            uint32_t *twin = map_slot(&twins, hash_number(frame->signature + frame_identity(frame),
                                                          frame->side * 2u + !frame->tracks));
            frame->tracks = *twin == MAP_NONE || unsound ? split_frame(&splitter, frame)
                                                         : frames->list.items[*twin].tracks;
            *twin = (uint32_t)(frame - frames->list.items);
        }
    }
    map_finish(&twins);
    map_finish(&splitter.known);
    array_finish(&splitter.siblings);
}
