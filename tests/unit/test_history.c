/* Lasting changes in histories. A history of recorded noise deals a recording's runs to its nights
 * in order, so it drifts as the machine did. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "compare/history/changes.h"
#include "tests/unit/recording.h"
#include "tests/unit/unit.h"

static const struct criteria criteria = {.alpha = 0.05, .threshold = 2};

struct extent {
    uint32_t nights, runs;
};
static const struct extent extents[] = {{4, 10}, {6, 3},  {8, 5},  {10, 1},
                                        {12, 5}, {20, 3}, {30, 1}, {40, 3}};
static const struct extent long_extents[] = {{100, 1}, {100, 3}, {100, 5}, {100, 10}, {365, 3}};

enum { MOST_PASSES = 40, CHANGED_PASS = 3 };

/* From the middle night on, one pass and then all of them are scaled. */
struct plant {
    double one, all;
};

struct trial {
    const struct recording *recording;
    struct extent extent;
    uint32_t first_run;
    struct plant plant;
    struct series series[MOST_PASSES + 1]; /* the passes, and then their sum */
};

/* A history that is longer than its recording goes back and forth over it. */
static uint32_t run_at(const struct trial *trial, uint32_t number)
{
    uint32_t runs = trial->recording->runs, place = (trial->first_run + number) % (2 * runs);
    return place < runs ? place : 2 * runs - 1 - place;
}

/* The first frame of a run is warm-up. */
static void deal_night(struct trial *trial, uint32_t night)
{
    const struct recording *recording = trial->recording;
    uint32_t passes = recording->passes, runs = trial->extent.runs;
    struct plant plant = night < trial->extent.nights / 2 ? (struct plant){1, 1} : trial->plant;
    struct samples samples[MOST_PASSES + 1];
    for (uint32_t i = 0; i <= passes; i++)
        samples_init(&samples[i], runs, (size_t)runs * recording->frames);
    for (uint32_t run = 0; run < runs; run++) {
        size_t first = (size_t)run_at(trial, night * runs + run) * recording->frames;
        for (size_t row = first + 1; row < first + recording->frames; row++) {
            double sum = 0;
            for (uint32_t i = 0; i < passes; i++) {
                double ns = recording->ns.items[row * passes + i] * plant.all *
                            (i == CHANGED_PASS ? plant.one : 1);
                samples_add(&samples[i], run, ns);
                sum += ns;
            }
            samples_add(&samples[passes], run, sum);
        }
    }
    for (uint32_t i = 0; i <= passes; i++) {
        samples_close(&samples[i]);
        trial->series[i].nights[night] = night_of(&samples[i], &(struct samples){0});
        samples_finish(&samples[i]);
    }
}

struct tally {
    unsigned trials, any, found;
};

static void run_trial(struct trial trial, struct tally *tally)
{
    uint32_t passes = trial.recording->passes, nights = trial.extent.nights;
    struct series *list[MOST_PASSES + 1];
    assert_true(passes <= MOST_PASSES);
    for (uint32_t i = 0; i <= passes; i++) {
        list[i] = &trial.series[i];
        list[i]->nights = xcalloc(nights, sizeof(struct night));
    }
    for (uint32_t night = 0; night < nights; night++)
        deal_night(&trial, night);
    changes_find(&trial.series[passes], list, passes,
                 &(struct change_search){nights, passes + 1, false, &criteria});

    const struct series *changed = &trial.series[trial.plant.all != 1 ? passes : CHANGED_PASS];
    tally->found += changed->steps.len == 1 && changed->steps.items[0].night == nights / 2;
    size_t steps = 0;
    for (uint32_t i = 0; i <= passes; i++) {
        steps += trial.series[i].steps.len;
        series_finish(&trial.series[i]);
    }
    tally->any += steps > 0;
    tally->trials++;
}

static struct tally run_extent(const struct recording *recording, struct extent extent,
                               struct plant plant)
{
    enum { TRIALS = 16, LONG_TRIALS = 4 };
    struct tally tally = {0};
    uint32_t needed = extent.nights * extent.runs,
             trials = needed > recording->runs ? LONG_TRIALS : TRIALS;
    uint32_t room = needed < recording->runs ? recording->runs - needed : recording->runs;
    for (uint32_t i = 0; i < trials; i++)
        run_trial((struct trial){recording, extent, i * room / trials, .plant = plant}, &tally);
    return tally;
}

static void unchanged_histories_seldom_have_a_step(void **state)
{
    (void)state;
    static const char *const names[] = {"idle",
                                        "one-core-busy",
                                        "turns-idle",
                                        "turns-bursts",
                                        "overloaded-glmark2",
                                        "overloaded-lavapipe-26",
                                        "overloaded-swiftshader"};
    unsigned short_false = 0, long_false = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct recording recording;
        char *path = xasprintf("tests/data/noise/%s.csv.gz", names[i]);
        recording_init(&recording, path);
        struct tally all = {0};
        for (size_t j = 0; j < COUNT_OF(extents); j++) {
            struct tally tally = run_extent(&recording, extents[j], (struct plant){1, 1});
            all.trials += tally.trials;
            all.any += tally.any;
        }
        struct tally year = {0};
        for (size_t j = 0; j < COUNT_OF(long_extents); j++) {
            struct tally tally = run_extent(&recording, long_extents[j], (struct plant){1, 1});
            year.trials += tally.trials;
            year.any += tally.any;
        }
        print_message("# %s: %u of %u short and %u of %u long histories have a false step\n",
                      names[i], all.any, all.trials, year.any, year.trials);
        assert_true(100 * all.any <= 5 * all.trials);
        short_false += all.any;
        long_false += year.any;
        array_finish(&recording.ns);
        free(path);
    }
    /* Histories overlap, and the constants were chosen on these very recordings. So they are held
     * well below 5 %. */
    assert_in_range(short_false, 0, 2);
    assert_in_range(long_false, 0, 1);
}

/* These were recorded after the limits were chosen. */
static void a_hundred_quiet_nights_of_other_recordings_seldom_have_a_step(void **state)
{
    (void)state;
    static const char *const paths[] = {"tests/data/noise/nights-ladder.csv.gz",
                                        "tests/data/noise/nights-demo.csv.gz"};
    static const uint32_t runs[] = {1, 2, 3, 5, 10};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct recording recording;
        struct tally tally = {0};
        recording_init(&recording, paths[i]);
        for (size_t j = 0; j < COUNT_OF(runs); j++) {
            for (uint32_t first = 0; first < recording.runs; first += 10)
                run_trial((struct trial){&recording, {100, runs[j]}, first, .plant = {1, 1}},
                          &tally);
        }
        print_message("# %s: %u of %u\n", paths[i], tally.any, tally.trials);
        assert_true(100 * tally.any <= 5 * tally.trials);
        array_finish(&recording.ns);
    }
}

/* Single runs under a load that comes and goes, and a quiet machine that changes its pace. */
static void the_hardest_histories_have_few_steps_wherever_they_start(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        struct extent extent;
    } cases[] = {{"tests/data/noise/one-core-busy.csv.gz", {30, 1}},
                 {"tests/data/noise/turns-idle.csv.gz", {20, 3}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct recording recording;
        struct tally tally = {0};
        recording_init(&recording, cases[i].path);
        for (uint32_t first = 0; first < recording.runs; first++)
            run_trial((struct trial){&recording, cases[i].extent, first, .plant = {1, 1}}, &tally);
        print_message("# %s: %u of %u\n", cases[i].path, tally.any, tally.trials);
        assert_true(100 * tally.any <= 5 * tally.trials);
        array_finish(&recording.ns);
    }
}

static void a_planted_step_is_found_at_its_night(void **state)
{
    (void)state;
    static const struct {
        struct extent extent;
        struct plant plant;
        unsigned percent;
    } cases[] = {{{12, 5}, {1.1, 1}, 85},
                 {{12, 10}, {1.05, 1}, 75},
                 {{12, 5}, {1, 1.25}, 75},
                 {{12, 5}, {0.9, 1}, 85},
                 {{365, 3}, {1.1, 1}, 75}};
    struct recording recording;
    recording_init(&recording, "tests/data/noise/idle.csv.gz");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct tally tally = run_extent(&recording, cases[i].extent, cases[i].plant);
        print_message(
            "# %u nights of %u runs, one pass times %g, all times %g: found in %u of %u\n",
            cases[i].extent.nights, cases[i].extent.runs, cases[i].plant.one, cases[i].plant.all,
            tally.found, tally.trials);
        assert_true(100 * tally.found >= cases[i].percent * tally.trials);
    }
    array_finish(&recording.ns);
}

/* A digit is a time, and a blank a night without runs. Expects a + or a - under each step. */
static void assert_steps(const char *times, const char *expected)
{
    uint32_t nights = (uint32_t)strlen(times);
    struct series series = {.nights = xcalloc(nights, sizeof(struct night))};
    for (uint32_t i = 0; i < nights; i++) {
        if (times[i] != ' ')
            series.nights[i] =
                (struct night){5, (times[i] - '0') * (1000 + 5.0 * (i % 3)), .noise = 0.01};
    }
    changes_find(&series, NULL, 0, &(struct change_search){nights, 1, false, &criteria});
    char *marks = xasprintf("%*s", (int)nights, "");
    array_each (step, &series.steps)
        marks[step->night] = step->verdict == VERDICT_HURT ? '+' : '-';
    assert_string_equal(marks, expected);
    free(marks);
    series_finish(&series);
}

static void a_blip_is_no_step_and_hides_none(void **state)
{
    (void)state;
    assert_steps("5555955555", "          ");
    assert_steps("9555555559", "          ");
    assert_steps("5555599955555", "     +  -    ");
    assert_steps("555559955555", "            ");
    assert_steps("5555566", "     + ");
    assert_steps("555556566666", "       +    ");
    assert_steps("5595555666166", "       +     ");
    assert_steps("5555  4444", "      -   ");
    assert_steps("55555555555566666555555555555", "            +    -           ");
    assert_steps("555555666666777777", "      +     +     ");
}

/* From the middle night on, each is 0.6 % slower than the one before. */
static void creep_is_one_change_on_a_drifting_machine(void **state)
{
    (void)state;
    enum { NIGHTS = 160, RUNS = 5, TRIALS = 10 };
    struct recording recording;
    recording_init(&recording, "tests/data/noise/idle.csv.gz");
    for (uint32_t first = 0; first < TRIALS; first++) {
        struct trial trial = {&recording, {NIGHTS, RUNS}, 13 * first, .plant = {1, 1}};
        for (uint32_t i = 0; i <= recording.passes; i++)
            trial.series[i].nights = xcalloc(NIGHTS, sizeof(struct night));
        struct series *sum = &trial.series[recording.passes];
        for (uint32_t night = 0; night < NIGHTS; night++) {
            deal_night(&trial, night);
            sum->nights[night].ns *= pow(1.006, fmax(0, night - NIGHTS / 2.0));
        }
        changes_find(sum, NULL, 0, &(struct change_search){NIGHTS, 41, false, &criteria});
        assert_int_equal(sum->steps.len, 1);
        assert_true(sum->steps.items->verdict == VERDICT_HURT && sum->steps.items->remains);
        assert_in_range(sum->steps.items->night, 55, 105);
        assert_in_range(sum->steps.items->last_night, 145, 159);
        for (uint32_t i = 0; i <= recording.passes; i++)
            series_finish(&trial.series[i]);
    }
    array_finish(&recording.ns);
}

/* The noisier passes among thousands must not pass for changed by chance. */
static void many_passes_do_not_add_false_steps(void **state)
{
    (void)state;
    enum { PASSES = 5000, NIGHTS = 5, TRIALS = 8 };
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    static struct series series[PASSES + 1], *list[PASSES + 1];
    unsigned false_ones = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i <= PASSES; i++) {
            list[i] = &series[i];
            series[i].nights = xcalloc(NIGHTS, sizeof(struct night));
            for (size_t night = 0; night < NIGHTS; night++)
                series[i].nights[night] =
                    (struct night){5, 1e5 * exp(gsl_ran_gaussian(random, 0.02)), .noise = 0.02};
        }
        changes_find(&series[PASSES], list, PASSES,
                     &(struct change_search){NIGHTS, PASSES + 1, false, &criteria});
        size_t steps = 0;
        for (size_t i = 0; i <= PASSES; i++) {
            steps += series[i].steps.len;
            series_finish(&series[i]);
        }
        false_ones += steps > 0;
    }
    gsl_rng_free(random);
    assert_int_equal(false_ones, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unchanged_histories_seldom_have_a_step),
        cmocka_unit_test(a_hundred_quiet_nights_of_other_recordings_seldom_have_a_step),
        cmocka_unit_test(the_hardest_histories_have_few_steps_wherever_they_start),
        cmocka_unit_test(a_planted_step_is_found_at_its_night),
        cmocka_unit_test(a_blip_is_no_step_and_hides_none),
        cmocka_unit_test(creep_is_one_change_on_a_drifting_machine),
        cmocka_unit_test(many_passes_do_not_add_false_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
