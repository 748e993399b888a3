/* Early stopping on recorded noise. A trial deals a recording's pairs of runs to two aliases, from
 * some starting point and round again, and follows the planned looks until it is decided. */
#include <gsl/gsl_rng.h>
#include <math.h>
#include <stdio.h>

#include "compare/analysis/conclude.h"
#include "gather/plan/looks.h"
#include "tests/unit/experiment.h"
#include "tests/unit/recording.h"
#include "tests/unit/unit.h"

/* The shortest recordings have this many pairs. */
enum { MOST_LOOPS = 30, HALF_THE_DEFAULT = 5 };

/* What is done to all B's passes. */
struct plant {
    double factor;
    double hitch; /* one frame of each run is longer by this share */
};

struct trial {
    const struct recording *recording;
    bool in_turns;
    struct plant plant;
    uint32_t runs[SIDES][MOST_LOOPS];
};

/* The first frame is warm-up. */
static double recorded(void *context, enum side side, uint32_t run, uint32_t frame, uint32_t pass)
{
    const struct trial *trial = context;
    const struct recording *recording = trial->recording;
    size_t row = (size_t)trial->runs[side][run] * recording->frames + frame + 1;
    double factor = trial->plant.factor * (1 + (frame == (3 + run) % 11 ? trial->plant.hitch : 0));
    return recording->ns.items[row * recording->passes + pass] * (side == SIDE_B ? factor : 1);
}

/* In each two loops, each alias goes first once. */
static void deal(struct trial *trial, uint32_t first, gsl_rng *random)
{
    uint32_t flip = 0;
    for (uint32_t loop = 0; loop < MOST_LOOPS; loop++) {
        uint32_t pair = (first + loop) % (trial->recording->runs / 2);
        flip = loop % 2 ? !flip : (uint32_t)gsl_rng_uniform_int(random, 2);
        trial->runs[SIDE_A][loop] = 2 * pair + flip;
        trial->runs[SIDE_B][loop] = 2 * pair + 1 - flip;
    }
}

static bool is_decided(const struct experiment *experiment)
{
    struct workload workload = {.look = {true, .loops = experiment->runs[SIDE_A]},
                                .metrics[METRIC_GPU_TIME] = *experiment->gpu_time};
    for (uint32_t i = 0; i < experiment->events; i++)
        array_add(&workload.passes, &experiment->findings[i]);
    workload_find_open(
        &workload, &(struct result){.criteria = {0.05, 0.5, .margin = 2}, .gate = {0, NAN, NAN}});
    array_finish(&workload.passes);
    array_finish(&workload.decision.open_passes);
    return workload.decision.decided;
}

/* Means over the trials; all but loops in percent. */
struct score {
    double loops, decided, quickly, flagged;
    double verdicts[VERDICTS]; /* on GPU time, at the end */
};

/* A verdict at any look counts, since the gather could have been interrupted there. */
static void add_trial(struct score *score, struct trial *trial, double weight)
{
    bool decided = false, flagged = false;
    uint32_t loops = 0;
    enum verdict verdict = VERDICT_INCONCLUSIVE;
    for (const struct record_look *look = planned_looks; !decided && look->loops <= MOST_LOOPS;
         look++) {
        loops = (uint32_t)look->loops;
        struct experiment experiment = {{loops, loops},
                                        trial->recording->frames - 1,
                                        trial->recording->passes,
                                        true,
                                        recorded,
                                        trial,
                                        trial->in_turns,
                                        .alpha_share = look->share};
        experiment_run(&experiment);
        decided = is_decided(&experiment);
        flagged |= flags_anything(&experiment);
        verdict = experiment.gpu_time->verdict;
        experiment_finish(&experiment);
    }
    score->verdicts[verdict] += 100 * weight;
    score->loops += weight * loops;
    score->decided += 100 * weight * decided;
    score->quickly += 100 * weight * (decided && loops <= HALF_THE_DEFAULT);
    score->flagged += 100 * weight * flagged;
}

/* UTC_TRIALS deals from each starting point that many times. */
static struct score score_file(const char *name, bool in_turns, struct plant plant)
{
    struct recording recording;
    char *path = xasprintf("tests/data/noise/%s.csv.gz", name);
    recording_init(&recording, path);
    const char *more = getenv("UTC_TRIALS");
    uint32_t trials = recording.runs / 2 * (more ? (uint32_t)strtoul(more, NULL, 10) : 1);
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    struct score score = {0};
    for (uint32_t first = 0; first < trials; first++) {
        struct trial trial = {&recording, in_turns, .plant = plant};
        deal(&trial, first, random);
        add_trial(&score, &trial, 1.0 / trials);
    }
    printf("# %s, times %g, hitch %g: %.1f loops, %.0f %% decided, %.0f %% within %d loops, "
           "%.1f %% flagged; GPU time %.0f %% same, %.0f %% helped, %.0f %% hurt\n",
           name, plant.factor, plant.hitch, score.loops, score.decided, score.quickly,
           HALF_THE_DEFAULT, score.flagged, score.verdicts[VERDICT_SAME],
           score.verdicts[VERDICT_HELPED], score.verdicts[VERDICT_HURT]);
    gsl_rng_free(random);
    array_finish(&recording.ns);
    free(path);
    return score;
}

static void the_shares_add_up_to_all_of_alpha(void **state)
{
    (void)state;
    double sum = 0;
    for (const struct record_look *look = planned_looks; look->loops; look++)
        sum += look->share;
    assert_between(sum, 1 - 1e-12, 1 + 1e-12);
    assert_int_equal(looks_next(0), FEWEST_RUNS);
}

#define MOST_FALSE 5

static void in_turns_no_change_and_a_large_one_are_both_settled_soon(void **state)
{
    (void)state;
    static const char *const names[] = {"turns-idle", "turns-bursts"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct score same = score_file(names[i], true, (struct plant){1, 0}),
                     hurt = score_file(names[i], true, (struct plant){1.1, 0});
        assert_between(same.flagged, 0, MOST_FALSE);
        assert_between(same.loops, FEWEST_RUNS, i ? 27 : 6);
        assert_between(hurt.flagged, 99, 101);
        assert_between(hurt.loops, FEWEST_RUNS, i ? 6 : HALF_THE_DEFAULT);
    }
}

static void without_turns_only_a_large_change_is(void **state)
{
    (void)state;
    static const char *const names[] = {"idle", "one-core-busy"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct score same = score_file(names[i], false, (struct plant){1, 0}),
                     hurt = score_file(names[i], false, (struct plant){1.1, 0});
        assert_between(same.flagged, 0, MOST_FALSE);
        assert_between(hurt.flagged, 98, 101);
        assert_between(hurt.loops, FEWEST_RUNS, i ? 20 : 10);
    }
}

/* Pairing the frames trims a hitch away, and few runs are slow to show that it belongs to B. Each
 * of these adds 3 % or more to the mean. */
static void a_hitch_does_not_stop_a_gather_as_the_same_or_helped(void **state)
{
    (void)state;
    static const char *const names[] = {"turns-idle", "turns-bursts"};
    static const struct plant plants[] = {{1, 0.4}, {1, 1}, {0.97, 0.85}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (size_t k = 0; k < COUNT_OF(plants); k++) {
            struct score score = score_file(names[i], true, plants[k]);
            assert_between(score.verdicts[VERDICT_SAME] + score.verdicts[VERDICT_HELPED], 0,
                           MOST_FALSE);
            assert_between(round(score.verdicts[VERDICT_HURT]), 90, 100);
        }
    }
}

static void nor_is_it_often_the_same_after_ten_loops_in_turns(void **state)
{
    (void)state;
    enum { LOOPS = 10, TRIALS = 60 };
    struct recording recording;
    recording_init(&recording, "tests/data/noise/turns-bursts.csv.gz");
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    double same = 0;
    for (uint32_t first = 0; first < TRIALS; first++) {
        struct trial trial = {&recording, true, .plant = {1, 0.4}};
        deal(&trial, first, random);
        struct experiment experiment = {
            {LOOPS, LOOPS}, recording.frames - 1, recording.passes, true, recorded,
            &trial,         .in_turns = true};
        experiment_run(&experiment);
        same += 100.0 / TRIALS * (experiment.gpu_time->verdict == VERDICT_SAME);
        experiment_finish(&experiment);
    }
    printf("# a hitch of 3 %% is the same in %.0f %%\n", same);
    assert_between(same, 0, MOST_FALSE);
    gsl_rng_free(random);
    array_finish(&recording.ns);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shares_add_up_to_all_of_alpha),
        cmocka_unit_test(in_turns_no_change_and_a_large_one_are_both_settled_soon),
        cmocka_unit_test(without_turns_only_a_large_change_is),
        cmocka_unit_test(a_hitch_does_not_stop_a_gather_as_the_same_or_helped),
        cmocka_unit_test(nor_is_it_often_the_same_after_ten_loops_in_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
