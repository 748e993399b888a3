#include "compare/match/pattern.h"

#include "common/map.h"

/* A damaged span lacks the params of the row that it lost, so it fits any span of its kind. */
static bool fits(const struct frame *damaged, const struct frame *sound)
{
    for (uint32_t i = 0; i < damaged->len && damaged->len == sound->len; i++) {
        struct shape own = frame_shape(damaged, i), other = frame_shape(sound, i);
        unsigned known =
            frame_span(damaged, i)->state == SPAN_DAMAGED ? 0 : BY_EVERYTHING & ~BY_WORK;
        if (shape_key(&own, known) != shape_key(&other, known))
            return false;
    }
    return damaged->len == sound->len && damaged->lane == sound->lane &&
           damaged->side == sound->side;
}

/* A damaged frame joins the pattern of a sound neighbour that it fits. */
static uint32_t find_neighbour(const struct frames *frames, const struct frame *frame)
{
    enum { REACH = 4 };
    size_t place = (size_t)(frame - frames->list.items);
    for (size_t i = place < REACH ? 0 : place - REACH; i <= place + REACH && i < frames->list.len;
         i++) {
        const struct frame *other = &frames->list.items[i];
        if (!other->damaged && !other->holed && fits(frame, other))
            return other->pattern;
    }
    return MAP_NONE;
}

static void place(struct patterns *patterns, struct map *known, struct frame *frame)
{
    uint32_t *number =
        map_slot(known, hash_number(frame->signature, frame->side * 2u + frame->holed));
    if (*number == MAP_NONE) {
        *number = (uint32_t)patterns->len;
        array_add(patterns, (struct pattern){frame, .groups = map_none_array(frame->len)});
    }
    frame->pattern = *number;
}

void patterns_init(struct patterns *patterns, struct frames *frames)
{
    *patterns = (struct patterns){0};
    struct map known = {0};
    array_each (frame, &frames->list) {
        if (!frame->damaged && !frame->holed)
            place(patterns, &known, frame);
    }
    array_each (frame, &frames->list) {
        if ((frame->damaged || frame->holed) &&
            (frame->pattern = find_neighbour(frames, frame)) == MAP_NONE)
            place(patterns, &known, frame);
    }
    map_finish(&known);

    uint32_t *repeats = xcalloc(patterns->len, sizeof(*repeats));
    array_each (frame, &frames->list) {
        struct pattern *pattern = &patterns->items[frame->pattern];
        repeats[frame->pattern] +=
            frame > frames->list.items && frame[-1].pattern == frame->pattern;
        pattern->frames++;
        pattern->steady = 3 * repeats[frame->pattern] >= 2 * pattern->frames;
    }
    free(repeats);
}

void patterns_finish(struct patterns *patterns)
{
    array_each (pattern, patterns)
        free(pattern->groups);
    array_finish(patterns);
}
