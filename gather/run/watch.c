/* Decides when a run is over, and how long its work took. */
#include <math.h>
#include <poll.h>
#include <sys/stat.h>

#include "gather/base/clock.h"
#include "gather/host/interrupt.h"
#include "gather/run/run.h"

enum {
    TICK_MILLISECONDS = 50,
    /* With a frame limit, the poll that sees it passed sets the run's time. */
    FINE_TICK_MILLISECONDS = 2,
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

/* Another alias may well be much slower, and so the limit is far above what any run has needed. */
double run_choose_timeout(const struct run *run)
{
    enum { HUNG_FACTOR = 20, HUNG_GRACES = 15 };
    if (run->measuring->chosen & CHOSE_TIMEOUT || run->measuring->timeout > 0)
        return run->measuring->timeout;
    double longest = 0;
    array_each (series, &run->step.job->series)
        longest = fmax(longest, series->longest_seconds);
    double seconds = longest > 0 ? ceil(HUNG_FACTOR * longest + HUNG_GRACES * process_grace()) : 0;
    return run->step.purpose == PURPOSE_INSPECTING ? INSPECTING_SLOWS * seconds : seconds;
}

/* Time for which it was parked does not count. */
static double age(const struct run *run, double now)
{
    return now - run->watch.started - run->seat.parked_seconds;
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
    uint64_t reached = trace ? trace->whole_frames : 0;
    if (reached >= run->frames_to_keep) {
        if (spool_writer(trace) > 0 && !spool_writer_lives(trace))
            return no_writer_follows(run, watch, now);
        if (watch->limit_passed == 0 || watch->writer_at_limit != spool_writer(trace)) {
            watch->limit_passed = now;
            watch->writer_at_limit = spool_writer(trace);
            watch->cpu_ns_at_limit = process_cpu_ns(&run->process);
        }
        return reached >= run->frames_to_keep + SETTLE_FRAMES ||
               now - watch->limit_passed > SETTLE_SECONDS;
    }
    /* A second device can look like the first one's successor until the first writes again. */
    watch->limit_passed = 0;
    if (reached == 0 && !watch->warned && !run_may_need_text(run) &&
        age(run, now) > first_frame_seconds()) {
        watch->warned = true;
        char *label = run_explain_frame_end(run);
        run->warning =
            xasprintf("%s has not finished a frame in %g s, so --stop-after may never end it; %s",
                      run->step.series->workload->name, first_frame_seconds(),
                      label   ? label
                      : trace ? "if it does not present, use --frame-end submit"
                              : "add --timeout");
        free(label);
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

static bool is_futile(const struct run *run, double now)
{
    return spool_lost_rows(&run->spool) ||
           (run_may_need_text(run) && age(run, now) > first_frame_seconds());
}

static enum ending find_ending(struct run *run, double now)
{
    struct watch *watch = &run->watch;
    /* This comes first because a batch system signals the workload too, which may then exit with 0
     * before it has done all its work. */
    if (interrupt_pending())
        return ENDED_BY_INTERRUPT;
    if (run->seat.parked && !run->process.gone)
        return NOT_ENDED;
    if (run->process.gone || (run->process.exited && !workload_outlives_command(run, watch, now)))
        return ENDED_BY_ITSELF;
    if (run->frames_to_keep && has_enough_frames(run, watch, now))
        return ENDED_AT_FRAME_LIMIT;
    if (run->frames_to_keep && is_futile(run, now))
        return ENDED_AS_FUTILE;
    if (run->timeout > 0 && age(run, now) > run->timeout) {
        if (watch->limit_passed > 0)
            return ENDED_AT_FRAME_LIMIT;
        if (!run->process.exited || now - watch->exited > process_grace())
            return ENDED_BY_TIMEOUT;
    }
    return NOT_ENDED;
}

static bool awaits_first_span(const struct run *run)
{
    return run->context->sampler.sensors && run->watch.first_span == 0 && !run->process.gone;
}

bool run_poll(struct run *run, double now)
{
    process_update(&run->process, 0);
    run_watch_build(run);
    const struct scan *trace = awaits_first_span(run) ? spool_update(&run->spool) : NULL;
    if (trace && trace->frames) {
        run->watch.first_span = now;
        run->watch.frames_before = trace->whole_frames;
    }
    /* Space may be free again by the end, and Mesa does not say that it lost rows meanwhile. */
    if (!run->process.gone && now - run->watch.disk_checked >= TICK_MILLISECONDS / 1e3) {
        run->watch.disk_checked = now;
        run->watch.disk_was_full |= spool_is_full(&run->spool);
    }
    if (!run->ending && (run->ending = find_ending(run, now))) {
        run->watch.ended = now;
        process_end(&run->process);
    }
    return !run->process.gone;
}

void runs_wait(const struct run *runs, size_t count)
{
    struct pollfds channels = {0};
    int tick = TICK_MILLISECONDS;
    for (const struct run *run = runs; run < runs + count; run++) {
        if ((run->frames_to_keep && !run->ending) || awaits_first_span(run))
            tick = FINE_TICK_MILLISECONDS;
        if (run->process.gone)
            continue;
        array_add(&channels, (struct pollfd){run->process.channel, POLLIN, 0});
        seat_watch(&run->seat, &channels);
    }
    if (channels.len)
        poll(channels.items, channels.len, tick);
    array_finish(&channels);
}

/* The limits guard against a file server's clock. */
double run_time_of_last_row(const struct run *run)
{
    struct stat info;
    if (stat(run->trace->path, &info) != 0)
        return run->watch.ended;
    double written =
        (double)info.st_mtim.tv_sec + (double)info.st_mtim.tv_nsec / 1e9 - clock_to_calendar(0);
    return fmax(run->watch.started, fmin(written, run->watch.ended));
}

/* The later of the command's exit and that of the trace's writer. Where the keeper did not see the
 * writer exit, its last row stands in. */
static double time_of_exit(const struct run *run)
{
    const struct process *process = &run->process;
    if (!run->trace || !process->orphans.len)
        return process->ended;
    const struct orphan *writer = process_orphan(process, spool_writer(run->trace));
    return fmax(process->ended, writer ? writer->ended : run_time_of_last_row(run));
}

void run_measure(struct run *run)
{
    const struct watch *watch = &run->watch;
    struct usage usage = run->process.usage;
    double end = watch->ended;
    if (watch->limit_passed > 0 && run->trace &&
        watch->writer_at_limit == spool_writer(run->trace)) {
        end = watch->limit_passed;
        /* A process that exited just then may have been missed, or counted twice. */
        if (watch->cpu_ns_at_limit && watch->cpu_ns_at_limit < usage.cpu_ns)
            usage.cpu_ns = watch->cpu_ns_at_limit;
    } else if (run->ending == ENDED_BY_ITSELF && run->process.exited) {
        end = time_of_exit(run);
    } else if (run->ending == ENDED_AT_FRAME_LIMIT && run->trace) {
        end = run_time_of_last_row(run);
    }

    struct record *record = &run->record;
    double parked = seat_parked_before(&run->seat, end);
    record->duration_ns = (uint64_t)((end - watch->started - parked) * 1e9);
    record->parked_ns = (uint64_t)(parked * 1e9);
    record->turns = run->step.in_turns ? (run->seat.turns ? run->seat.turns : 1) : 0;
    record->turn_overlaps = run->seat.overlaps;
    record->finished = clock_date(end);
    bool known = usage.peak_bytes && !run->process.program_error && !run->process.folder_error;
    record->cpu_time_ns = (struct record_amount){known, usage.cpu_ns};
    record->peak_memory = (struct record_amount){known, usage.peak_bytes};
}
