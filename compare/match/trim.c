/* Which frames are samples. Whatever is left out is left out of both sides alike, since what only
 * one side has is a part of its cost. */
#include <math.h>

#include "common/map.h"
#include "common/order.h"
#include "compare/match/frames.h"

/* A time is clearly longer than another if it is so by a quarter. */
#define CLEARLY_LONGER 1.25

/* The first frames of the runs' main lanes. A run's other frames follow its first. */
typedef ARRAY(struct frame *) run_list;

static run_list list_runs(const struct frames *frames)
{
    run_list runs = {0};
    array_each (first, &frames->list) {
        if (!first->position && first->lane == frames->main_lane)
            array_add(&runs, first);
    }
    return runs;
}

/* ---- Lining up ---- */

static void shift_run(struct frame *run, int32_t by)
{
    for (struct frame *frame = run; frame < run + run->siblings; frame++) {
        frame->number += (uint32_t)by;
        frame->offset += by;
    }
}

/* The shift that makes most of a run's frames do the same work as those of the reference run. */
static int32_t find_offset(const struct map *reference, const struct frame *run)
{
    struct map votes = {0};
    int32_t offset = 0;
    for (const struct frame *frame = run; frame < run + run->siblings; frame++) {
        uint32_t number = map_get(reference, frame->work_signature);
        if (number >= MAP_SEVERAL)
            continue;
        uint32_t count = ++*map_slot(&votes, hash_number(0, number - frame->number)) + 1;
        if (count >= FEWEST_FRAMES_TO_MERGE && 2 * count > run->siblings)
            offset = (int32_t)(number - frame->number);
    }
    map_finish(&votes);
    return offset;
}

void frames_line_up(struct frames *frames)
{
    run_list runs = list_runs(frames);
    struct map reference = {0}; /* the frames of the first run whose work no other has */
    for (uint32_t i = 0; runs.len && i < runs.items[0]->siblings; i++) {
        uint32_t *number = map_slot(&reference, runs.items[0][i].work_signature);
        *number = *number == MAP_NONE ? runs.items[0][i].number : MAP_SEVERAL;
    }
    int32_t lowest = 0;
    array_each (run, &runs) {
        shift_run(*run, find_offset(&reference, *run));
        lowest = (*run)->offset < lowest ? (*run)->offset : lowest;
    }
    array_each (run, &runs)
        shift_run(*run, -lowest);
    map_finish(&reference);
    array_finish(&runs);
}

/* ---- Warm-up ---- */

struct pace {
    const struct frame *run;
    double usual_ns, slowest_ns; /* of its later half */
};

typedef ARRAY(struct pace) pace_list;

/* How many times its usual time a side's median run takes over a frame. A frame that is no slower
 * than some later one is a recurring hitch, and counts as 1. */
static double slowness(const pace_list *paces, enum side side, uint32_t position)
{
    ARRAY(double) ratios = {0};
    array_each (pace, paces) {
        if (pace->run->side != side || position >= pace->run->siblings / 3 || pace->usual_ns <= 0)
            continue;
        double ns = pace->run[position].busy_ns;
        array_add(&ratios, ns > CLEARLY_LONGER * pace->slowest_ns ? ns / pace->usual_ns : 1);
    }
    double median = median_in_place(ratios.items, ratios.len);
    array_finish(&ratios);
    return median;
}

/* The first frame, and then those that are slow on both sides, and about equally so. */
static uint32_t count_warmup(const struct frames *frames)
{
    run_list runs = list_runs(frames);
    pace_list paces = {0};
    ARRAY(double) times = {0};
    array_each (run, &runs) {
        array_reserve(&times, (*run)->siblings);
        times.len = 0;
        for (uint32_t i = (*run)->siblings / 2; i < (*run)->siblings; i++)
            array_add(&times, (*run)[i].busy_ns);
        double usual_ns = median_in_place(times.items, times.len);
        array_add(&paces, (struct pace){*run, usual_ns, *array_last(&times)});
    }
    uint32_t warmup = 1;
    for (;; warmup++) {
        double a = slowness(&paces, SIDE_A, warmup);
        double b = frames->runs[SIDE_B] ? slowness(&paces, SIDE_B, warmup) : a;
        if (!(a > CLEARLY_LONGER && b > CLEARLY_LONGER && fmax(a / b, b / a) < CLEARLY_LONGER))
            break;
    }
    array_finish(&times);
    array_finish(&paces);
    array_finish(&runs);
    return warmup;
}

/* A lone frame between two steady scenes loads the second one, as a run's first frame does. */
static bool loads_scene(const struct frame *frame)
{
    if (frame->position < 2 || frame->position + 2 >= frame->siblings || frame->damaged)
        return false;
    uint64_t before = frame[-1].signature, after = frame[1].signature;
    return before == frame[-2].signature && after == frame[2].signature && before != after &&
           frame->signature != before && frame->signature != after;
}

/* seen holds the signatures of the frames before it. */
static enum omission find_oddity(const struct frame *frame, struct map *seen)
{
    bool is_last =
        frame->siblings >= FEWEST_FRAMES_TO_MERGE && frame->position + 1 == frame->siblings;
    if (is_last)
        return map_get(seen, frame->signature) == MAP_NONE ? OMITTED_LAST : KEPT;
    if (loads_scene(frame))
        return OMITTED_WARMUP;
    *map_slot(seen, frame->signature) = 0;
    return KEPT;
}

/* An odd frame goes only if the other side has one like it, or if it is a last one cut short. */
static void omit_odd_frames(struct frames *frames)
{
    struct map seen = {0}, odd[SIDES] = {0};
    array_each (frame, &frames->list) {
        if (!frame->omitted && (frame->omitted = find_oddity(frame, &seen)))
            *map_slot(&odd[frame->side], hash_number(frame->omitted, frame->len)) = 0;
    }
    array_each (frame, &frames->list) {
        uint64_t key = hash_number(frame->omitted, frame->len);
        bool cut_short = frame->omitted == OMITTED_LAST && frame->busy_ns < frame[-1].busy_ns &&
                         (frame->damaged || frame->len < frame[-1].len);
        bool is_odd = frame->omitted == OMITTED_LAST || (frame->omitted && loads_scene(frame));
        if (is_odd && !cut_short && frames->runs[SIDE_B] &&
            map_get(&odd[!frame->side], key) == MAP_NONE)
            frame->omitted = KEPT;
    }
    map_finish(&seen);
    map_finish(&odd[SIDE_A]);
    map_finish(&odd[SIDE_B]);
}

void frames_omit_warmup(struct frames *frames, enum frame_model model)
{
    uint32_t warmup = model == FRAMES_REPEATED ? count_warmup(frames) : 1;
    array_each (frame, &frames->list) {
        if (frame->siblings >= FEWEST_FRAMES_TO_MERGE && frame->position < warmup &&
            frame->position <= frame->siblings / 3)
            frame->omitted = OMITTED_WARMUP;
    }
    if (model != FRAMES_REPLAY)
        omit_odd_frames(frames);
}

/* The mean of a run's kept frames, and what its warm-up and odd frames would add to that. */
static void weigh_run(const struct frame *run, double *kept_ns, double *extra_ns)
{
    double ns[2] = {0}, counts[2] = {0};
    for (const struct frame *frame = run; frame < run + run->siblings; frame++) {
        if (frame->omitted == OMITTED_UNSHARED)
            continue;
        ns[frame->omitted != KEPT] += frame->busy_ns;
        counts[frame->omitted != KEPT]++;
    }
    *kept_ns = ns[0] / fmax(counts[0], 1);
    *extra_ns = (ns[0] + ns[1]) / fmax(counts[0] + counts[1], 1) - *kept_ns;
}

/* First frames are noisy, so only that counts by which B's runs exceed nine in ten of A's. One wild
 * run may be the machine, so B's worst is left out. */
struct warmup_cost frames_weigh_warmup(const struct frames *frames)
{
    enum { FEWEST_RUNS_TO_WEIGH = 3 };
    run_list runs = list_runs(frames);
    double *kept = xcalloc(runs.len, sizeof(*kept)), *extra = xcalloc(runs.len, sizeof(*extra));
    size_t in_a = 0;
    for (size_t i = 0; i < runs.len; i++) {
        weigh_run(runs.items[i], &kept[i], &extra[i]);
        in_a += runs.items[i]->side == SIDE_A;
    }
    size_t in_b = runs.len - in_a;
    struct warmup_cost cost = {0};
    if (in_a >= FEWEST_RUNS_TO_WEIGH && in_b >= FEWEST_RUNS_TO_WEIGH) {
        double a_ns = median_in_place(kept, in_a), b_ns = median_in_place(kept + in_a, in_b);
        sort_doubles(extra, in_a);
        sort_doubles(extra + in_a, in_b);
        double beyond_ns = -sorted_quantile(extra, in_a, 0.9);
        for (size_t i = 0; i + 1 < in_b; i++)
            beyond_ns += extra[in_a + i] / (double)(in_b - 1);
        cost = (struct warmup_cost){100 * (b_ns / a_ns - 1), 100 * ((b_ns + beyond_ns) / a_ns - 1)};
    }
    free(kept);
    free(extra);
    array_finish(&runs);
    return cost;
}

static uint64_t run_key(const struct frame *frame)
{
    return hash_number((uint64_t)frame->run * SIDES + frame->side, frame->lane);
}

void frames_follow(struct frames *frames, const struct frames *guide)
{
    struct map offsets = {0}, omitted = {0};
    array_each (frame, &guide->list) {
        *map_slot(&offsets, run_key(frame)) = (uint32_t)frame->offset;
        if (frame->omitted && frame->omitted != OMITTED_UNSHARED)
            *map_slot(&omitted, hash_number(run_key(frame), frame->number)) = frame->omitted;
    }
    array_each (frame, &frames->list) {
        if (!frame->position && map_get(&offsets, run_key(frame)) != MAP_NONE)
            shift_run(frame, (int32_t)map_get(&offsets, run_key(frame)));
        uint32_t omission = map_get(&omitted, hash_number(run_key(frame), frame->number));
        frame->omitted = omission == MAP_NONE ? KEPT : (enum omission)omission;
    }
    map_finish(&offsets);
    map_finish(&omitted);
}

/* ---- Runs of unequal length ---- */

/* A run of less than half its side's usual length has failed early, and must not cut the others. */
static run_list list_whole_runs(const struct frames *frames)
{
    run_list runs = list_runs(frames), whole = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        ARRAY(double) lengths = {0};
        array_each (run, &runs) {
            if ((*run)->side == side)
                array_add(&lengths, (*run)->siblings);
        }
        double usual = median_in_place(lengths.items, lengths.len);
        array_each (run, &runs) {
            if ((*run)->side == side && 2.0 * (*run)->siblings >= usual)
                array_add(&whole, *run);
        }
        array_finish(&lengths);
    }
    array_finish(&runs);
    return whole;
}

/* A program that stops after some seconds makes runs that are far more alike in time than in their
 * number of frames. Its frames are not the same ones from run to run, but its whole runs are. */
static bool end_by_the_clock(const run_list *runs)
{
    double fewest = INFINITY, most = 0, shortest_ns = INFINITY, longest_ns = 0;
    array_each (run, runs) {
        const struct frame *last = *run + (*run)->siblings - 1;
        double ns = (double)frame_source(last)->start_ns - (double)frame_source(*run)->start_ns;
        fewest = fmin(fewest, last->siblings);
        most = fmax(most, last->siblings);
        shortest_ns = fmin(shortest_ns, ns);
        longest_ns = fmax(longest_ns, ns);
    }
    return shortest_ns > 0 && longest_ns / shortest_ns < sqrt(most / fewest);
}

static uint64_t outline_of(const struct frame *frame, uint32_t i)
{
    struct shape shape = frame_shape(frame, i);
    return shape_key(&shape, BY_NAME | BY_FORM);
}

static bool unshared_frames_hold_other_work(const struct frames *frames)
{
    struct map seen = {0}, outlines = {0};
    bool other = false;
    for (int unshared = 0; unshared < 2; unshared++) {
        array_each (frame, &frames->list) {
            if ((frame->omitted == OMITTED_UNSHARED) != unshared || frame->damaged ||
                ++*map_slot(&seen, frame->signature))
                continue;
            for (uint32_t i = 0; i < frame->len; i++)
                other |= ++*map_slot(&outlines, outline_of(frame, i)) == 0 && unshared;
        }
    }
    map_finish(&seen);
    map_finish(&outlines);
    return other;
}

/* How many times as long a side's mean frame would be with its unshared frames. */
static double rise_with_unshared(const struct frames *frames, enum side side)
{
    double ns[2] = {0}, counts[2] = {0};
    array_each (frame, &frames->list) {
        if (frame->side == side && frame->lane == frames->main_lane &&
            (!frame->omitted || frame->omitted == OMITTED_UNSHARED)) {
            ns[frame->omitted != KEPT] += frame->busy_ns;
            counts[frame->omitted != KEPT]++;
        }
    }
    return (ns[0] + ns[1]) / (counts[0] + counts[1]) / (ns[0] / counts[0]);
}

struct unshared frames_omit_unshared(struct frames *frames, bool in_turns)
{
    run_list runs = list_whole_runs(frames);
    uint32_t first = 0, last = UINT32_MAX;
    bool shifted = false, warms_up = false, any = false;
    array_each (run, &runs) {
        uint32_t own_last = (*run)[(*run)->siblings - 1].number;
        first = (*run)->number > first ? (*run)->number : first;
        last = own_last < last ? own_last : last;
        shifted |= (*run)->offset != 0;
        warms_up |= (*run)->omitted != KEPT;
    }
    struct unshared unshared = {.by_the_clock = !in_turns && !shifted && end_by_the_clock(&runs)};
    array_finish(&runs);
    if (unshared.by_the_clock || (uint64_t)first + FEWEST_FRAMES_TO_MERGE > (uint64_t)last + 1)
        return unshared;

    /* One frame more goes at the start, where it is the warm-up of the run that begins last. */
    array_each (frame, &frames->list) {
        if (frame->lane == frames->main_lane && !frame->omitted &&
            (frame->number < first + warms_up || frame->number > last)) {
            frame->omitted = OMITTED_UNSHARED;
            any = true;
        }
    }
    unshared.other_work = any && unshared_frames_hold_other_work(frames);
    unshared.percent =
        100 *
        (rise_with_unshared(frames, SIDE_B) / fmax(1, rise_with_unshared(frames, SIDE_A)) - 1);
    return unshared;
}
