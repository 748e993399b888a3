/* What the statistics make of changes with a known truth, on seeded noise. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "compare/stats/between_runs.h"
#include "tests/unit/experiment.h"
#include "tests/unit/unit.h"

enum { MOST_RUNS = 200 };

struct world {
    double frame_noise, run_noise, shared_noise;
    double (*factor)(uint32_t run, uint32_t frame, uint32_t event); /* of B; may be NAN */
    double load; /* the share of samples that other load makes up to twice as long */
    gsl_rng *random;
    double shared[SIDES][MOST_RUNS], own;
};

static double sample(void *context, enum side side, uint32_t run, uint32_t frame, uint32_t event)
{
    struct world *world = context;
    if (!frame && !event)
        world->shared[side][run] = gsl_ran_gaussian(world->random, world->shared_noise);
    if (!frame)
        world->own = gsl_ran_gaussian(world->random, world->run_noise);
    double noise = world->own + gsl_ran_gaussian(world->random, world->frame_noise);
    if (world->load > 0 && gsl_rng_uniform(world->random) < world->load)
        noise += gsl_ran_flat(world->random, 0, log(2));
    return 1e6 * exp(world->shared[side][run] + noise) *
           (side == SIDE_B ? world->factor(run, frame, event) : 1);
}

static struct experiment run(struct world world, uint32_t runs, uint32_t events, unsigned long seed)
{
    world.random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(world.random, seed);
    struct experiment experiment = {{runs, runs}, 20, events, true, sample, .context = &world};
    experiment_run(&experiment);
    gsl_rng_free(world.random);
    experiment.context = NULL;
    return experiment;
}

static double first_event_factor;

static double first_changed(uint32_t run, uint32_t frame, uint32_t event)
{
    (void)run, (void)frame;
    return event ? 1 : first_event_factor;
}

static void quiet_events_are_the_same_and_noisy_ones_inconclusive(void **state)
{
    (void)state;
    first_event_factor = 1.1;
    struct experiment quiet =
        run((struct world){0.01, 0.002, 0.002, .factor = first_changed}, 10, 20, 1);
    assert_int_equal(quiet.findings[0].verdict, VERDICT_HURT);
    assert_between(quiet.findings[0].change.percent, 9.5, 10.5);
    assert_int_equal(quiet.total.verdicts[VERDICT_SAME], 19);
    assert_between(0.5, quiet.total.change.low_percent, quiet.total.change.high_percent);
    experiment_finish(&quiet);

    struct experiment noisy =
        run((struct world){0.01, 0.3, 0.002, .factor = first_changed}, 10, 20, 1);
    assert_int_equal(noisy.total.verdicts[VERDICT_INCONCLUSIVE], 20);
    experiment_finish(&noisy);
}

static void shared_noise_does_not_hide_a_small_change(void **state)
{
    (void)state;
    first_event_factor = 0.95;
    struct experiment experiment =
        run((struct world){0.01, 0.005, 0.04, .factor = first_changed}, 10, 40, 2);
    const struct change *change = &experiment.findings[0].change;
    assert_int_equal(experiment.findings[0].verdict, VERDICT_HELPED);
    assert_true(change->adjusted);
    assert_between(-5, change->low_percent, change->high_percent);
    experiment_finish(&experiment);
}

static double hitching(uint32_t run, uint32_t frame, uint32_t event)
{
    (void)run;
    return !event && frame % 5 == 0 ? 4 : 1;
}

static void a_hitch_in_a_few_frames_is_hurt(void **state)
{
    (void)state;
    struct experiment experiment =
        run((struct world){0.01, 0.002, 0.002, .factor = hitching}, 10, 5, 3);
    assert_int_equal(experiment.findings[0].verdict, VERDICT_HURT);
    assert_between(experiment.findings[0].change.percent, 58, 62);
    experiment_finish(&experiment);
}

static double rare(uint32_t run, uint32_t frame, uint32_t event)
{
    (void)frame;
    return event ? 1 : run < 2 ? 3 : NAN;
}

static void an_event_in_too_few_runs_is_inconclusive(void **state)
{
    (void)state;
    struct experiment experiment =
        run((struct world){0.01, 0.002, 0.002, .factor = rare}, 10, 40, 4);
    assert_int_equal(experiment.findings[0].verdict, VERDICT_INCONCLUSIVE);
    assert_true(isnan(experiment.findings[0].change.low_percent));
    assert_int_equal(experiment.total.verdicts[VERDICT_SAME], 39);
    experiment_finish(&experiment);
}

static double share_found(struct world world, uint32_t runs, double percent)
{
    enum { TRIALS = 100 };
    double found = 0;
    first_event_factor = 1 + percent / 100;
    for (unsigned long seed = 1; seed <= TRIALS; seed++) {
        struct experiment experiment = run(world, runs, 20, seed);
        found += experiment.findings[0].verdict == VERDICT_HURT;
        experiment_finish(&experiment);
    }
    return found / TRIALS;
}

static void the_stated_sensitivity_holds(void **state)
{
    (void)state;
    struct world world = {0.02, 0.03, 0.01, .factor = first_changed};
    first_event_factor = 1;
    struct experiment experiment = run(world, 10, 20, 5);
    struct sensitivity stated = experiment.sensitivity;
    experiment_finish(&experiment);
    assert_between(share_found(world, 10, stated.detectable_percent), 0.65, 0.95);
    assert_between(share_found(world, 10, stated.smaller_percent), 0, 0.5);
    assert_between(stated.loops_needed, 11, MOST_RUNS);
    assert_between(share_found(world, stated.loops_needed, stated.smaller_percent), 0.65, 0.95);
}

static double most_faster(uint32_t run, uint32_t frame, uint32_t event)
{
    (void)run, (void)frame;
    return event < 30 ? 0.95 : 1;
}

static void a_speed_up_of_most_events_does_not_blame_the_rest(void **state)
{
    (void)state;
    enum { TRIALS = 400 };
    double blamed = 0;
    for (unsigned long seed = 1; seed <= TRIALS; seed++) {
        struct experiment trial =
            run((struct world){0.03, 0.002, 0.04, .factor = most_faster}, 10, 40, seed);
        blamed += trial.total.verdicts[VERDICT_HURT] > 0;
        experiment_finish(&trial);
    }
    assert_between(100 * blamed / TRIALS, 0, 5);
}

static double share_with(enum verdict verdict, struct world world, uint32_t runs, uint32_t events)
{
    enum { TRIALS = 100 };
    double count = 0;
    for (unsigned long seed = 1; seed <= TRIALS; seed++) {
        struct experiment experiment = run(world, runs, events, seed);
        count += experiment.findings[0].verdict == verdict;
        experiment_finish(&experiment);
    }
    return count / TRIALS;
}

static void passes_lend_each_other_their_noise_when_runs_are_few(void **state)
{
    (void)state;
    first_event_factor = 1.06;
    assert_between(
        share_with(VERDICT_HURT, (struct world){0.01, 0.01, 0.02, .factor = first_changed}, 4, 30),
        0.8, 1);
}

/* Some runs have a frame or two that cost more than all the others saved. */
static double faster_but_for_some_runs(uint32_t run, uint32_t frame, uint32_t event)
{
    return event ? 1 : frame < run % 3 ? 9 : 0.8;
}

static double every_pass_hitching(uint32_t run, uint32_t frame, uint32_t event)
{
    (void)run, (void)event;
    return frame % 10 == 0 ? 4 : 1;
}

static void the_usual_frame_never_overrules_the_mean(void **state)
{
    (void)state;
    struct world busy = {0.01, 0.002, 0.002, faster_but_for_some_runs, .load = 0.1};
    assert_between(share_with(VERDICT_HELPED, busy, 10, 20), 0, 0);

    busy.factor = every_pass_hitching;
    struct experiment experiment = run(busy, 10, 20, 1);
    assert_int_equal(experiment.total.verdicts[VERDICT_HURT], 20);
    assert_int_equal(experiment.gpu_time->verdict, VERDICT_HURT);
    assert_between(experiment.gpu_time->change.percent, 26, 34);
    experiment_finish(&experiment);
}

/* Noise decides whether the stalled frames or the others are the majority. */
static double stalling(uint32_t run, uint32_t frame, uint32_t event)
{
    (void)event;
    return frame < 9 + 2 * (run % 2) ? 2 : 1;
}

static void a_stall_in_half_of_the_frames_is_hurt(void **state)
{
    (void)state;
    assert_between(
        share_with(VERDICT_HURT, (struct world){0.02, 0.002, 0.002, .factor = stalling}, 6, 2), 1,
        1);
}

static uint32_t slow_runs;
static double slow_factor;

static double some_runs_slow(uint32_t run, uint32_t frame, uint32_t event)
{
    (void)frame, (void)event;
    return run < slow_runs ? slow_factor : 1;
}

static uint32_t runs_kept(uint32_t slow, double factor, double shared_noise)
{
    slow_runs = slow;
    slow_factor = factor;
    struct experiment experiment =
        run((struct world){0.01, 0.001, shared_noise, .factor = some_runs_slow}, 10, 8, 1);
    uint32_t kept = experiment.gpu_time->runs[SIDE_B];
    experiment_finish(&experiment);
    return kept;
}

static void only_a_single_run_that_lies_far_out_is_set_aside(void **state)
{
    (void)state;
    assert_int_equal(runs_kept(1, 1.5, 0.005), 9);
    assert_int_equal(runs_kept(2, 1.5, 0.005), 10);
    assert_int_equal(runs_kept(1, 1.07, 0.002), 10);
    assert_int_equal(runs_kept(1, 1.2, 0.1), 10);
}

static void a_slow_run_among_a_few_of_b_may_recur(void **state)
{
    (void)state;
    slow_runs = 1;
    slow_factor = 3;
    struct world world = {0.01, 0.001, 0.002, .factor = some_runs_slow};
    assert_between(share_with(VERDICT_SAME, world, 6, 2), 0, 0);
    assert_between(share_with(VERDICT_SAME, world, 10, 2), 0.95, 1);
}

/* The usual frame is a tenth faster, and hitches in three runs take nearly all of that back. */
static double gain_eaten_by_hitches(uint32_t run, uint32_t frame, uint32_t event)
{
    (void)event;
    return run % 3 == 1 && frame == 7 ? 6 : 0.9;
}

static void a_gain_that_the_means_do_not_show_is_not_helped(void **state)
{
    (void)state;
    struct world world = {0.01, 0.001, 0.002, .factor = gain_eaten_by_hitches};
    assert_between(share_with(VERDICT_INCONCLUSIVE, world, 10, 2), 1, 1);
}

/* How often GPU time is hurt in bare runs that changed by one factor, when other runs that changed
 * by a second are tested with them. A second of NAN leaves those out. */
static double share_hurt_with(double factor, double second_factor, double second_noise)
{
    enum { TRIALS = 400, RUNS = 4 };
    static const struct criteria criteria = {.alpha = 0.05, .threshold = 0.5, .margin = 2};
    double hurt = 0;
    slow_runs = RUNS;
    for (unsigned long seed = 1; seed <= TRIALS; seed++) {
        struct world world = {0.01, 0.001, 0.01, .factor = some_runs_slow};
        slow_factor = isnan(second_factor) ? 1 : second_factor;
        struct world other = world;
        other.shared_noise = second_noise;
        struct experiment second = run(other, RUNS, 1, TRIALS + seed);
        slow_factor = factor;
        struct experiment bare = run(world, RUNS, 1, seed);
        struct finding *gpu_time = &bare.findings[1];
        gpu_time->design = &bare.design;
        gpu_time->verdict = VERDICT_INCONCLUSIVE;
        if (!isnan(second_factor))
            finding_test_with(gpu_time, second.gpu_time);
        struct tested_findings alone = {&gpu_time, 1, 1};
        findings_decide(&alone, 0.45, &criteria);
        hurt += gpu_time->verdict == VERDICT_HURT;
        experiment_finish(&bare);
        experiment_finish(&second);
    }
    return hurt / TRIALS;
}

static void runs_with_all_timestamps_support_a_verdict_but_cannot_make_one(void **state)
{
    (void)state;
    assert_between(share_hurt_with(1.03, 1.03, 0.01) - share_hurt_with(1.03, NAN, 0.01), 0.1, 1);
    assert_between(share_hurt_with(1.1, 1.1, 0.2), share_hurt_with(1.1, NAN, 0), 1);
    assert_between(share_hurt_with(1, 1, 0.01), 0, 0.02);
    /* A pass that grew behind another, by a little or by much, and overlap that was lost. */
    assert_between(share_hurt_with(1, 1.02, 0.01), 0, 0.04);
    assert_between(share_hurt_with(1, 1.2, 0.01), 0, 0.04);
    assert_between(share_hurt_with(1.2, 1, 0.01), 1, 1);
    assert_between(share_hurt_with(1.2, 0.8, 0.01), 1, 1);
}

/* How often bare runs in turns find a change, when other load spoils two frames in five. */
static double share_found_under_load(double factor)
{
    enum { TRIALS = 400 };
    static const struct criteria criteria = {.alpha = 0.05, .threshold = 0.5, .margin = 2};
    double found = 0;
    first_event_factor = factor;
    for (unsigned long seed = 1; seed <= TRIALS; seed++) {
        struct experiment bare =
            run((struct world){0.005, 0.002, .factor = first_changed, .load = 0.4}, 4, 1, seed);
        struct finding *gpu_time = &bare.findings[1];
        struct tested_findings alone = {&gpu_time, 1, 1};
        bare.design.in_turns = true;
        gpu_time->design = &bare.design;
        gpu_time->verdict = VERDICT_INCONCLUSIVE;
        findings_test_runs(&alone, criteria.alpha);
        findings_decide(&alone, 0.45, &criteria);
        found += is_flagged(gpu_time);
        experiment_finish(&bare);
    }
    return found / TRIALS;
}

static void quiet_frames_show_a_change_when_most_pairs_of_frames_are_spoilt(void **state)
{
    (void)state;
    assert_between(share_found_under_load(1.06), 0.8, 1);
    assert_between(share_found_under_load(1), 0, 0.03);
}

/* In every run B's frames lie widely to either side of a tenth more than A's. A hitch of any
 * length keeps the plain means from telling anything. */
static double scattered_alike(void *spread, enum side side, uint32_t run, uint32_t frame,
                              uint32_t event)
{
    (void)event;
    double offset = *(double *)spread * (frame / 19.0 - 0.5) + (frame ? 0 : 4 + run);
    return 1e6 * (side == SIDE_A ? 1 : (1.1 + 0.001 * run) * exp(offset));
}

static void a_few_runs_that_agree_better_than_their_frames_allow_show_nothing(void **state)
{
    (void)state;
    for (int wide = 0; wide < 2; wide++) {
        double spread = wide ? 1.5 : 0.01;
        struct experiment experiment = {{3, 3},          20, 2, true, scattered_alike, &spread,
                                        .in_turns = true};
        experiment_run(&experiment);
        assert_int_equal(experiment.findings[0].verdict,
                         wide ? VERDICT_INCONCLUSIVE : VERDICT_HURT);
        experiment_finish(&experiment);
    }
}

static double one_slow_pair(void *context, enum side side, uint32_t run, uint32_t frame,
                            uint32_t event)
{
    bool shared = *(bool *)context;
    return (1e6 + 1000 * ((run + frame + event) % 7)) *
           (run == 3 && (shared || side == SIDE_B) ? 2 : 1);
}

static void runs_that_took_turns_stay_if_both_were_slow(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        bool shared = i;
        struct experiment experiment = {{10, 10},        20, 8, true, one_slow_pair, &shared,
                                        .in_turns = true};
        experiment_run(&experiment);
        assert_int_equal(experiment.gpu_time->runs[SIDE_B], shared ? 10 : 9);
        experiment_finish(&experiment);
    }
}

/* Other load slows a third of one side's frames in each pair of runs, and B is 1 % slower. */
static double often_disturbed(void *random, enum side side, uint32_t run, uint32_t frame,
                              uint32_t event)
{
    (void)event;
    bool disturbed = frame % 3 == 0 && side == run % SIDES;
    return 1e6 * (1 + gsl_ran_gaussian(random, 0.005)) * (disturbed ? 1 + 0.2 * run : 1) *
           (side == SIDE_B ? 1.01 : 1);
}

static void in_turns_a_disturbance_of_one_side_hides_no_change(void **state)
{
    (void)state;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    struct experiment experiment = {{10, 10},        18, 8, true, often_disturbed, random,
                                    .in_turns = true};
    experiment_run(&experiment);
    assert_int_equal(experiment.gpu_time->verdict, VERDICT_HURT);
    assert_between(experiment.gpu_time->change.low_percent, 0.8, 1.2);
    experiment_finish(&experiment);
    gsl_rng_free(random);
}

static double one_hitch(uint32_t run, uint32_t frame, uint32_t event)
{
    (void)run;
    return !event && !frame ? 9 : 1;
}

static void the_ks_test_moves_to_the_runs_where_frames_hide_a_change(void **state)
{
    (void)state;
    struct experiment experiment =
        run((struct world){0.02, 0.0001, 0.0001, .factor = one_hitch}, 10, 5, 2);
    const struct finding *finding = &experiment.findings[0];
    assert_int_equal(finding->verdict, VERDICT_HURT);
    assert_true(finding->ks_of_runs);
    assert_between(finding->ks.pvalue, 0, 0.001);
    experiment_finish(&experiment);
}

static void no_verdict_contradicts_the_measured_means(void **state)
{
    (void)state;
    size_t flagged = 0, reaching_zero = 0;
    first_event_factor = 1.03;
    for (uint32_t seed = 1; seed <= 300; seed++) {
        struct experiment experiment = run((struct world){0.2, 0.01, 0.03, .factor = first_changed},
                                           4 + seed % 7, 1 + seed % 9, seed);
        for (uint32_t i = 0; i < experiment.events; i++) {
            const struct finding *finding = &experiment.findings[i];
            bool misses_zero = finding->change.low_ns * finding->change.high_ns > 0;
            const struct change *change = &finding->change;
            for (enum side side = SIDE_A; side < SIDES; side++)
                assert_true(change->ns[side] == samples_mean(&finding->event.sides[side].samples));
            assert_between(change->percent, change->low_percent - 1e-9,
                           change->high_percent + 1e-9);
            assert_true(finding->verdict != (change->delta_ns > 0 ? VERDICT_HELPED : VERDICT_HURT));
            flagged += is_flagged(finding);
            reaching_zero += finding->change.low_ns == 0;
            assert_int_equal(is_flagged(finding), misses_zero);
            assert_int_equal(is_flagged(finding), finding->run_pvalue < 0.05);
            assert_true(!is_flagged(finding) || finding->ks.pvalue <= 0.1 + KS_ROUNDING);
        }
        experiment_finish(&experiment);
    }
    assert_true(flagged > 0 && reaching_zero > 0);
}

static void runs_that_could_not_see_a_doubling_give_no_figure(void **state)
{
    (void)state;
    first_event_factor = 1;
    struct experiment experiment =
        run((struct world){0.01, 0.5, 0.5, .factor = first_changed}, 3, 2, 1);
    assert_true(isnan(experiment.sensitivity.detectable_percent));
    assert_true(isnan(experiment.gpu_time->detectable_percent));
    experiment_finish(&experiment);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quiet_events_are_the_same_and_noisy_ones_inconclusive),
        cmocka_unit_test(shared_noise_does_not_hide_a_small_change),
        cmocka_unit_test(a_hitch_in_a_few_frames_is_hurt),
        cmocka_unit_test(an_event_in_too_few_runs_is_inconclusive),
        cmocka_unit_test(the_stated_sensitivity_holds),
        cmocka_unit_test(a_speed_up_of_most_events_does_not_blame_the_rest),
        cmocka_unit_test(passes_lend_each_other_their_noise_when_runs_are_few),
        cmocka_unit_test(the_usual_frame_never_overrules_the_mean),
        cmocka_unit_test(only_a_single_run_that_lies_far_out_is_set_aside),
        cmocka_unit_test(a_stall_in_half_of_the_frames_is_hurt),
        cmocka_unit_test(a_slow_run_among_a_few_of_b_may_recur),
        cmocka_unit_test(runs_with_all_timestamps_support_a_verdict_but_cannot_make_one),
        cmocka_unit_test(a_gain_that_the_means_do_not_show_is_not_helped),
        cmocka_unit_test(the_ks_test_moves_to_the_runs_where_frames_hide_a_change),
        cmocka_unit_test(quiet_frames_show_a_change_when_most_pairs_of_frames_are_spoilt),
        cmocka_unit_test(a_few_runs_that_agree_better_than_their_frames_allow_show_nothing),
        cmocka_unit_test(runs_that_took_turns_stay_if_both_were_slow),
        cmocka_unit_test(in_turns_a_disturbance_of_one_side_hides_no_change),
        cmocka_unit_test(no_verdict_contradicts_the_measured_means),
        cmocka_unit_test(runs_that_could_not_see_a_doubling_give_no_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
