/* The samples of whole frames: their GPU time, and the time from one to the next. */
#include <math.h>

#include "compare/match/frames.h"

static bool lost_time(const struct frame *frame)
{
    return frame->source->holed || frame->source->damaged;
}

/* The frames of the device that has most are the run's. Other devices' time is spread over them.
 * Returns how many frames of any device are kept. */
static size_t collect_run(struct frame_samples *samples, const struct run *run)
{
    uint32_t lane = run->main.len ? run->main.items->lane : 0;
    double frames = 0, sound = 0, others_ns = 0, others_untimed_ns = 0;
    size_t kept = 0;
    array_each (frame, &run->frames) {
        if (frame->omitted)
            continue;
        kept++;
        frames += frame->lane == lane;
        sound += frame->lane == lane && !lost_time(frame);
        others_ns += frame->lane == lane ? 0 : frame->busy_ns;
        others_untimed_ns += frame->lane == lane ? 0 : frame->untimed_ns;
    }
    samples->run_frames[run->number] = frames;
    samples->lost_share += frames - sound;

    array_each (frame, &run->frames) {
        if (frame->omitted || frame->lane != lane)
            continue;
        /* Damage that is in most frames belongs to the driver's way of writing them. */
        if (!lost_time(frame) || 2 * sound < frames) {
            frame_sample(&samples->gpu_time, frame, frame->busy_ns + others_ns / frames);
            frame_sample(&samples->untimed, frame, frame->untimed_ns + others_untimed_ns / frames);
        }
        bool has_next = frame->position + 1 < frame->siblings && !frame[1].omitted;
        if (has_next && !isnan(frame->source->frame_time_ns))
            frame_sample(&samples->frame_time, frame, frame->source->frame_time_ns);
    }
    return kept;
}

static struct frame_samples collect_side(const struct frames *frames, enum side side)
{
    uint32_t runs = frames->run_count[side];
    struct frame_samples samples = {.run_frames = xcalloc(runs, sizeof(double)), .slowdown = 1};
    struct samples *kinds[] = {&samples.gpu_time, &samples.untimed, &samples.frame_time};
    size_t kept = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        samples_init_numbered(kinds[i], runs, frames->list.len);
    array_each (run, &frames->runs)
        kept += run->side == side ? collect_run(&samples, run) : 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        samples_close(kinds[i]);
    samples.lost_share /= kept ? (double)kept : 1;
    return samples;
}

void frames_collect(const struct frames *frames, struct frame_samples samples[SIDES])
{
    for (enum side side = SIDE_A; side < SIDES; side++)
        samples[side] = collect_side(frames, side);
}

/* Sets the slowdown, from the loops that have both. Returns whether at least half have a bare run:
 * a few are only a check, and must not stand in for many ordinary runs. */
static bool check_bare(struct frame_samples *stamped, const struct frame_samples *bare)
{
    double with_ns = 0, without_ns = 0;
    uint32_t stamped_runs = 0, bare_runs = 0;
    for (uint32_t run = 0; run < stamped->gpu_time.runs; run++) {
        double with = samples_run_mean(&stamped->gpu_time, run);
        double without = samples_run_mean(&bare->gpu_time, run);
        stamped_runs += isnan(with) ? 0 : 1;
        bare_runs += isnan(without) ? 0 : 1;
        with_ns += isnan(with + without) ? 0 : with;
        without_ns += isnan(with + without) ? 0 : without;
    }
    stamped->slowdown = without_ns > 0 ? with_ns / without_ns : 1;
    return 2 * bare_runs >= stamped_runs;
}

static void swap(struct samples *one, struct samples *other)
{
    struct samples held = *one;
    *one = *other;
    *other = held;
}

bool frames_collect_bare(const struct frames *bare, struct frame_samples samples[SIDES])
{
    struct frame_samples own[SIDES];
    bool enough = true;
    frames_collect(bare, own);
    for (enum side side = SIDE_A; side < SIDES; side++)
        enough &= check_bare(&samples[side], &own[side]);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (enough) {
            swap(&samples[side].gpu_time, &samples[side].stamped_gpu_time);
            swap(&samples[side].gpu_time, &own[side].gpu_time);
            swap(&samples[side].frame_time, &own[side].frame_time);
            samples[side].lost_share = own[side].lost_share;
        }
        frame_samples_finish(&own[side]);
    }
    return enough;
}

void frame_samples_finish(struct frame_samples *samples)
{
    samples_finish(&samples->gpu_time);
    samples_finish(&samples->stamped_gpu_time);
    samples_finish(&samples->untimed);
    samples_finish(&samples->frame_time);
    free(samples->run_frames);
}
