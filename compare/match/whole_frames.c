#include "compare/match/whole_frames.h"

#include <math.h>

/* Passes repeat alike if their counts agree to this share. */
#define ALIKE_COUNTS 0.1
/* Work that runs less often than this sets the program up, and does not grow with its length. */
enum { FEWEST_REPETITIONS = 4 };

static bool lost_time(const struct frame *frame)
{
    return frame->holed || frame_source(frame)->damaged;
}

/* The frames of the device that has most are the run's. Other devices' time is spread over them. */
static void collect_run(struct frame_samples *samples, const struct frame *first,
                        const struct frame *end, uint32_t main_lane)
{
    double frames = 0, sound = 0, others_ns = 0, others_untimed_ns = 0;
    bool has_main = false;
    for (const struct frame *frame = first; frame < end; frame++)
        has_main |= frame->lane == main_lane;
    main_lane = has_main ? main_lane : first->lane;
    for (const struct frame *frame = first; frame < end; frame++) {
        bool is_main = frame->lane == main_lane;
        frames += is_main;
        sound += is_main && !lost_time(frame);
        others_ns += is_main ? 0 : frame->busy_ns;
        others_untimed_ns += is_main ? 0 : frame->untimed_ns;
    }
    samples->run_frames[first->run] = frames;

    for (const struct frame *frame = first; frame < end; frame++) {
        if (frame->lane != main_lane)
            continue;
        /* Damage that is in most frames belongs to the driver's way of writing them. */
        if (!lost_time(frame) || 2 * sound < frames) {
            samples_add(&samples->gpu_time, frame->run, frame->busy_ns + others_ns / frames);
            samples_add(&samples->untimed, frame->run,
                        frame->untimed_ns + others_untimed_ns / frames);
        }
        bool has_next = frame + 1 < end && frame[1].position == frame->position + 1;
        double ns = has_next ? frame_source(frame)->frame_time_ns : NAN;
        if (!isnan(ns))
            samples_add(&samples->frame_time, frame->run, ns);
    }
}

void whole_frames_collect(struct matching *matching, const struct frames *frames)
{
    array_each (frame, &frames->list)
        matching->tallies[frame->side].frames++;
    for (int side = 0; side < SIDES; side++) {
        struct frame_samples *samples = &matching->frames[side];
        size_t most = matching->tallies[side].frames;
        samples_init(&samples->gpu_time, frames->runs[side], most);
        samples_init(&samples->untimed, frames->runs[side], most);
        samples_init(&samples->frame_time, frames->runs[side], most);
        samples->run_frames = xcalloc(frames->runs[side], sizeof(*samples->run_frames));
    }
    for (size_t first = 0, end = 1; first < frames->list.len; first = end++) {
        const struct frame *list = frames->list.items;
        while (end < frames->list.len && list[end].run_trace == list[first].run_trace)
            end++;
        collect_run(&matching->frames[list[first].side], list + first, list + end,
                    frames->main_lane);
    }
    for (int side = 0; side < SIDES; side++) {
        samples_close(&matching->frames[side].gpu_time);
        samples_close(&matching->frames[side].untimed);
        samples_close(&matching->frames[side].frame_time);
    }
}

static double mean_count(const struct samples *samples)
{
    double runs = 0;
    for (uint32_t run = 0; run < samples->runs; run++)
        runs += samples_run_len(samples, run) > 0;
    return runs > 0 ? samples->len / runs : 0;
}

/* How many times as often as in A a run repeats its passes; 1 unless several do, and all alike. */
static double count_repetitions(const struct events *passes, enum side side, uint32_t run)
{
    double fewest = INFINITY, most = 0, own = 0, usual = 0, found = 0;
    array_each (pass, passes) {
        double in_a = mean_count(&pass->sides[SIDE_A].samples);
        if (in_a < FEWEST_REPETITIONS || !pass->sides[SIDE_B].present)
            continue;
        double count = samples_run_len(&pass->sides[side].samples, run);
        fewest = fmin(fewest, (count + 1) / in_a);
        most = fmax(most, (count - 1) / in_a);
        own += count;
        usual += in_a;
        found++;
    }
    return found > 1 && own > 0 && most <= fewest * (1 + ALIKE_COUNTS) ? own / usual : 1;
}

static void scale_run(struct samples *samples, uint32_t run, double factor)
{
    for (uint32_t i = samples->run_start[run]; i < samples->run_start[run + 1]; i++)
        samples->ns[i] *= factor;
}

void whole_frames_even_repetitions(struct matching *matching)
{
    double sum = 0, runs = 0;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        struct frame_samples *samples = &matching->frames[side];
        for (uint32_t run = 0; run < samples->gpu_time.runs; run++) {
            double repetitions = count_repetitions(&matching->passes, side, run);
            scale_run(&samples->gpu_time, run, 1 / repetitions);
            scale_run(&samples->untimed, run, 1 / repetitions);
            samples->run_frames[run] *= repetitions;
            sum += side == SIDE_B && samples->run_frames[run] > 0 ? repetitions : 0;
            runs += side == SIDE_B && samples->run_frames[run] > 0;
        }
    }
    matching->repetitions = sum != runs ? sum / runs : 0;
}
