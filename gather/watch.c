/* Starts a run's command and decides when the run is over. */
#include "common/diag.h"
#include "gather/clock.h"
#include "gather/interrupt.h"
#include "gather/run.h"

enum {
    TICK_MILLISECONDS = 50,
    /* Rows of one queue may trail those of another, by at most a few frames or the layer's delay.
     */
    SETTLE_FRAMES = 8,
    /* How long processes that outlive the command get to show that they are the workload. */
    LINGER_SECONDS = 2,
    LINGER_SECONDS_WITHOUT_TRACE = 10,
    PATIENCE_SECONDS = 15,
};
#define SETTLE_SECONDS 0.6

/* Times at which things were first seen; 0 until then. */
struct watch {
    double started, limit_passed, exited, writers_gone;
    bool warned;
};

/* A trace that is long enough but finished may be a helper's, with the workload yet to come. */
static bool no_writer_follows(const struct run *run, struct watch *watch, double now)
{
    array_each (trace, &run->spool.traces) {
        if (spool_writer_lives(trace))
            watch->writers_gone = 0;
    }
    if (watch->writers_gone == 0)
        watch->writers_gone = now;
    return now - watch->writers_gone > LINGER_SECONDS_WITHOUT_TRACE;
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
    if (reached == 0 && !watch->warned && now - watch->started > PATIENCE_SECONDS) {
        watch->warned = true;
        progress_clear(&run->bench->progress);
        diag_warn("%s has not finished a frame in %d s, so --stop-after may never end it; %s",
                  run->step->series->workload->name, PATIENCE_SECONDS,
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
    if (now - watch->exited < LINGER_SECONDS)
        return true;
    const struct scan *trace = spool_update(&run->spool);
    if (!trace)
        return now - watch->exited < LINGER_SECONDS_WITHOUT_TRACE;
    return spool_writer_lives(trace);
}

static enum ending await_ending(struct run *run)
{
    struct watch watch = {.started = clock_seconds()};
    for (;;) {
        process_wait(&run->process, TICK_MILLISECONDS);
        double now = clock_seconds();
        /* Even after a clean exit: a batch system signals the workload too, which then quits early.
         */
        if (interrupt_pending())
            return ENDED_BY_INTERRUPT;
        if (run->process.gone ||
            (run->process.exited && !workload_outlives_command(run, &watch, now)))
            return ENDED_BY_ITSELF;
        if (run->frames_to_keep && has_enough_frames(run, &watch, now))
            return ENDED_AT_FRAME_LIMIT;
        if (run->measuring->timeout > 0 && now - watch.started > run->measuring->timeout) {
            if (watch.limit_passed > 0)
                return ENDED_AT_FRAME_LIMIT;
            if (!run->process.exited || now - watch.exited > LINGER_SECONDS)
                return ENDED_BY_TIMEOUT;
        }
        progress_tick(&run->bench->progress);
    }
}

void run_watch(struct run *run, int output)
{
    struct bench *bench = run->bench;
    const struct series *series = run->step->series;
    struct strings command = {0};
    series_command(series, &command);

    free(kernel_log_next_fault(&bench->kernel_log));
    sensors_read_before(&bench->sensors, &run->record.sensors);
    run->record.started = clock_date();
    double started = clock_seconds();

    process_start(&run->process,
                  &(struct launch){&command, &run->environment, series->workload->folder, output});
    run->ending = await_ending(run);
    process_end(&run->process);

    run->record.duration_ns = (uint64_t)((clock_seconds() - started) * 1e9);
    run->record.finished = clock_date();
    sensors_read_after(&bench->sensors, &run->record.sensors);
    run->gpu_fault = kernel_log_next_fault(&bench->kernel_log);
    strings_finish(&command);
}
