/* False alarms and interval coverage on seeded noise: a factor that a run's events share, a factor
 * of each event in each run, and each frame's own. Events differ in how noisy they are. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "common/array.h"
#include "tests/unit/experiment.h"
#include "tests/unit/unit.h"

enum { MOST_LOOPS = 30 };

struct noise {
    gsl_rng *random;
    bool heavy; /* Student's t with 3 degrees of freedom, and frames that stall */
    double shared[SIDES][MOST_LOOPS];
    double event_size, run_factor;
};

static double draw(const struct noise *noise, double size)
{
    return noise->heavy ? size * gsl_ran_tdist(noise->random, 3)
                        : gsl_ran_gaussian_ziggurat(noise->random, size);
}

static double noisy(void *context, enum side side, uint32_t run, uint32_t frame, uint32_t event)
{
    struct noise *noise = context;
    if (side == SIDE_A && !run && !frame)
        noise->event_size = exp(gsl_ran_gaussian_ziggurat(noise->random, 0.4));
    if (!frame)
        noise->run_factor = noise->shared[side][run] + draw(noise, 0.015 * noise->event_size);
    double stall = noise->heavy && gsl_rng_uniform(noise->random) < 0.05 ? 3 : 1;
    return 1e5 * (1 + event % 7) * stall *
           exp(noise->run_factor + draw(noise, 0.03 * noise->event_size));
}

struct rates {
    double trials, alarms, intervals, covered, totals_covered;
};

/* An interval that was extended to zero does not count. */
static bool covers_truth(const struct change *change)
{
    return change->low_percent < 0 && change->high_percent > 0;
}

static void add_trial(struct rates *rates, struct noise *noise, uint32_t loops, uint32_t events,
                      bool paired)
{
    for (uint32_t i = 0; i < SIDES * loops; i++)
        noise->shared[i % SIDES][i / SIDES] = draw(noise, 0.03);
    struct experiment experiment = {{loops, loops},
                                    events > 100 ? 3 : 6,
                                    events,
                                    paired,
                                    noisy,
                                    noise,
                                    .in_turns = paired && fmod(rates->trials, 2) == 0};
    experiment_run(&experiment);
    for (uint32_t i = 0; i < events; i++)
        rates->covered += covers_truth(&experiment.findings[i].change);
    rates->intervals += events;
    rates->trials++;
    rates->alarms += flags_anything(&experiment);
    rates->totals_covered += covers_truth(&experiment.gpu_time->change);
    experiment_finish(&experiment);
}

/* A rate of 5 % stays under this, in percent, in all but about one set of trials in 200. */
static double allowance(double trials)
{
    return 100 * (0.05 + 2.6 * sqrt(0.05 * 0.95 / trials) + 0.5 / trials);
}

static void check(const struct rates *rates)
{
    double most = allowance(rates->trials);
    assert_between(100 * rates->alarms / rates->trials, 0, most);
    assert_between(100 * rates->covered / rates->intervals, 100 - most, 100);
    assert_between(100 * rates->totals_covered / rates->trials, 100 - most, 100);
}

/* UTC_TRIALS multiplies the number of trials. */
static void calibrate(uint32_t events, uint32_t budget, bool heavy)
{
    static const uint32_t loop_counts[] = {3, 5, 10, MOST_LOOPS};
    const char *more = getenv("UTC_TRIALS");
    budget *= more ? (uint32_t)strtoul(more, NULL, 10) : 1;
    struct noise noise = {gsl_rng_alloc(gsl_rng_mt19937), heavy, {{0}}, 0, 0};
    struct rates all = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(loop_counts); i++) {
        uint32_t loops = loop_counts[i / 2];
        bool paired = i % 2 == 0;
        struct rates rates = {0};
        while (rates.trials * loops < budget)
            add_trial(&rates, &noise, loops, events, paired);
        printf("# %4u events %2u loops %-10s %s: %5.0f trials, false %4.1f%%, covered %5.1f%%, "
               "total covered %5.1f%%\n",
               events, loops, paired ? "paired" : "sequential", heavy ? "heavy " : "normal",
               rates.trials, 100 * rates.alarms / rates.trials,
               100 * rates.covered / rates.intervals, 100 * rates.totals_covered / rates.trials);
        if (!more)
            check(&rates);
        all = (struct rates){all.trials + rates.trials, all.alarms + rates.alarms,
                             all.intervals + rates.intervals, all.covered + rates.covered,
                             all.totals_covered + rates.totals_covered};
    }
    check(&all);
    gsl_rng_free(noise.random);
}

static void one_event(void **state)
{
    (void)state;
    calibrate(1, 3000, false);
    calibrate(1, 3000, true);
}

static void forty_events(void **state)
{
    (void)state;
    calibrate(40, 600, false);
    calibrate(40, 600, true);
}

static void a_thousand_events(void **state)
{
    (void)state;
    calibrate(1000, 30, false);
    calibrate(1000, 30, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_event),
        cmocka_unit_test(forty_events),
        cmocka_unit_test(a_thousand_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
