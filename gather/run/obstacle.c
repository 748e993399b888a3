/* Finds out from a workload's first runs that it cannot take turns. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "gather/run/turns.h"

/* Turns end any overlap between the CPU and the GPU, which can double a run's own time. */
#define MOST_SLOWING 3.0
/* A program that does a fixed amount of work differs from run to run by far less than this share,
 * and one that runs for a fixed time does half as much in turns. */
#define MOST_DIFFERENCE 0.2
enum { FEW = 4 };

static char *find_no_contact(const struct run *run)
{
    if (run->seat.error)
        return xasprintf("the results folder cannot hold a socket (%s)", strerror(run->seat.error));
    return run->seat.path && !run->seat.reached && run->trace && run->trace->spans
               ? xstrdup("it writes its own trace, or runs on another machine")
               : NULL;
}

static char *find_clash(const struct run *run)
{
    if (run->seat.stalls)
        return xstrdup("it stood still beside another run, so it may not run twice at once");
    bool worked_alone = run->step.series->has_worked;
    if (!run->record.failure || run->cannot_write || run->gpu_fault ||
        run->failure_kind == FAILURE_CHANGED || (!worked_alone && run->measuring->warmup))
        return NULL;
    if (run->log.out_of_video_memory)
        return xstrdup("its runs do not fit in video memory together");
    /* A crash or a lost device in mid-run is a fault that the user must hear of. */
    bool refused = worked_alone && !run->record.signal && !(run->trace && run->trace->device_lost);
    return refused || run_clashed(run)
               ? xasprintf("it may not run twice at once (%s)", run->record.failure)
               : NULL;
}

static bool differ_much(uint64_t a, uint64_t b)
{
    double difference = fabs((double)a - (double)b);
    return difference > FEW && difference > MOST_DIFFERENCE * (double)(a > b ? a : b);
}

static char *find_change_from_warm_up(const struct run *run)
{
    const struct warm_up *alone = &run->step.series->warm_up;
    const struct record *now = &run->record;
    if (!now->succeeded || !alone->spans || run->step.variant.name)
        return NULL;
    bool by_frames = differ_much(alone->frames, now->trace_frames);
    if (by_frames || differ_much(alone->spans, now->trace_spans))
        return xasprintf("it moves by the clock (%" PRIu64 " %s alone, %" PRIu64 " in turns)",
                         by_frames ? alone->frames : alone->spans, by_frames ? "frames" : "spans",
                         by_frames ? now->trace_frames : now->trace_spans);
    double seconds = (double)now->duration_ns / 1e9;
    if (seconds > MOST_SLOWING * alone->seconds + process_grace())
        return xasprintf(
            "it is %.0f times as slow beside another run, as when video memory is short",
            seconds / alone->seconds);
    return NULL;
}

/* Timed runs that took turns cannot be mixed with others, so the first loop settles it. */
static bool are_on_trial(const struct turns *turns)
{
    const struct job *job = turns->steps->job;
    array_each (series, &job->series) {
        if (series->has_runs)
            return false;
    }
    return job->workload->measuring.turns && !turns->context->plan->settings->turns;
}

void turns_mark_if_unused(struct turns *turns)
{
    bool unused = are_on_trial(turns), traced = false;
    for (struct run *run = turns->runs; unused && run < turns->runs + turns->started; run++) {
        unused = run->record.started && !run->seat.reached && !run->seat.stalls;
        const struct scan *trace = unused ? spool_update(&run->spool) : NULL;
        traced |= trace && trace->spans;
    }
    for (size_t i = 0; unused && traced && i < turns->started; i++)
        turns->runs[i].step.in_turns = false;
}

char *turns_find_obstacle(const struct turns *turns)
{
    static char *(*const finders[])(const struct run *) = {find_no_contact, find_clash,
                                                           find_change_from_warm_up};
    size_t count = !are_on_trial(turns) ? 0 : turns->runs->step.in_turns ? COUNT_OF(finders) : 1;
    char *obstacle = NULL;
    for (size_t i = 0; i < count; i++) {
        for (const struct run *run = turns->runs; !obstacle && run < turns->runs + turns->started;
             run++)
            obstacle = finders[i](run);
    }
    return obstacle;
}
