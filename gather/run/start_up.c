#include "gather/run/start_up.h"

#include <math.h>
#include <sched.h>

/* A start-up that keeps one thread busy uses a little more than one core, for its helpers. */
#define SPARE_CORES 0.25
/* Start-ups that had to share a core take twice as long. Noise seldom adds half. */
#define MOST_SLOWING 1.5
/* Less than this, in seconds, is not worth saving, and a delay of as much is the scheduler's noise.
 */
#define NEGLIGIBLE 0.05

size_t start_ups_at_once(const struct step *steps, size_t count)
{
    const struct start_up *alone = &steps->series->warm_up.start_up;
    cpu_set_t allowed;
    if (steps->job->starts_alone || alone->seconds < NEGLIGIBLE ||
        sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    double most = CPU_COUNT(&allowed) / fmax(ceil(alone->cores - SPARE_CORES), 1);
    size_t together = 1;
    while (together < count && (double)together + 1 <= most &&
           steps[together].series == steps->series)
        together++;
    return together;
}

void start_up_end(struct run *run, double now)
{
    struct start_up *start_up = &run->watch.start_up;
    start_up->seconds = now - run->watch.started;
    if (run->step.purpose == PURPOSE_WARM_UP)
        start_up->cores = (double)process_cpu_ns(&run->process) / 1e9 / start_up->seconds;
}

/* It may have lost a race for a file or a port. Once a loop has shown that the runs can start
 * together, a failure is more likely the workload's own. */
static bool may_have_lost_race(const struct run *run)
{
    return !run->seat.reached && run->ending == ENDED_BY_ITSELF && !run->step.series->has_runs;
}

void start_ups_check(struct run *runs, size_t count)
{
    double together = 0, alone = 0;
    bool all_reached = true, may_start_over = true;
    for (struct run *run = runs; run < runs + count; run++) {
        together += run->watch.start_up.seconds;
        alone += run->step.series->warm_up.start_up.seconds;
        all_reached &= run->seat.reached;
        may_start_over &= (run_went_well(run) || may_have_lost_race(run)) && !run->seat.stalls;
    }
    if (all_reached && together <= MOST_SLOWING * alone + NEGLIGIBLE * (double)count)
        return;
    runs->step.job->starts_alone = true;
    for (struct run *run = runs; may_start_over && run < runs + count; run++) {
        run->start_over = true;
        if (!may_have_lost_race(run))
            continue;
        free(run->warning);
        run->warning = xasprintf("%s, alias %s, failed to start beside its bare run, so that loop "
                                 "is made again with one start at a time",
                                 run->step.job->workload->name, run->step.series->alias->name);
    }
}
