#include "compare/match/pattern.h"

#include <math.h>

#include "common/order.h"

static int rank(const struct pattern *pattern)
{
    int soundness = pattern->any->holed ? 2 : pattern->any->damaged;
    return soundness * 3 + (!pattern->first[SIDE_A] ? 2 : !pattern->first[SIDE_B]);
}

static int best_first(const void *left, const void *right)
{
    const struct pattern *a = left, *b = right;
    int order = ORDER(rank(a), rank(b));
    order = order ? order : ORDER(b->members.len, a->members.len);
    return order ? order : ORDER(a->any, b->any);
}

void patterns_init(struct patterns *patterns, struct frames *frames, enum frame_model model)
{
    *patterns = (struct patterns){0};
    struct map known = {0};
    array_each (frame, &frames->list) {
        uint64_t key =
            frame->signature + frame->holed + (model == FRAMES_REPLAY ? frame->identity : 0);
        uint32_t *number = map_slot(&known, key);
        if (*number == MAP_NONE) {
            *number = (uint32_t)patterns->list.len;
            array_add(&patterns->list, (struct pattern){.any = frame});
        }
        struct pattern *pattern = &patterns->list.items[*number];
        if (!pattern->first[frame->side])
            pattern->first[frame->side] = frame;
        array_add(&pattern->members, frame);
    }
    map_finish(&known);

    array_each (pattern, &patterns->list) {
        size_t runs = 0;
        for (int side = 0; side < SIDES; side++)
            runs += pattern->first[side] ? frames->runs[side] : 0;
        pattern->recurs = pattern->members.len >= 2 * runs;
        size_t repeats = 0;
        array_each (member, &pattern->members) {
            (*member)->recurs = pattern->recurs;
            repeats +=
                *member > frames->list.items && (*member)[-1].signature == (*member)->signature;
        }
        pattern->steady = pattern->recurs && 3 * repeats >= 2 * pattern->members.len;
    }
    array_sort(&patterns->list, best_first);
}

static double typical_log_time(const struct pattern *pattern, uint32_t i)
{
    enum { ENOUGH = 31 };
    double times[ENOUGH];
    size_t count = pattern->members.len < ENOUGH ? pattern->members.len : ENOUGH;
    for (size_t k = 0; k < count; k++) {
        const struct frame *frame = pattern->members.items[k * pattern->members.len / count];
        times[k] = (double)frame_span(frame, i)->duration_ns;
    }
    return log1p(median_in_place(times, count));
}

const struct sequence *pattern_events(struct pattern *pattern)
{
    struct sequence *events = &pattern->events;
    if (events->shapes)
        return events;
    events->len = pattern->any->len;
    events->shapes = xcalloc(events->len, sizeof(*events->shapes));
    events->timed = xcalloc(events->len, sizeof(*events->timed));
    for (uint32_t i = 0; i < events->len; i++) {
        events->shapes[i] = frame_shape(pattern->any, i);
        events->timed[i] = frame_span(pattern->any, i)->state == SPAN_TIMED;
    }
    return events;
}

void pattern_measure(struct pattern *pattern)
{
    const struct sequence *events = pattern_events(pattern);
    if (events->log_time)
        return;
    double *log_time = xcalloc(events->len, sizeof(*log_time));
    for (uint32_t i = 0; i < events->len; i++)
        log_time[i] = events->timed[i] ? typical_log_time(pattern, i) : NAN;
    pattern->events.log_time = log_time;
}

void pattern_release_events(struct pattern *pattern)
{
    free(pattern->events.shapes);
    free(pattern->events.timed);
    free(pattern->events.log_time);
    pattern->events = (struct sequence){0};
}

void patterns_finish(struct patterns *patterns)
{
    array_each (pattern, &patterns->list) {
        pattern_release_events(pattern);
        array_finish(&pattern->members);
    }
    array_finish(&patterns->list);
}
