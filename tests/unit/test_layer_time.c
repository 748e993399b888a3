/* The layer's counting of time and of frames. */
#include "tests/unit/unit.h"

#include <string.h>

#include "layer/device/frame_counter.h"
#include "layer/retire/gpu_clock.h"

#define SECOND UINT64_C(1000000000)
#define WRAP_36 (UINT64_C(1) << 36)

static struct gpu_clock clock_of(uint32_t bits, float period)
{
    struct gpu_clock clock;
    gpu_clock_init(&clock, bits, period);
    gpu_clock_advance(&clock, 5000 * SECOND);
    return clock;
}

static void a_counter_may_wrap_within_a_span(void **state)
{
    (void)state;
    for (uint32_t bits = 36; bits <= 64; bits++) {
        struct gpu_clock clock = clock_of(bits, 1);
        uint64_t start = gpu_clock_read(&clock, (uint64_t)-100);
        assert_in_range(start, 1, INT64_MAX);
        assert_int_equal(gpu_clock_read(&clock, 23) - start, 123);
    }
}

static void wraps_during_a_pause_are_counted(void **state)
{
    (void)state;
    struct gpu_clock clock = clock_of(36, 1);
    uint64_t start = gpu_clock_read(&clock, 1000), pause = 3 * WRAP_36 + 50 * SECOND;
    /* The CPU's clock need only be right to within half a wrap. */
    gpu_clock_advance(&clock, 5000 * SECOND + pause + 20 * SECOND);
    assert_int_equal(gpu_clock_read(&clock, (1000 + pause) % WRAP_36) - start, pause);
}

static void a_fractional_period_keeps_nanoseconds_after_a_month(void **state)
{
    (void)state;
    const uint64_t month = UINT64_C(19200000) * 3600 * 24 * 30;
    struct gpu_clock clock = clock_of(64, 52.083332f);
    gpu_clock_read(&clock, UINT64_C(1) << 55);
    uint64_t start = gpu_clock_read(&clock, (UINT64_C(1) << 55) + month);
    uint64_t end = gpu_clock_read(&clock, (UINT64_C(1) << 55) + month + 19200);
    assert_in_range(end - start, 999999, 1000001);
}

static void a_step_back_is_not_taken_for_a_wrap(void **state)
{
    (void)state;
    struct gpu_clock clock = clock_of(36, 1);
    assert_int_equal(gpu_clock_read(&clock, 5000), 5000);
    assert_int_equal(gpu_clock_read(&clock, 4000), 4000);
    assert_int_equal(gpu_clock_read(&clock, WRAP_36 - 1), 0); /* before time began */
    assert_int_equal(gpu_clock_read(&clock, 6000), 6000);
}

static void zero_is_no_time(void **state)
{
    (void)state;
    struct gpu_clock clock = clock_of(64, 1), broken = clock_of(64, 0);
    assert_int_equal(gpu_clock_read(&clock, 0), 0);
    assert_int_equal(gpu_clock_read(&clock, 7), 7);
    assert_int_equal(gpu_clock_read(&broken, 7), 0);
}

/* Plays w (a batch with work), e (an empty one) and the signals p, b, s and l. */
static void assert_position(enum frame_rule rule, const char *script, uint64_t frame,
                            uint64_t batch)
{
    static const char signals[] = "pbsl";
    struct frame_counter frames;
    frame_counter_init(&frames, rule);
    for (; *script; script++) {
        if (strchr(signals, *script))
            frame_counter_signal(&frames, (enum frame_signal)(strchr(signals, *script) - signals));
        else
            frame_counter_add_batch(&frames, *script == 'w');
    }
    struct position next = frame_counter_add_batch(&frames, true);
    assert_int_equal(next.frame, frame);
    assert_int_equal(next.batch, batch);
    frame_counter_finish(&frames);
}

static void each_rule_hears_its_own_signal(void **state)
{
    (void)state;
    assert_position(FRAME_AT_PRESENT, "wspwslwbwse", 2, 2);
    assert_position(FRAME_AT_SUBMIT, "wspwslwbwse", 3, 1);
    assert_position(FRAME_AT_LABEL, "wspwslwbwse", 1, 3);
}

static void a_frame_marked_and_presented_counts_once(void **state)
{
    (void)state;
    assert_position(FRAME_AT_PRESENT, "wbpwbp", 2, 0);
    assert_position(FRAME_AT_PRESENT, "wbpp", 2, 0);
    assert_position(FRAME_AT_PRESENT, "wbwp", 2, 0);
    assert_position(FRAME_AT_PRESENT, "wbep", 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_counter_may_wrap_within_a_span),
        cmocka_unit_test(wraps_during_a_pause_are_counted),
        cmocka_unit_test(a_fractional_period_keeps_nanoseconds_after_a_month),
        cmocka_unit_test(a_step_back_is_not_taken_for_a_wrap),
        cmocka_unit_test(zero_is_no_time),
        cmocka_unit_test(each_rule_hears_its_own_signal),
        cmocka_unit_test(a_frame_marked_and_presented_counts_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
