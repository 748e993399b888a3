#include "compare/match/overlap.h"

#include <math.h>

#include "common/map.h"
#include "common/order.h"

/* A run's times are compared with the other side's in this many stretches. Passes can rise and fall
 * so that their sum is flat, so they are followed apart, hashed into this many channels. */
enum { STRETCHES = 8, CHANNELS = 32 };
/* Runs are cut only where their whole courses differ by this share, in the root of the mean square,
 * and cutting them at least halves that square. */
#define LEAST_MISFIT 0.003
#define CLEARLY_BETTER 0.5

/* The position of each frame whose work is unlike any other's in the run. */
static void index_work(struct map *positions, const struct frame *first)
{
    for (uint32_t i = 0; i < first->siblings; i++) {
        uint32_t *position = map_slot(positions, first[i].work_signature);
        *position = *position == MAP_NONE ? i : MAP_SEVERAL;
    }
}

/* The shift that makes most of a run's frames do the same work as those of the reference run. */
static int32_t find_offset(const struct map *reference, const struct frame *first)
{
    struct map votes = {0};
    int32_t offset = 0;
    for (uint32_t i = 0; i < first->siblings; i++) {
        uint32_t position = map_get(reference, first[i].work_signature);
        if (position >= MAP_SEVERAL)
            continue;
        uint32_t count = ++*map_slot(&votes, hash_number(0, position - i)) + 1;
        if (count >= FEWEST_FRAMES_TO_MERGE && 2 * count > first->siblings)
            offset = (int32_t)(position - i);
    }
    map_finish(&votes);
    return offset;
}

static void name_frames(struct frame *first, int32_t offset)
{
    struct map seen = {0};
    for (struct frame *frame = first; frame < first + first->siblings; frame++) {
        /* A number comes round again when a second device, with no ctx, counts from 0. */
        uint32_t number = frame_source(frame)->number + (uint32_t)offset;
        uint64_t key = (uint64_t)frame->lane << 32 | number;
        frame->identity = hash_number(key, ++*map_slot(&seen, key));
        frame->offset = offset;
    }
    map_finish(&seen);
}

void overlap_line_up(struct frames *frames, bool may_shift)
{
    struct map reference = {0};
    array_each (first, &frames->list) {
        if (first->position)
            continue;
        bool is_main = may_shift && first->lane == frames->main_lane;
        if (is_main && !reference.len)
            index_work(&reference, first);
        name_frames(first, is_main ? find_offset(&reference, first) : 0);
    }
    map_finish(&reference);
}

/* The frames of one run's main lane. */
typedef ARRAY(struct frame *) run_list;

enum cut { KEEP_WHOLE, KEEP_START, KEEP_END };

/* From first up to end, in positions that have their offset added. */
struct range {
    int64_t first, end;
};

/* A run of less than half the usual length has failed early, and must not cut the others. */
static struct range shared_range(const run_list *runs)
{
    struct range range = {INT64_MIN, INT64_MAX};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        ARRAY(double) lengths = {0};
        array_each (run, runs) {
            if ((*run)->side == side)
                array_add(&lengths, (*run)->siblings);
        }
        double usual = median_in_place(lengths.items, lengths.len);
        array_each (run, runs) {
            int64_t first = (*run)->offset, end = first + (*run)->siblings;
            if ((*run)->side != side || 2.0 * (*run)->siblings < usual)
                continue;
            range.first = first > range.first ? first : range.first;
            range.end = end < range.end ? end : range.end;
        }
        array_finish(&lengths);
    }
    return range;
}

/* In the run's own positions. */
static struct range kept_range(const struct frame *run, enum cut cut, struct range shared)
{
    if (cut == KEEP_START)
        return (struct range){shared.first - run->offset, shared.end - run->offset};
    return (struct range){cut == KEEP_END ? run->siblings - (shared.end - shared.first) : 0,
                          run->siblings};
}

/* Each side's mean time in each stretch of the kept frames. */
struct course {
    double ns[CHANNELS][STRETCHES][SIDES];
    double frames[STRETCHES][SIDES];
};

static void follow_run(struct course *course, const struct frame *run, struct range kept)
{
    for (int64_t i = (kept.first > 0 ? kept.first : 0) + 1; i < kept.end && i < run->siblings;
         i++) {
        const struct frame *frame = run + i;
        int64_t stretch = (2 * (i - kept.first) + 1) * STRETCHES / (2 * (kept.end - kept.first));
        course->frames[stretch][frame->side] += !frame->left_out;
        for (uint32_t k = 0; !frame->left_out && k < frame->len; k++) {
            struct shape shape = frame_shape(frame, k);
            uint64_t channel = shape_key(&shape, BY_NAME | BY_FORM) % CHANNELS;
            course->ns[channel][stretch][frame->side] += (double)frame_span(frame, k)->duration_ns;
        }
    }
}

/* How unlike the two sides' times are along the kept frames, apart from a constant factor in each
 * channel: the mean square of the logarithm of their ratio, with each channel weighted by its time.
 */
static double misfit(const run_list *runs, enum cut cut, struct range shared)
{
    struct course course = {0};
    array_each (run, runs)
        follow_run(&course, *run, kept_range(*run, cut, shared));
    double weighted = 0, weights = 0;
    for (int channel = 0; channel < CHANNELS; channel++) {
        double used = 0, sum = 0, squares = 0, weight = 0;
        for (int i = 0; i < STRETCHES; i++) {
            double a = course.ns[channel][i][SIDE_A] / course.frames[i][SIDE_A];
            double b = course.ns[channel][i][SIDE_B] / course.frames[i][SIDE_B];
            if (!(a > 0 && b > 0))
                continue;
            used++;
            sum += log(b / a);
            squares += pow(log(b / a), 2);
            weight += a;
        }
        weighted += used > 1 ? weight * (squares - sum * sum / used) / (used - 1) : 0;
        weights += used > 1 ? weight : 0;
    }
    return weighted / weights;
}

static enum cut choose_cut(const run_list *runs, struct range shared)
{
    double whole = misfit(runs, KEEP_WHOLE, shared), start = misfit(runs, KEEP_START, shared);
    double end = misfit(runs, KEEP_END, shared);
    if (whole > LEAST_MISFIT * LEAST_MISFIT && fmin(start, end) < CLEARLY_BETTER * whole)
        return end < start ? KEEP_END : KEEP_START;
    return KEEP_WHOLE;
}

/* Frame i of each run must then be the one that lies as far from its end. */
static void line_up_ends(const run_list *runs)
{
    array_each (run, runs)
        name_frames(*run, (int32_t)runs->items[0]->siblings - (int32_t)(*run)->siblings);
}

/* One frame more goes at the start, where it is the warm-up of the run that begins last. */
static void leave_out_around(struct frame *run, struct range kept, bool warms_up, size_t *count)
{
    for (struct frame *frame = run; frame < run + run->siblings; frame++) {
        bool outside = frame->position < kept.first + warms_up || frame->position >= kept.end;
        *count += outside && !frame->left_out;
        frame->left_out |= outside;
    }
}

bool overlap_keep_shared(struct frames *frames, bool by_number, struct match_tally tallies[SIDES])
{
    run_list runs = {0};
    bool unequal = false, shifted = false, warms_up = false;
    array_each (first, &frames->list) {
        if (first->position || first->lane != frames->main_lane)
            continue;
        array_add(&runs, first);
        unequal |= first->siblings != runs.items[0]->siblings;
        shifted |= first->offset != 0;
        warms_up |= first->left_out;
    }
    if (!runs.len)
        return true;
    struct range shared = shared_range(&runs);
    bool can_cut = (unequal || shifted) && shared.end - shared.first >= FEWEST_FRAMES_TO_MERGE;
    enum cut cut = !can_cut               ? KEEP_WHOLE
                   : shifted || by_number ? KEEP_START
                                          : choose_cut(&runs, shared);
    bool stretched =
        can_cut && cut == KEEP_WHOLE &&
        misfit(&runs, KEEP_WHOLE, shared) < CLEARLY_BETTER * misfit(&runs, KEEP_START, shared);
    for (size_t i = 0; i < runs.len && cut != KEEP_WHOLE; i++) {
        struct frame *run = runs.items[i];
        leave_out_around(run, kept_range(run, cut, shared), warms_up,
                         &tallies[run->side].unshared_frames);
    }
    if (cut == KEEP_END)
        line_up_ends(&runs);
    array_finish(&runs);
    return !stretched;
}
