#include "compare/match/event.h"

#include <math.h>
#include <stdlib.h>

const char *frame_model_name(enum frame_model model)
{
    static const char *const names[] = {
        [FRAMES_REPEATED] = "repeated", [FRAMES_REPLAY] = "replay", [FRAMES_LIVE] = "live"};
    return names[model];
}

double samples_run_mean(const struct samples *samples, uint32_t run)
{
    uint32_t first = samples->run_start[run], end = samples->run_start[run + 1];
    double sum = 0;
    for (uint32_t i = first; i < end; i++)
        sum += samples->ns[i];
    return end > first ? sum / (end - first) : NAN;
}

void event_finish(struct event *event)
{
    for (int side = 0; side < SIDES; side++) {
        free(event->sides[side].params);
        free(event->sides[side].samples.ns);
        free(event->sides[side].samples.run_start);
    }
}
