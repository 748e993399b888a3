/* An event of a replay is one execution of a pass in one frame, with a sample from each run. */
#include "compare/match/passes.h"

struct splitter {
    struct events *events;
    const struct sheet *passes;
    bool by_index;
    struct map known;
    ARRAY(uint32_t) siblings; /* beside the events: the executions of its pass in its frame */
};

/* A span that is in no pass, as in a warm-up frame, goes by its name and form. */
static uint64_t pass_key(const struct splitter *splitter, const struct frame *frame, uint32_t i)
{
    uint32_t pass = sheet_row(splitter->passes, frame, i);
    if (pass != MAP_NONE)
        return splitter->passes->rows->items[pass].key;
    return splitter->by_index ? frame_index_key(frame, i) : frame_key(frame, i, BY_NAME | BY_FORM);
}

/* Where a pass runs more often in one run's frame than in another's, its executions pair in order,
 * which is a guess. A frame that has lost rows is not asked. */
static void split_frame(struct splitter *splitter, const struct frame *frame, uint32_t *events)
{
    struct map counts = {0}, ranks = {0};
    for (uint32_t i = 0; i < frame->len; i++)
        ++*map_slot(&counts, pass_key(splitter, frame, i));
    for (uint32_t i = 0; i < frame->len; i++) {
        if (!frame_kind(frame, i)->is_event)
            continue;
        uint64_t own = pass_key(splitter, frame, i);
        uint64_t key = hash_number(own + frame_identity(frame), ++*map_slot(&ranks, own));
        uint32_t *event = map_slot(&splitter->known, key), count = map_get(&counts, own);
        if (*event == MAP_NONE) {
            *event = (uint32_t)splitter->events->len;
            array_add(splitter->events, (struct event){.key = key, .scene = frame_identity(frame)});
            array_add(&splitter->siblings, count);
        }
        bool fits = splitter->siblings.items[*event] == count;
        if (!fits && !frame->sound)
            continue;
        uint32_t pass = sheet_row(splitter->passes, frame, i);
        events[i] = *event;
        splitter->events->items[*event].guessed |=
            !fits || (pass != MAP_NONE && splitter->passes->rows->items[pass].guessed);
    }
    map_finish(&counts);
    map_finish(&ranks);
}

void replay_split(struct sheet *events, const struct sheet *passes, struct frames *frames,
                  struct frames *untimed, bool by_index)
{
    struct splitter splitter = {events->rows, passes, .by_index = by_index};
    struct map twins = {0};
    array_reserve(&splitter.siblings, 1);
    for (int sound = 1; sound >= 0; sound--) {
        array_each (frame, &frames->list) {
            if (frame->sound != sound)
                continue;
            uint64_t tag = hash_number(frame->omitted != KEPT, frame_identity(frame));
            uint32_t place = patterns_find(&events->patterns, frame, tag, true);
            if (!events->patterns.items[place].frames++)
                split_frame(&splitter, frame, events->patterns.items[place].groups);
            frame->pattern = place;
            uint32_t *twin = map_slot(&twins, frame_origin(frame) + frame->signature);
            *twin = *twin == MAP_NONE && sound ? place : *twin;
        }
    }
    array_each (frame, &untimed->list)
        frame->pattern = map_get(&twins, frame_origin(frame) + frame->signature);
    map_finish(&twins);
    map_finish(&splitter.known);
    array_finish(&splitter.siblings);
}
