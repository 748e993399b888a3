/* Tells a repeated frame from a replay from a live program, and finds the frames to leave out. */
#include <math.h>

#include "common/map.h"
#include "common/order.h"
#include "compare/match/frames.h"

#define NEARLY_ALL 0.9
/* A warm-up frame takes this many times as long as the usual later frame, and as the slowest one.
 */
#define WARMUP_SLOWNESS 1.25
#define ABOVE_LATER_FRAMES 1.1

/* First and last frames hold start-up and teardown, and damaged ones are unlike any other. */
static bool is_typical(const struct frame *frame)
{
    bool inner = frame->position > 0 && frame->position + 1 < frame->siblings;
    return frame->has_events && !frame->damaged && !frame->holed && (inner || frame->siblings < 4);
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
    bool one_run_each = frames->runs[SIDE_A] == 1 && frames->runs[SIDE_B] == 1;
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
        uint64_t run = (uint64_t)frame->run * SIDES + frame->side;
        census.fresh += count_one(&in_run, hash_number(frame->event_signature, run)) == 1;

        uint32_t *first = map_slot(&firsts, frame->identity + (one_run_each ? 0 : frame->side));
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
        uint32_t *first = map_slot(&firsts, frame->identity);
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
    bool follow = frames->runs[SIDE_A] >= 3 && spread > log(1.5) &&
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

/* The first frame always, then those that nine of this side's runs in ten take much longer over
 * than over their later frames. One that is no slower than some later frame is a recurring hitch.
 */
static uint32_t count_warmup(const struct frames *frames, enum side side)
{
    enum { LONGEST_WARMUP = 64 };
    uint32_t slow[LONGEST_WARMUP] = {0}, runs = 0, shortest = UINT32_MAX;
    ARRAY(double) times = {0};
    array_each (first, &frames->list) {
        if (first->position || first->lane != frames->main_lane || first->side != side)
            continue;
        times.len = 0;
        array_reserve(&times, first->siblings);
        for (uint32_t i = first->siblings / 2; i < first->siblings; i++)
            array_add(&times, first[i].busy_ns);
        double steady = median_in_place(times.items, times.len);
        double limit = fmax(WARMUP_SLOWNESS * steady, ABOVE_LATER_FRAMES * *array_last(&times));
        for (uint32_t i = 0; i < first->siblings && i < LONGEST_WARMUP; i++)
            slow[i] += first[i].busy_ns > limit;
        runs++;
        shortest = first->siblings < shortest ? first->siblings : shortest;
    }
    array_finish(&times);

    uint32_t warmup = 1;
    while (runs && warmup < LONGEST_WARMUP && warmup < shortest / 3 &&
           slow[warmup] >= NEARLY_ALL * runs)
        warmup++;
    return warmup;
}

/* A lone frame between two steady scenes loads the second one, as a run's first frame does. */
static bool sets_up_scene(const struct frame *frame)
{
    if (frame->position < 2 || frame->position + 2 >= frame->siblings || frame->damaged)
        return false;
    uint64_t before = frame[-1].signature, after = frame[1].signature;
    return before == frame[-2].signature && after == frame[2].signature && before != after &&
           frame->signature != before && frame->signature != after;
}

void frames_trim(struct frames *frames, enum frame_model model, bool alike,
                 struct match_tally tallies[SIDES])
{
    uint32_t warmup[SIDES] = {1, 1};
    for (enum side side = SIDE_A; side < SIDES && model == FRAMES_REPEATED; side++)
        warmup[side] = count_warmup(frames, side);
    if (alike)
        warmup[SIDE_A] = warmup[SIDE_B] = warmup[warmup[SIDE_B] > warmup[SIDE_A]];

    struct map inner = {0};
    bool merged = model != FRAMES_REPLAY;
    array_each (frame, &frames->list) {
        bool enough = frame->siblings >= FEWEST_FRAMES_TO_MERGE;
        bool early =
            frame->position < warmup[frame->side] && frame->position <= frame->siblings / 3;
        bool warms_up = (enough && early) || (merged && sets_up_scene(frame));
        bool cut_short = merged && enough && frame->position + 1 == frame->siblings &&
                         map_get(&inner, frame->signature) == MAP_NONE;
        frame->left_out = warms_up || cut_short;
        tallies[frame->side].warmup_frames += warms_up;
        tallies[frame->side].last_frames += cut_short && !warms_up;
        if (!frame->left_out)
            *map_slot(&inner, frame->signature) = 0;
    }
    map_finish(&inner);
}
