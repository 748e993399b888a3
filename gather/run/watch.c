/* Decides when a run is over. */
#include <poll.h>

#include "gather/host/interrupt.h"
#include "gather/run/run.h"

enum {
    TICK_MILLISECONDS = 50,
    /* Rows of one queue may trail those of another. So a run goes on past its frame limit for this
     * many frames, or for SETTLE_SECONDS, which is more than the layer ever holds a row back. */
    SETTLE_FRAMES = 8,
};
#define SETTLE_SECONDS 0.6

/* How long a launcher gets to start a workload that writes a trace. */
static double launch_seconds(void)
{
    return 5 * process_grace();
}

/* How long a workload gets to finish its first frame before the user is warned. */
static double first_frame_seconds(void)
{
    return 1.5 * launch_seconds();
}

/* A trace that is long enough, but whose writer has exited, may be a helper's. The run then lasts
 * until no process has written a trace for a while. */
static bool no_writer_follows(const struct run *run, struct watch *watch, double now)
{
    array_each (trace, &run->spool.traces) {
        if (spool_writer_lives(trace))
            watch->writers_gone = 0;
    }
    if (watch->writers_gone == 0)
        watch->writers_gone = now;
    return now - watch->writers_gone > launch_seconds();
}

static bool has_enough_frames(struct run *run, struct watch *watch, double now)
{
    const struct scan *trace = spool_update(&run->spool);
    uint64_t reached = trace && trace->frames ? trace->last_frame - trace->first_frame : 0;
    if (reached >= run->frames_to_keep) {
        if (spool_writer(trace) > 0 && !spool_writer_lives(trace))
            return no_writer_follows(run, watch, now);
        if (watch->limit_passed == 0)
            watch->limit_passed = now;
        return reached >= run->frames_to_keep + SETTLE_FRAMES ||
               now - watch->limit_passed > SETTLE_SECONDS;
    }
    if (reached == 0 && !watch->warned && now - watch->started > first_frame_seconds()) {
        watch->warned = true;
        run->warning =
            xasprintf("%s has not finished a frame in %g s, so --stop-after may never end it; %s",
                      run->step.series->workload->name, first_frame_seconds(),
                      trace ? "if it does not present, use --frame-end submit" : "add --timeout");
    }
    return false;
}

/* A launcher may exit and leave the real workload running. */
static bool workload_outlives_command(struct run *run, struct watch *watch, double now)
{
    if (!process_succeeded(&run->process))
        return false;
    if (watch->exited == 0)
        watch->exited = now;
    if (now - watch->exited < process_grace())
        return true;
    const struct scan *trace = spool_update(&run->spool);
    if (!trace)
        return now - watch->exited < launch_seconds();
    return spool_writer_lives(trace);
}

static enum ending find_ending(struct run *run, double now)
{
    struct watch *watch = &run->watch;
    /* This comes first because a batch system signals the workload too, which may then exit with 0
     * before it has done all its work. */
    if (interrupt_pending())
        return ENDED_BY_INTERRUPT;
    if (run->process.gone || (run->process.exited && !workload_outlives_command(run, watch, now)))
        return ENDED_BY_ITSELF;
    if (run->frames_to_keep && has_enough_frames(run, watch, now))
        return ENDED_AT_FRAME_LIMIT;
    if (run->measuring->timeout > 0 && now - watch->started > run->measuring->timeout) {
        if (watch->limit_passed > 0)
            return ENDED_AT_FRAME_LIMIT;
        if (!run->process.exited || now - watch->exited > process_grace())
            return ENDED_BY_TIMEOUT;
    }
    return NOT_ENDED;
}

bool run_poll(struct run *run, double now)
{
    process_update(&run->process, 0);
    if (!run->ending && (run->ending = find_ending(run, now)))
        process_end(&run->process);
    return !run->process.gone;
}

void runs_wait(const struct run *runs, size_t count)
{
    ARRAY(struct pollfd) channels = {0};
    for (const struct run *run = runs; run < runs + count; run++) {
        if (!run->process.gone)
            array_add(&channels, (struct pollfd){run->process.channel, POLLIN, 0});
    }
    if (channels.len)
        poll(channels.items, channels.len, TICK_MILLISECONDS);
    array_finish(&channels);
}
