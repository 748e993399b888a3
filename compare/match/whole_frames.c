/* The samples of whole frames: their GPU time, and the time from one to the next. */
#include <math.h>

#include "compare/match/frames.h"

static void add(struct samples *samples, const struct frame *frame, double ns)
{
    samples->frame[samples->len] = frame->number;
    samples_add(samples, frame->run, ns);
}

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
    samples->lost_share += frames - sound;

    for (const struct frame *frame = first; frame < end; frame++) {
        if (frame->lane != main_lane)
            continue;
        /* Damage that is in most frames belongs to the driver's way of writing them. */
        if (!lost_time(frame) || 2 * sound < frames) {
            add(&samples->gpu_time, frame, frame->busy_ns + others_ns / frames);
            add(&samples->untimed, frame, frame->untimed_ns + others_untimed_ns / frames);
        }
        bool has_next = frame + 1 < end && frame[1].position == frame->position + 1;
        if (has_next && !isnan(frame_source(frame)->frame_time_ns))
            add(&samples->frame_time, frame, frame_source(frame)->frame_time_ns);
    }
}

static void collect_side(struct frame_samples *samples, const struct frame *first,
                         const struct frame *end, uint32_t runs, uint32_t main_lane)
{
    struct samples *kinds[] = {&samples->gpu_time, &samples->untimed, &samples->frame_time};
    size_t count = (size_t)(end - first);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        samples_init(kinds[i], runs, count);
        kinds[i]->frame = xreallocarray(NULL, count, sizeof(uint32_t));
    }
    samples->run_frames = xcalloc(runs, sizeof(*samples->run_frames));
    for (const struct frame *next = first; first < end; first = next) {
        while (next < end && next->run == first->run)
            next++;
        collect_run(samples, first, next, main_lane);
    }
    samples->lost_share /= count ? (double)count : 1;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        samples_close(kinds[i]);
}

void frames_collect(const struct frames *frames, struct frame_samples samples[SIDES])
{
    const struct frame *first = frames->list.items, *of_b = first, *end = first + frames->list.len;
    while (of_b < end && of_b->side == SIDE_A)
        of_b++;
    collect_side(&samples[SIDE_A], first, of_b, frames->runs[SIDE_A], frames->main_lane);
    collect_side(&samples[SIDE_B], of_b, end, frames->runs[SIDE_B], frames->main_lane);
}
