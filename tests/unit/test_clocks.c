/* What made-up samples of a GPU's sensors say of one run. */
#include <math.h>

#include "gather/run/clocks.h"
#include "tests/unit/unit.h"

enum { SAMPLES = 1000, TURN = 100, FRAMES = 50 };

/* Ten seconds of one sensor. With turns, the run is parked in every second second. */
static struct record describe(enum quantity quantity, double (*value)(unsigned sample), bool turns)
{
    struct sensor sensor = {.name = "sensor", .quantity = quantity, .reason = "thermal"};
    struct gpu gpu = {.sensors = {&sensor, 1, 1}};
    struct sampler sampler = {.gpus = {&gpu, 1, 1}, .sensors = 1};
    struct seat seat = {0};
    for (unsigned i = 0; i < SAMPLES; i++) {
        array_add(&sampler.times, 0.005 + i / 100.0);
        array_add(&sampler.values, value(i));
    }
    for (unsigned second = 1; turns && second < 10; second += 2)
        array_add(&seat.pauses, (struct seat_pause){second, second + 1});
    struct record record = {0};
    clocks_describe(&record, &sampler, &(struct working){0, 10, FRAMES, &seat});
    array_finish(&seat.pauses);
    array_finish(&sampler.times);
    array_finish(&sampler.values);
    return record;
}

static double slow_then_fast(unsigned sample)
{
    return sample / TURN % 2 ? 2e9 : sample % 7 ? 1e9 : 0;
}

static double rising(unsigned sample)
{
    return fmin(3e8 + 1e7 * sample, 2e9);
}

/* 100 W in the run's turns, and 300 W in the other's. */
static double counter(unsigned sample)
{
    double joules = 0;
    for (unsigned i = 0; i < sample; i++)
        joules += i / TURN % 2 ? 3 : 1;
    return joules;
}

static double slow_counter(unsigned sample)
{
    return counter(sample / 70 * 70);
}

static double watts(unsigned sample)
{
    (void)sample;
    return 40;
}

static void a_clock_counts_only_while_the_run_works(void **state)
{
    (void)state;
    struct record record = describe(QUANTITY_CLOCK, slow_then_fast, true);
    assert_int_equal(record.clock_hertz.value, 1000000000);
    assert_false(record.clock_ramped);
    record_finish(&record);
    record = describe(QUANTITY_CLOCK, rising, false);
    assert_true(record.clock_ramped);
    record_finish(&record);
}

static void energy_is_the_runs_own_or_unknown(void **state)
{
    (void)state;
    assert_in_range(describe(QUANTITY_ENERGY, counter, true).energy_nj.value, 9.99e9, 10.01e9);
    assert_in_range(describe(QUANTITY_ENERGY, counter, false).energy_nj.value, 39.9e9, 40.1e9);
    assert_in_range(describe(QUANTITY_POWER, watts, false).energy_nj.value, 7.99e9, 8.01e9);
    assert_true(describe(QUANTITY_ENERGY, slow_counter, false).energy_nj.known);
    assert_false(describe(QUANTITY_ENERGY, slow_counter, true).energy_nj.known);
    assert_false(describe(QUANTITY_POWER, watts, true).energy_nj.known);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clock_counts_only_while_the_run_works),
        cmocka_unit_test(energy_is_the_runs_own_or_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
