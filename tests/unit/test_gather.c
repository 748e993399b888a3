/* The parts of utc-gather that no workload can reach: the order of runs, quoting, sysfs and
 * odd traces. */
#include <string.h>

#include "gather/base/words.h"
#include "gather/host/sensors.h"
#include "gather/plan/schedule.h"
#include "gather/run/scan.h"
#include "tests/unit/scratch.h"
#include "tests/unit/unit.h"

enum { MOST_ALIASES = 7 };

static void each_block_gives_every_alias_every_place(void **state)
{
    (void)state;
    for (size_t aliases = 1; aliases <= MOST_ALIASES; aliases++) {
        for (uint32_t block = 0; block < 20; block++) {
            bool taken[MOST_ALIASES][MOST_ALIASES] = {0};
            for (uint32_t row = 0; row < aliases; row++) {
                size_t order[MOST_ALIASES], seen = 0;
                schedule_order(3, "w", block * (uint32_t)aliases + row, aliases, order);
                for (size_t place = 0; place < aliases; place++) {
                    assert_false(taken[order[place]][place]);
                    taken[order[place]][place] = true;
                    seen |= 1u << order[place];
                }
                assert_int_equal(seen, (1u << aliases) - 1);
            }
        }
    }
}

/* One bit for each loop of two aliases: who goes first. */
static uint64_t leaders(uint64_t seed, const char *workload)
{
    uint64_t bits = 0;
    for (uint32_t loop = 0; loop < 64; loop++) {
        size_t order[2];
        schedule_order(seed, workload, loop, 2, order);
        bits = bits << 1 | order[0];
    }
    return bits;
}

static void the_order_follows_the_seed_and_is_no_fixed_pattern(void **state)
{
    (void)state;
    uint64_t bits = leaders(0, "w");
    assert_int_equal(bits, leaders(0, "w"));
    assert_int_not_equal(bits, leaders(1, "w"));
    assert_int_not_equal(bits, leaders(0, "v"));
    for (int period = 2; period <= 16; period += 2)
        assert_int_not_equal(bits >> period, bits & UINT64_MAX >> period);
}

static void words_split_as_a_shell_would_and_expand_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"  a\tb\n", "a|b"},
        {"'a b' \"c d\" e\\ f", "a b|c d|e f"},
        {"a'b'\"c\" '' x", "abc||x"},
        {"'a\\b' \"a\\b\" \"\\\"\\\\\\$\"", "a\\b|a\\b|\"\\$"},
        {"a \\\n b\\\nc", "a|bc"},
        {"$HOME ~ * `x`; y", "$HOME|~|*|`x`;|y"},
        {"'a", NULL},
        {"\"a\\", NULL},
        {"a\\", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct strings words = {0}, again = {0};
        assert_int_equal(words_split(&words, cases[i][0]), cases[i][1] != NULL);
        char *joined = strings_join(&words, "|"), *quoted = words_quote(&words);
        if (cases[i][1])
            assert_string_equal(joined, cases[i][1]);
        assert_true(words_split(&again, quoted) && strings_equal(&words, &again));
        free(quoted);
        free(joined);
        strings_finish(&again);
        strings_finish(&words);
    }
}

static void sensors_of_the_gpu_are_read_on_both_sides(void **state)
{
    scratch_write("drm/card0/gt_act_freq_mhz", "300\n");
    scratch_write("drm/card1/device/hwmon/hwmon2/freq1_input", "");
    scratch_write("thermal/thermal_zone0/type", "cpu-thermal\n");
    scratch_write("thermal/thermal_zone0/temp", "90000\n");
    scratch_write("thermal/thermal_zone1/type", "gpuss0-thermal\n");
    scratch_write("thermal/thermal_zone1/temp", "41500\n");

    struct sensors sensors;
    struct record record = {0};
    sensors_init(&sensors, *state);
    sensors_read_before(&sensors, &record.sensors);
    scratch_write("drm/card0/gt_act_freq_mhz", "1200\n");
    sensors_read_after(&sensors, &record.sensors);

    assert_int_equal(record.sensors.len, 2);
    const struct record_sensor *clock = record.sensors.items, *heat = clock + 1;
    assert_string_equal(clock->name, "drm/card0/gt_act_freq_mhz");
    assert_string_equal(clock->unit, "hertz");
    assert_true(clock->before == 300e6 && clock->after == 1200e6);
    assert_string_equal(heat->unit, "celsius");
    assert_float_equal(heat->after, 41.5, 1e-6);
    record_finish(&record);
    sensors_finish(&sensors);
}

#define GPU(frame, context) #frame ",0,9,end_compute,shaders=1, ctx=" #context "\n"
#define CPU(frame) #frame ",0,9,end_cpu_submit,\n"
#define DEVICE(events) "0,0,0,device,events=" events ", \n"
#define HEADER "frame,batch,time_ns,event,\n"

static void frames_are_counted_and_cut_at_two(void **state)
{
    (void)state;
    static const struct {
        const char *kept, *dropped;
        uint64_t whole_frames;
    } cases[] = {
        {GPU(5, 0) GPU(6, 0), GPU(7, 0), 2},
        {GPU(4294967295, 0) GPU(4294967296, 0), GPU(4294967297, 0), 2},
        {GPU(18446744073709551614, 0) GPU(18446744073709551615, 0), "", 1},
        /* Devices side by side, and one after another. */
        {GPU(0, 0) GPU(0, 1) GPU(1, 0) GPU(1, 1), GPU(2, 1) GPU(2, 0), 2},
        {GPU(0, 0) GPU(0, 1), GPU(1, 1) GPU(0, 2), 3},
        {DEVICE("compute") GPU(0, 0) DEVICE("compute") GPU(0, 0), DEVICE("compute") GPU(0, 0), 2},
        {HEADER GPU(0, 0) HEADER GPU(0, 0), GPU(1, 0) HEADER GPU(0, 0), 3},
        /* The CPU's rows count only where there are no others. */
        {DEVICE("compute+cpu_submit") CPU(0) CPU(1) GPU(0, 0), CPU(2) CPU(3), 0},
        {DEVICE("cpu_record+cpu_submit") CPU(0) CPU(1), CPU(2) CPU(3), 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = xasprintf("%s%s", cases[i].kept, cases[i].dropped);
        scratch_write("trace", text);
        struct scan scan = {.path = xstrdup("trace")};
        scan_update(&scan);
        assert_int_equal(scan.whole_frames, cases[i].whole_frames);
        assert_true(scan_keep_frames(&scan, 2));
        FILE *file = fopen("trace", "r");
        assert_non_null(file);
        text[fread(text, 1, strlen(text), file)] = '\0';
        assert_string_equal(text, cases[i].kept);
        fclose(file);
        scan_finish(&scan);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_gives_every_alias_every_place),
        cmocka_unit_test(the_order_follows_the_seed_and_is_no_fixed_pattern),
        cmocka_unit_test(words_split_as_a_shell_would_and_expand_nothing),
        scratch_test(sensors_of_the_gpu_are_read_on_both_sides),
        scratch_test(frames_are_counted_and_cut_at_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
