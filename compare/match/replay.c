/* An event of a replay is one execution of a pass in one frame, with a sample from each run. */
#include "compare/match/passes.h"

struct splitter {
    struct matching *matching;
    bool by_index;
    struct map known;
    ARRAY(uint32_t) siblings; /* beside the events: the executions of its pass in its frame */
};

/* A span that is in no pass, as in a warm-up frame, goes by its name and form. */
static uint64_t pass_key(const struct splitter *splitter, const struct frame *frame,
                         const uint32_t *passes, uint32_t i)
{
    if (passes && passes[i] != MAP_NONE)
        return splitter->matching->passes.items[passes[i]].key;
    return splitter->by_index ? frame_index_key(frame, i) : frame_key(frame, i, BY_NAME | BY_FORM);
}

/* Where a pass runs more often in one run's frame than in another's, its executions pair in order,
 * which is a guess. A frame that has lost rows is not asked. */
static void split_frame(struct splitter *splitter, struct pattern *pattern, const uint32_t *passes)
{
    const struct frame *frame = pattern->first;
    struct events *events = &splitter->matching->events;
    struct map counts = {0}, ranks = {0};
    for (uint32_t i = 0; i < frame->len; i++)
        ++*map_slot(&counts, pass_key(splitter, frame, passes, i));
    for (uint32_t i = 0; i < frame->len; i++) {
        if (!frame_kind(frame, i)->is_event)
            continue;
        uint64_t pass = pass_key(splitter, frame, passes, i);
        uint64_t key = hash_number(pass + frame_identity(frame), ++*map_slot(&ranks, pass));
        uint32_t *event = map_slot(&splitter->known, key), count = map_get(&counts, pass);
        if (*event == MAP_NONE) {
            *event = (uint32_t)events->len;
            array_add(events, (struct event){.key = key, .scene = frame_identity(frame)});
            array_add(&splitter->siblings, count);
        }
        bool fits = splitter->siblings.items[*event] == count;
        if (!fits && !frame->sound)
            continue;
        pattern->groups[i] = *event;
        events->items[*event].guessed |=
            !fits || (passes && passes[i] != MAP_NONE &&
                      splitter->matching->passes.items[passes[i]].guessed);
    }
    map_finish(&counts);
    map_finish(&ranks);
}

void replay_split(struct matching *matching, struct patterns *events, const struct patterns *passes,
                  struct frames *frames, struct frames *untimed, bool by_index)
{
    struct splitter splitter = {matching, .by_index = by_index};
    struct map twins = {0};
    array_reserve(&splitter.siblings, 1);
    for (int sound = 1; sound >= 0; sound--) {
        array_each (frame, &frames->list) {
            if (frame->sound != sound)
                continue;
            const uint32_t *own = frame->omitted ? NULL : passes->items[frame->pattern].groups;
            frame->pattern =
                patterns_find(events, frame, hash_number(!own, frame_identity(frame)), true);
            if (!events->items[frame->pattern].frames++)
                split_frame(&splitter, &events->items[frame->pattern], own);
            uint32_t *twin = map_slot(&twins, frame_origin(frame) + frame->signature);
            *twin = *twin == MAP_NONE && sound ? frame->pattern : *twin;
        }
    }
    array_each (frame, &untimed->list)
        frame->pattern = map_get(&twins, frame_origin(frame) + frame->signature);
    map_finish(&twins);
    map_finish(&splitter.known);
    array_finish(&splitter.siblings);
}
