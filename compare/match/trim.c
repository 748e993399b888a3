/* Which frames are samples. Whatever is left out is left out of both sides alike, since what only
 * one side has is a part of its cost. */
#include <math.h>

#include "common/order.h"
#include "compare/match/frames.h"

/* A time is clearly longer than another if it is so by a quarter. */
#define CLEARLY_LONGER 1.25

typedef ARRAY(double) numbers;

/* Empties the list. */
static double take_median(numbers *values)
{
    double median = median_in_place(values->items, values->len);
    array_finish(values);
    return median;
}

/* The mean GPU time of the main frames whose omission is in a set, on one side of some runs. */
static double mean_time(const struct run *runs, size_t count, enum side side, unsigned omissions)
{
    double ns = 0, frames = 0;
    for (const struct run *run = runs; run < runs + count; run++) {
        array_each (frame, &run->main) {
            bool counts = run->side == side && omissions >> frame->omitted & 1;
            ns += counts ? frame->busy_ns : 0;
            frames += counts;
        }
    }
    return ns / fmax(frames, 1);
}

/* ---- Lining up ---- */

static void shift_run(struct run *run, int32_t by)
{
    run->offset += by;
    array_each (frame, &run->main)
        frame->number += (uint32_t)by;
}

/* The shift that makes most of a run's frames do the same work as those of the reference run. */
static int32_t find_offset(const struct map *reference, const struct run *run)
{
    struct map votes = {0};
    int32_t offset = 0;
    array_each (frame, &run->main) {
        uint32_t number = map_get(reference, frame->work_signature);
        if (number >= MAP_SEVERAL)
            continue;
        size_t count = ++*map_slot(&votes, hash_number(0, number - frame->number)) + 1;
        if (count >= FEWEST_FRAMES_TO_MERGE && 2 * count > run->main.len)
            offset = (int32_t)(number - frame->number);
    }
    map_finish(&votes);
    return offset;
}

void frames_line_up(struct frames *frames)
{
    struct map reference = {0}; /* the frames of the first run whose work no other has */
    for (size_t i = 0; i < frames->runs.len && !reference.len; i++) {
        array_each (frame, &frames->runs.items[i].main) {
            uint32_t *number = map_slot(&reference, frame->work_signature);
            *number = *number == MAP_NONE ? frame->number : MAP_SEVERAL;
        }
    }
    int32_t lowest = 0;
    array_each (run, &frames->runs) {
        shift_run(run, find_offset(&reference, run));
        lowest = run->offset < lowest ? run->offset : lowest;
    }
    array_each (run, &frames->runs)
        shift_run(run, -lowest);
    map_finish(&reference);
}

/* ---- Warm-up ---- */

/* Of the later half of a run. */
struct pace {
    double usual_ns, slowest_ns;
};

/* How many times its usual time a side's median run takes over a frame. A frame that is no slower
 * than some later one is a recurring hitch, and counts as 1. */
static double slowness(const struct frames *frames, const struct pace *pace, enum side side,
                       uint32_t position)
{
    numbers ratios = {0};
    array_each (run, &frames->runs) {
        if (run->side == side && position < run->main.len / 3 && pace->usual_ns > 0) {
            double ns = run->main.items[position].busy_ns;
            array_add(&ratios, ns > CLEARLY_LONGER * pace->slowest_ns ? ns / pace->usual_ns : 1);
        }
        pace++;
    }
    return take_median(&ratios);
}

/* The first frame, and then those that are slow on both sides, and about equally so. */
static uint32_t count_warmup(const struct frames *frames)
{
    ARRAY(struct pace) paces = {0};
    array_reserve(&paces, frames->runs.len);
    array_each (run, &frames->runs) {
        numbers times = {0};
        double slowest_ns = 0;
        for (size_t i = run->main.len / 2; i < run->main.len; i++)
            slowest_ns = fmax(slowest_ns, *array_push(&times, run->main.items[i].busy_ns));
        array_add(&paces, (struct pace){take_median(&times), slowest_ns});
    }
    uint32_t warmup = 1;
    for (;; warmup++) {
        double a = slowness(frames, paces.items, SIDE_A, warmup);
        double b = frames->run_count[SIDE_B] ? slowness(frames, paces.items, SIDE_B, warmup) : a;
        if (!(a > CLEARLY_LONGER && b > CLEARLY_LONGER && fmax(a / b, b / a) < CLEARLY_LONGER))
            break;
    }
    array_finish(&paces);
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
    if (frame->siblings >= FEWEST_FRAMES_TO_MERGE && frame->position + 1 == frame->siblings)
        return map_get(seen, frame->signature) == MAP_NONE ? OMITTED_LAST : KEPT;
    if (loads_scene(frame))
        return OMITTED_WARMUP;
    *map_slot(seen, frame->signature) = 0;
    return KEPT;
}

/* An odd frame goes only if the other side has one like it, or if it is a last one cut short. */
static void omit_odd_frames(struct frames *frames)
{
    struct map seen = {0}, odd = {0};
    ARRAY(struct frame *) found = {0};
    array_each (frame, &frames->list) {
        if (frame->omitted || !(frame->omitted = find_oddity(frame, &seen)))
            continue;
        *map_slot(&odd, hash_number(frame->omitted * SIDES + frame->side, frame->len)) = 0;
        array_add(&found, frame);
    }
    array_each (item, &found) {
        struct frame *frame = *item;
        uint64_t counterpart = hash_number(frame->omitted * SIDES + !frame->side, frame->len);
        bool cut_short = frame->omitted == OMITTED_LAST && frame->busy_ns < frame[-1].busy_ns &&
                         (frame->damaged || frame->len < frame[-1].len);
        if (!cut_short && frames->run_count[SIDE_B] && map_get(&odd, counterpart) == MAP_NONE)
            frame->omitted = KEPT;
    }
    array_finish(&found);
    map_finish(&seen);
    map_finish(&odd);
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

/* First frames are noisy, so only that counts by which B's runs exceed nine in ten of A's. One wild
 * run may be the machine, so B's worst is left out. */
struct warmup_cost frames_weigh_warmup(const struct frames *frames)
{
    enum { FEWEST_RUNS_TO_WEIGH = 3 };
    /* The mean of each run's kept frames, and what its warm-up and odd frames would add to that. */
    numbers kept[SIDES] = {0}, extra[SIDES] = {0}, *a = &extra[SIDE_A], *b = &extra[SIDE_B];
    array_each (run, &frames->runs) {
        if (!run->main.len)
            continue;
        double ns = *array_push(&kept[run->side], mean_time(run, 1, run->side, 1u << KEPT));
        array_add(&extra[run->side], mean_time(run, 1, run->side, ~(1u << OMITTED_UNSHARED)) - ns);
    }
    double a_ns = take_median(&kept[SIDE_A]), b_ns = take_median(&kept[SIDE_B]);
    struct warmup_cost cost = {0};
    if (a->len >= FEWEST_RUNS_TO_WEIGH && b->len >= FEWEST_RUNS_TO_WEIGH) {
        sort_doubles(a->items, a->len);
        sort_doubles(b->items, b->len);
        double beyond_ns = -sorted_quantile(a->items, a->len, 0.9);
        for (size_t i = 0; i + 1 < b->len; i++)
            beyond_ns += b->items[i] / (double)(b->len - 1);
        cost = (struct warmup_cost){100 * (b_ns / a_ns - 1), 100 * ((b_ns + beyond_ns) / a_ns - 1)};
    }
    array_finish(a);
    array_finish(b);
    return cost;
}

/* ---- Runs of unequal length ---- */

static double usual_length(const struct frames *frames, enum side side)
{
    numbers lengths = {0};
    array_each (run, &frames->runs) {
        if (run->side == side && run->main.len)
            array_add(&lengths, (double)run->main.len);
    }
    return take_median(&lengths);
}

/* What the runs have in common, and how much they differ. */
struct extent {
    uint32_t first, last;
    bool shifted, warms_up;
    double fewest, most, shortest_ns, longest_ns;
};

/* A run of less than half its side's usual length has failed early, and must not cut the others. */
static struct extent measure_extent(const struct frames *frames)
{
    const double usual[SIDES] = {usual_length(frames, SIDE_A), usual_length(frames, SIDE_B)};
    struct extent all = {.last = UINT32_MAX, .fewest = INFINITY, .shortest_ns = INFINITY};
    array_each (run, &frames->runs) {
        if (!(2 * (double)run->main.len >= usual[run->side]))
            continue;
        const struct frame *first = run->main.items, *last = array_last(&run->main);
        double ns = (double)last->source->start_ns - (double)first->source->start_ns;
        all.first = first->number > all.first ? first->number : all.first;
        all.last = last->number < all.last ? last->number : all.last;
        all.shifted |= run->offset != 0;
        all.warms_up |= first->omitted != KEPT;
        all.fewest = fmin(all.fewest, last->siblings);
        all.most = fmax(all.most, last->siblings);
        all.shortest_ns = fmin(all.shortest_ns, ns);
        all.longest_ns = fmax(all.longest_ns, ns);
    }
    return all;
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
                other |=
                    !++*map_slot(&outlines, frame_key(frame, i, BY_NAME | BY_FORM)) && unshared;
        }
    }
    map_finish(&seen);
    map_finish(&outlines);
    return other;
}

/* How many times as long a side's mean frame would be with its unshared frames. */
static double rise_with_unshared(const struct frames *frames, enum side side)
{
    const struct run *runs = frames->runs.items;
    return mean_time(runs, frames->runs.len, side, 1u << KEPT | 1u << OMITTED_UNSHARED) /
           mean_time(runs, frames->runs.len, side, 1u << KEPT);
}

struct unshared frames_omit_unshared(struct frames *frames, bool in_turns)
{
    struct extent all = measure_extent(frames);
    /* A program that stops after some seconds makes runs that are far more alike in time than in
     * their number of frames. Its frames differ from run to run, but its whole runs are alike. */
    struct unshared unshared = {.by_the_clock =
                                    !in_turns && !all.shifted && all.shortest_ns > 0 &&
                                    all.longest_ns / all.shortest_ns < sqrt(all.most / all.fewest)};
    if (unshared.by_the_clock ||
        (uint64_t)all.first + FEWEST_FRAMES_TO_MERGE > (uint64_t)all.last + 1)
        return unshared;

    /* One frame more goes at the start, where it is the warm-up of the run that begins last. */
    bool any = false;
    array_each (frame, &frames->list) {
        if (frame->lane == frames->main_lane && !frame->omitted &&
            (frame->number < all.first + all.warms_up || frame->number > all.last)) {
            frame->omitted = OMITTED_UNSHARED;
            any = true;
        }
    }
    unshared.other_work = any && unshared_frames_hold_other_work(frames);
    double rise = rise_with_unshared(frames, SIDE_B) / fmax(1, rise_with_unshared(frames, SIDE_A));
    unshared.percent = 100 * (rise - 1);
    return unshared;
}

/* ---- Runs that follow the ordinary ones ---- */

/* The shift that lines up a side's frames with the other's, if all its runs agree on one. */
static int32_t usual_offset(const struct frames *frames, enum side side)
{
    const struct run *first = NULL;
    array_each (run, &frames->runs) {
        if (run->side != side || !run->main.len)
            continue;
        first = first ? first : run;
        if (run->offset != first->offset)
            return 0;
    }
    return first ? first->offset : 0;
}

/* A whole run counts its frames from its first. An untimed one may hold only some of them. */
static uint64_t moment_of(const struct frame *frame, bool untimed)
{
    return untimed ? frame_origin(frame)
                   : hash_number(frame->lane * SIDES + frame->side, frame->position);
}

void frames_follow(struct frames *frames, bool untimed)
{
    if (!frames->list.len)
        return;
    struct map omissions = {0}; /* the least at each moment, since KEPT comes first */
    array_each (frame, &frames->guide->list) {
        uint32_t *omission = map_slot(&omissions, moment_of(frame, untimed));
        *omission = frame->omitted < *omission ? frame->omitted : *omission;
    }
    enum omission beyond = untimed ? OMITTED_UNSHARED : KEPT;
    array_each (frame, &frames->list) {
        uint32_t omission = map_get(&omissions, moment_of(frame, untimed));
        frame->omitted = omission < OMITTED_UNSHARED ? (enum omission)omission : beyond;
    }
    array_each (run, &frames->runs)
        shift_run(run, usual_offset(frames->guide, run->side));
    map_finish(&omissions);
}
