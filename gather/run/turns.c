#include "gather/run/turns.h"

#include <math.h>

#include "gather/base/clock.h"
#include "gather/host/interrupt.h"
#include "gather/run/start_up.h"

/* Shorter turns would leave a hardware GPU idle for much of the time, and let its clocks fall. */
#define SHORTEST_TURN_SECONDS 0.01
/* A run stands still if it uses less than this share of a core, as one does that polls a lock. */
#define STILL_CPU_SHARE 0.05

/* These limits are multiples of UTC_GRACE, which is 2 seconds unless it is set. */
#define GPU_WAIT_GRACES 2.0     /* for a turn's work to finish */
#define STRAGGLER_GRACES 0.25   /* for a run's other processes, once the first is done */
#define STILL_GRACES 5.0        /* for a run that stands still */
#define LONGEST_TURN_GRACES 300 /* for one that is busy */

void turns_init(struct turns *turns, struct run_context *context, const struct step *steps,
                size_t count)
{
    *turns = (struct turns){context,
                            steps,
                            xcalloc(count, sizeof(struct run)),
                            count,

                            .stride = 1,
                            .quickest_step = INFINITY};
}

void turns_finish(struct turns *turns)
{
    for (size_t i = 0; i < turns->started; i++)
        run_finish(&turns->runs[i]);
    free(turns->runs);
}

static bool is_alive(const struct turns *turns, const struct run *run)
{
    return run < turns->runs + turns->started ? !run->process.gone : !interrupt_pending();
}

static bool is_starting(const struct turns *turns, const struct run *run)
{
    return run < turns->runs + turns->started && !run->seat.reached;
}

/* A run that is starting up; or else the one that is furthest behind, and of those the first. NULL
 * if none can use a turn. */
static struct run *find_next(const struct turns *turns, const struct run *except)
{
    struct run *next = NULL;
    for (struct run *run = turns->runs; run < turns->runs + turns->count; run++) {
        if (run == except || !is_alive(turns, run) || run->seat.stalled)
            continue;
        if (is_starting(turns, run))
            return run;
        if (!next || run->seat.steps < next->seat.steps)
            next = run;
    }
    return next;
}

static const struct run *find_other_alive(const struct turns *turns, const struct run *except)
{
    for (const struct run *run = turns->runs; run < turns->runs + turns->count; run++) {
        if (run != except && is_alive(turns, run))
            return run;
    }
    return NULL;
}

/* The stride at most doubles, since a few quick frames say little about the next ones. */
static void begin_round(struct turns *turns)
{
    double needed = ceil(SHORTEST_TURN_SECONDS / turns->quickest_step);
    turns->stride = (uint64_t)fmax(fmin(needed, 2 * (double)turns->stride), 1);
    turns->goal += turns->stride;
    turns->quickest_step = INFINITY;
}

/* Starts the next run, and those that may start beside it. */
static void start_runs(struct turns *turns)
{
    struct run *first = &turns->runs[turns->started];
    size_t count = start_ups_at_once(&turns->steps[turns->started], turns->count - turns->started);
    for (struct run *run = first; run < first + count; run++) {
        const struct run *other = find_other_alive(turns, run);
        run_start(run, turns->context, &turns->steps[turns->started++]);
        run->seat.joined = other && other < first + count
                               ? turns->steps[other - turns->runs].series->alias->name
                               : NULL;
    }
    turns->side_by_side |= count > 1;
}

static void begin_turn(struct turns *turns, struct run *run)
{
    if (run == turns->runs + turns->started)
        start_runs(turns);
    turns->holder = run;
    turns->began = clock_seconds();
    turns->first_done = turns->cpu_read = 0;
    if (!run->seat.reached)
        return;
    if (run->seat.steps == turns->goal)
        begin_round(turns);
    turns->grant = (struct turn_grant){(uint32_t)fmin((double)(turns->goal - run->seat.steps), 1e9),
                                       run->step.job->frameless,
                                       (uint32_t)(1e3 * GPU_WAIT_GRACES * process_grace())};
    run->seat.steps = turns->goal;
    seat_begin_turn(&run->seat, turns->began);
}

/* Reading the CPU time costs much, so it begins only once a turn is long. */
static bool holder_stands_still(struct turns *turns, double now)
{
    double grace = process_grace(), since = turns->cpu_read;
    if (since > 0 ? now - since < (STILL_GRACES - 1) * grace : now - turns->began < grace)
        return false;
    uint64_t before = turns->cpu_ns;
    turns->cpu_ns = process_cpu_ns(&turns->holder->process);
    turns->cpu_read = now;
    return since > 0 &&
           ((double)turns->cpu_ns - (double)before) / 1e9 < STILL_CPU_SHARE * (now - since);
}

/* It may be waiting for something that a parked run holds, so the others go on without it. */
static void stall(struct run *run, double seconds)
{
    run->seat.stalled = true;
    run->seat.overlaps++;
    run->seat.stalls++;
    free(run->warning);
    run->warning = xasprintf(
        "%s, alias %s, kept its turn for over %g s, so the others went on without it. It hung, "
        "slept, or cannot run twice at once; if it cannot, gather it with --no-turns",
        run->step.job->workload->name, run->step.series->alias->name, seconds);
}

static bool holder_is_done(struct turns *turns, double now)
{
    const struct seat *seat = &turns->holder->seat;
    if (!seat_count_granted(seat, true))
        return false;
    if (turns->first_done == 0)
        turns->first_done = now;
    return !seat_count_granted(seat, false) ||
           now - turns->first_done > STRAGGLER_GRACES * process_grace();
}

/* A run that is being ended keeps the turn until it is gone, so that its exit disturbs nobody. */
static bool end_turn_if_over(struct turns *turns, double now)
{
    struct run *run = turns->holder;
    if (run->process.gone || run->seat.released)
        return run->process.gone;
    if (run->seat.parked)
        return true;
    if (holder_is_done(turns, now)) {
        turns->quickest_step =
            fmin(turns->quickest_step, (turns->first_done - turns->began) / turns->grant.steps);
        seat_park(&run->seat, now);
    } else if (!find_next(turns, run)) {
        return false;
    } else if (holder_stands_still(turns, now)) {
        stall(run, STILL_GRACES * process_grace());
    } else if (now - turns->began > LONGEST_TURN_GRACES * process_grace()) {
        stall(run, LONGEST_TURN_GRACES * process_grace());
    }
    return run->seat.parked || run->seat.stalled;
}

/* A process writes its rows before it asks, so they are seen here before its clock is stopped. */
static void poll_run(const struct turns *turns, struct run *run)
{
    bool was_starting = !run->seat.reached;
    seat_update(&run->seat);
    double now = clock_seconds();
    bool has_started_up = was_starting && run->seat.reached;
    if (has_started_up)
        start_up_end(run, now);
    if (!run->seat.released &&
        (has_started_up || (run->seat.stalled && seat_is_asking(&run->seat)))) {
        run->seat.stalled = false;
        seat_park(&run->seat, now);
    }
    run_poll(run, now);
    if (run->ending || !find_other_alive(turns, run))
        seat_release(&run->seat, now);
}

bool turns_poll(struct turns *turns)
{
    for (size_t i = 0; i < turns->started; i++)
        poll_run(turns, &turns->runs[i]);
    if (turns->holder && end_turn_if_over(turns, clock_seconds()))
        turns->holder = NULL;
    struct run *next = turns->holder ? NULL : find_next(turns, NULL);
    if (next)
        begin_turn(turns, next);
    if (turns->holder)
        seat_grant(&turns->holder->seat, turns->grant);
    return find_other_alive(turns, NULL);
}
