/* Finds the frames that hold the very same spans. */
#include <math.h>

#include "compare/match/passes.h"

uint32_t patterns_find(struct patterns *patterns, const struct frame *frame, uint64_t tag,
                       bool may_add)
{
    uint64_t key = hash_number(frame->signature + tag, frame->side * 2u + frame->source->holed);
    uint32_t *place = map_slot(&patterns->places, key);
    if (*place == MAP_NONE && may_add) {
        *place = (uint32_t)patterns->len;
        array_add(patterns, (struct pattern){frame, .groups = map_none_array(frame->len)});
    }
    return *place;
}

/* A damaged span lacks the params of the row that it lost, so it fits any span of its kind. */
static bool fits(const struct frame *damaged, const struct frame *sound)
{
    for (uint32_t i = 0; i < damaged->len && damaged->len == sound->len; i++) {
        unsigned known =
            frame_span(damaged, i)->state == SPAN_DAMAGED ? 0 : BY_EVERYTHING & ~BY_WORK;
        if (frame_key(damaged, i, known) != frame_key(sound, i, known))
            return false;
    }
    return damaged->len == sound->len && damaged->lane == sound->lane &&
           damaged->side == sound->side;
}

/* A damaged frame joins the pattern of a sound neighbour that it fits. */
static uint32_t place_damaged(struct patterns *patterns, const struct frames *frames,
                              const struct frame *frame)
{
    enum { REACH = 4 };
    size_t at = (size_t)(frame - frames->list.items);
    for (size_t i = at < REACH ? 0 : at - REACH; i <= at + REACH && i < frames->list.len; i++) {
        const struct frame *other = &frames->list.items[i];
        if (other->sound && !other->omitted && fits(frame, other))
            return other->pattern;
    }
    return patterns_find(patterns, frame, 0, true);
}

void patterns_add(struct patterns *patterns, struct frames *frames)
{
    array_each (frame, &frames->list) {
        if (!frame->omitted && frame->sound)
            frame->pattern = patterns_find(patterns, frame, 0, true);
    }
    uint32_t previous = MAP_NONE;
    array_each (frame, &frames->list) {
        if (!frame->omitted && !frame->sound)
            frame->pattern = place_damaged(patterns, frames, frame);
        if (frame->omitted || frames->guide)
            continue;
        struct pattern *pattern = &patterns->items[frame->pattern];
        pattern->frames++;
        pattern->repeats += frame->pattern == previous;
        pattern->lateness += pow((frame->position + 1.0) / frame->siblings, 2);
        previous = frame->pattern;
    }
}

void patterns_renumber(struct patterns *patterns, const uint32_t *numbers)
{
    array_each (pattern, patterns) {
        for (uint32_t *group = pattern->groups; group < pattern->groups + pattern->first->len;
             group++)
            *group = *group == MAP_NONE ? MAP_NONE : numbers[*group];
    }
}

void patterns_finish(struct patterns *patterns)
{
    array_each (pattern, patterns)
        free(pattern->groups);
    array_finish(patterns);
    map_finish(&patterns->places);
}
