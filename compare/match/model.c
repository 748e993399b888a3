/* Tells a repeated frame from a replay from a live program. */
#include <math.h>

#include "common/order.h"
#include "compare/match/frames.h"

#define NEARLY_ALL 0.9

/* First and last frames hold start-up and teardown, and damaged ones are unlike any other. */
static bool is_typical(const struct frame *frame)
{
    bool inner = frame->position > 0 && frame->position + 1 < frame->siblings;
    return frame->has_events && frame->sound && (inner || frame->siblings < 4);
}

static uint32_t count_one(struct map *counts, uint64_t key)
{
    return ++*map_slot(counts, key) + 1;
}

struct census {
    size_t frames;
    size_t commonest;        /* frames with the commonest signature of their side and lane */
    size_t fresh;            /* with a signature that their run had not shown yet */
    size_t compared, agreed; /* with frame i of another run */
};

static struct census take_census(const struct frames *frames)
{
    struct census census = {0};
    struct map counts = {0}, peaks = {0}, in_run = {0}, firsts = {0};
    bool one_run_each = frames->run_count[SIDE_A] == 1 && frames->run_count[SIDE_B] == 1;
    array_each (frame, &frames->list) {
        if (!is_typical(frame))
            continue;
        census.frames++;
        uint32_t count = count_one(&counts, frame->event_signature + frame->side);
        uint32_t *peak = map_slot(&peaks, frame->lane * SIDES + frame->side);
        if (*peak == MAP_NONE || count > *peak) {
            *peak = count;
            census.commonest++;
        }
        uint64_t run = (uint64_t)frame->run->number * SIDES + frame->side;
        census.fresh += count_one(&in_run, hash_number(frame->event_signature, run)) == 1;

        uint32_t *first =
            map_slot(&firsts, hash_number(frame_identity(frame), one_run_each ? 0 : frame->side));
        if (*first == MAP_NONE) {
            *first = (uint32_t)(frame - frames->list.items);
        } else {
            census.compared++;
            census.agreed += frames->list.items[*first].event_signature == frame->event_signature;
        }
    }
    map_finish(&counts);
    map_finish(&peaks);
    map_finish(&in_run);
    map_finish(&firsts);
    return census;
}

/* Frames can look alike and still be different ones: then each takes its own time in every run. */
static bool times_follow_the_frame(const struct frames *frames)
{
    ARRAY(double) times = {0}, gaps = {0};
    struct map firsts = {0};
    array_each (frame, &frames->list) {
        if (frame->side != SIDE_A || frame->lane || !is_typical(frame))
            continue;
        uint32_t *first = map_slot(&firsts, hash_number(0, frame->number));
        if (*first >= times.len) {
            *first = (uint32_t)times.len;
            array_add(&times, log1p(frame->events_ns));
        } else {
            array_add(&gaps, fabs(log1p(frame->events_ns) - times.items[*first]));
        }
    }
    sort_doubles(times.items, times.len);
    double spread = sorted_quantile(times.items, times.len, 0.75) -
                    sorted_quantile(times.items, times.len, 0.25);
    sort_doubles(gaps.items, gaps.len);
    bool follow = frames->run_count[SIDE_A] >= 3 && spread > log(1.5) &&
                  spread > 5 * sorted_quantile(gaps.items, gaps.len, 0.75);
    array_finish(&times);
    array_finish(&gaps);
    map_finish(&firsts);
    return follow;
}

enum frame_model frames_infer_model(const struct frames *frames, enum loops_merged merged)
{
    if (merged == LOOPS_SEPARATE)
        return FRAMES_REPLAY;
    struct census census = take_census(frames);
    bool repeats = (double)census.commonest >= NEARLY_ALL * (double)census.frames;
    if (merged == LOOPS_MERGED)
        return repeats ? FRAMES_REPEATED : FRAMES_LIVE;
    if (frames->frameless)
        return FRAMES_REPLAY;
    if (repeats)
        return times_follow_the_frame(frames) ? FRAMES_REPLAY : FRAMES_REPEATED;

    /* A replay that dwells on each frame has more to give when like frames are merged. */
    bool deterministic =
        census.compared && (double)census.agreed >= NEARLY_ALL * (double)census.compared;
    return deterministic && census.fresh * 3 > census.frames ? FRAMES_REPLAY : FRAMES_LIVE;
}
