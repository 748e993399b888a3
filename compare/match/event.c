#include "compare/match/event.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

const char *frame_model_name(enum frame_model model)
{
    static const char *const names[] = {
        [FRAMES_REPEATED] = "repeated", [FRAMES_REPLAY] = "replay", [FRAMES_LIVE] = "live"};
    return names[model];
}

void samples_init(struct samples *samples, uint32_t runs, size_t most)
{
    *samples = (struct samples){xreallocarray(NULL, most, sizeof(*samples->ns)),
                                xcalloc(runs + 1, sizeof(*samples->run_start)), .runs = runs};
}

void samples_init_numbered(struct samples *samples, uint32_t runs, size_t most)
{
    samples_init(samples, runs, most + (most + 1) / 2);
    samples->frame = (uint32_t *)(samples->ns + most);
}

void samples_close(struct samples *samples)
{
    for (uint32_t run = 0; run < samples->runs; run++) {
        if (!samples->run_start[run + 1])
            samples->run_start[run + 1] = samples->run_start[run];
    }
}

void samples_empty_run(struct samples *samples, uint32_t run)
{
    uint32_t count = samples_run_len(samples, run);
    if (!count)
        return;
    uint32_t first = samples->run_start[run], later = samples->len - first - count;
    memmove(samples->ns + first, samples->ns + first + count, later * sizeof(double));
    if (samples->frame)
        memmove(samples->frame + first, samples->frame + first + count, later * sizeof(uint32_t));
    samples->len -= count;
    while (run++ < samples->runs)
        samples->run_start[run] -= count;
}

void samples_finish(struct samples *samples)
{
    free(samples->ns);
    free(samples->run_start);
}

static double mean_between(const struct samples *samples, uint32_t first, uint32_t end)
{
    double sum = 0;
    for (uint32_t i = first; i < end; i++)
        sum += samples->ns[i];
    return end > first ? sum / (end - first) : NAN;
}

double samples_run_mean(const struct samples *samples, uint32_t run)
{
    return mean_between(samples, samples->run_start[run], samples->run_start[run + 1]);
}

double samples_mean(const struct samples *samples)
{
    return mean_between(samples, 0, samples->len);
}

void event_finish(struct event *event)
{
    for (int side = 0; side < SIDES; side++) {
        free(event->sides[side].params);
        samples_finish(&event->sides[side].samples);
        for (uint32_t i = 0; i < event->variant_count; i++)
            samples_finish(&event->variants[i][side]);
    }
    free(event->variants);
}
