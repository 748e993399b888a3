/* Whole answers on made-up workloads whose truth is known. An answer is right when the headline is
 * near the true change, each changed pass is flagged once with about its true change, no other pass
 * is flagged, and the gate fails exactly when something got slower. UTC_TRIALS multiplies the
 * seeds. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "compare/analysis/gate.h"
#include "tests/unit/made_up.h"
#include "tests/unit/unit.h"

/* The work that a case changes, and work that only some frames or one side have. */
enum { CHANGED = 3, EXTRA = 50 };

#define MAKER(name) static void name(struct works *frame, const struct moment *now)

static bool chance(const struct moment *now, double share)
{
    return gsl_rng_uniform(now->random) < share;
}

static unsigned below(const struct moment *now, unsigned end)
{
    return (unsigned)gsl_rng_uniform_int(now->random, end);
}

static void scale_in_b(struct works *frame, const struct moment *now, double factor)
{
    array_each (work, frame)
        work->ns *= now->is_b && work->truth == CHANGED ? factor : 1;
}

static void scale_all(struct works *frame, double factor)
{
    array_each (work, frame)
        work->ns *= factor;
}

static void insert(struct works *frame, size_t place, struct work work)
{
    array_add(frame, work);
    for (size_t i = frame->len - 1; i > place; i--)
        frame->items[i] = frame->items[i - 1];
    frame->items[place] = work;
}

MAKER(labelled)
{
    array_each (work, now->base)
        array_add(frame, *work);
}

MAKER(unlabelled)
{
    labelled(frame, now);
    array_each (work, frame)
        work->label = NULL;
}

MAKER(kernels)
{
    unlabelled(frame, now);
    array_each (work, frame)
        work->is_kernel = true;
}

/* ---- One frame, over and over ---- */

MAKER(one_pass)
{
    labelled(frame, now);
    scale_in_b(frame, now, 1.1);
}

MAKER(added_pass)
{
    labelled(frame, now);
    if (now->is_b)
        insert(frame, 4, (struct work){EXTRA, 3e6, 700, 999, .label = "extra"});
}

MAKER(fused_passes)
{
    unlabelled(frame, now);
    frame->items[frame->len - 2].truth = frame->items[frame->len - 1].truth = EXTRA;
    if (now->is_b) {
        struct work *first = &frame->items[--frame->len - 1];
        *first =
            (struct work){EXTRA, 0.4 * (first[0].ns + first[1].ns), first->size, .shaders = 999};
    }
}

MAKER(kernel_beside_passes)
{
    labelled(frame, now);
    frame->items[CHANGED].is_kernel = true;
    scale_in_b(frame, now, 2);
}

MAKER(barriers_grow)
{
    labelled(frame, now);
    array_each (work, frame)
        work->gap_ns = now->is_b ? 0.3 * work->ns : 0;
}

MAKER(cpu_stalls)
{
    labelled(frame, now);
    frame->items[5].idle_ns = gsl_ran_flat(now->random, 1e5, 2e6) * (now->is_b ? 4 : 1);
}

MAKER(amortised)
{
    labelled(frame, now);
    scale_in_b(frame, now, now->frame % 8 == 4 ? 5 : 0.8);
}

MAKER(heavy_frames_slower)
{
    labelled(frame, now);
    frame->items[CHANGED].ns *= now->frame % 4 == 2 ? 5 : 1;
    scale_in_b(frame, now, now->frame % 4 == 2 ? 1.3 : 1);
}

MAKER(rare_hitch)
{
    labelled(frame, now);
    scale_in_b(frame, now, now->frame % 50 == 1 ? 21 : 1);
}

/* Frames that other load disturbed are left out of the test, which must not hide the hitch. */
MAKER(hitch_on_a_busy_machine)
{
    amortised(frame, now);
    array_each (work, frame)
        work->ns *= chance(now, 0.05) ? 1.5 : 1;
}

MAKER(slow_run_of_a)
{
    one_pass(frame, now);
    scale_all(frame, !now->is_b && now->loop == 4 ? 2 : 1);
}

MAKER(slow_start_of_b)
{
    labelled(frame, now);
    scale_in_b(frame, now, now->frame < 5 ? 8 : 1);
}

MAKER(runs_more_often)
{
    labelled(frame, now);
    if (chance(now, now->is_b ? 0.9 : 0.25))
        array_add(frame, (struct work){EXTRA, 3e6, 2048, 999, .label = "shadow"});
}

/* ---- Frames that differ ---- */

static void follow_camera(struct works *frame, double place, bool with_draws)
{
    for (unsigned i = 0; i < 5; i++) {
        frame->items[i].ns *= 1 + 0.6 * sin(9 * place + i);
        frame->items[i].draws = with_draws ? (unsigned)(frame->items[i].ns / 3000) : 1;
    }
}

MAKER(stopped_early)
{
    labelled(frame, now);
    follow_camera(frame, now->frame / 100.0, false);
}

MAKER(extra_first_frames)
{
    labelled(frame, now);
    follow_camera(frame, fmax(0, now->frame - (now->is_b ? 4.0 : 0)) / 60, true);
}

MAKER(replay)
{
    unlabelled(frame, now);
    follow_camera(frame, now->frame / 60.0, true);
    scale_in_b(frame, now, 1.04);
}

/* One loop a side gives no pass a verdict, since its frames differ by more than it changed. */
MAKER(replay_slower_throughout)
{
    labelled(frame, now);
    scale_all(frame, (1 + 0.6 * sin(now->frame / 5.0)) * (now->is_b ? 1.4 : 1));
}

/* No labels. Lights come and go, some passes run only when something is visible, and draws vary. */
MAKER(live_game)
{
    for (unsigned i = 0; i < 3; i++)
        array_add(frame, (struct work){10 + i, 2e5 * (i + 1), 2048, 100,
                                       .draws = 200 * (i + 1) + below(now, 40)});
    for (unsigned lights = below(now, 4); lights; lights--)
        array_add(frame, (struct work){20, 8e4, 512, 400, .draws = 20 + below(now, 30)});
    array_add(frame, (struct work){21, 3e6, 1920, 500, .draws = 900 + below(now, 99)});
    for (unsigned i = 0; i < 3; i++) {
        if (chance(now, 0.6))
            array_add(frame, (struct work){2 + i, now->base->items[i].ns, 1920, 700 + i,
                                           .draws = 5 + below(now, 30)});
    }
    array_add(frame, (struct work){22, 1e5, 1920, 950, .draws = 30});
}

MAKER(live_game_with_a_change)
{
    live_game(frame, now);
    scale_in_b(frame, now, 1.3);
}

/* As a driver's own trace has it: the lights look like the last pass, but for their place. */
MAKER(live_game_without_shaders)
{
    labelled(frame, now);
    frame->len = 2;
    for (unsigned lights = below(now, 4); lights; lights--)
        insert(frame, 1, (struct work){20, 8e4, .size = 333});
    array_add(frame, (struct work){CHANGED, 5e5, .size = 333});
    array_each (work, frame)
        work->shaders = 0;
    scale_in_b(frame, now, 1.3);
}

/* Each pass gets a better pipeline at a frame of its own, as under DXVK. */
static void swap_shaders(struct works *frame, const struct moment *now, bool together)
{
    array_each (work, frame) {
        unsigned *swap = &now->memory[together ? 0 : work->truth];
        *swap = *swap ? *swap : 2 + below(now, 45);
        work->shaders += now->frame >= *swap ? 1000 : 0;
    }
}

MAKER(shaders_swapped_in)
{
    unlabelled(frame, now);
    swap_shaders(frame, now, false);
    scale_in_b(frame, now, 1.2);
}

MAKER(shaders_swapped_in_at_once)
{
    unlabelled(frame, now);
    swap_shaders(frame, now, true);
    scale_in_b(frame, now, 1.2);
}

MAKER(faster_shaders_swapped_in)
{
    unlabelled(frame, now);
    frame->items[CHANGED].shaders += now->frame >= 20 ? 1000 : 0;
    frame->items[CHANGED].ns *= now->frame >= 20 ? 1 : 2;
    scale_in_b(frame, now, 1.2);
}

MAKER(shaders_swapped_in_a_live_game)
{
    live_game_with_a_change(frame, now);
    swap_shaders(frame, now, false);
}

MAKER(materials_come_and_go)
{
    unlabelled(frame, now);
    frame->items[CHANGED].shaders += 1000 * below(now, 5);
    scale_in_b(frame, now, 1.2);
}

MAKER(passes_that_take_turns)
{
    unlabelled(frame, now);
    if (now->frame % 2)
        frame->items[CHANGED] =
            (struct work){40, frame->items[CHANGED].ns, frame->items[CHANGED].size, .shaders = 999};
    scale_in_b(frame, now, 1.2);
}

/* Two look-alikes on a second queue land on either side of the present. */
MAKER(a_queue_races_the_present)
{
    kernels(frame, now);
    frame->items[CHANGED].truth = 40;
    unsigned late = now->memory[0];
    now->memory[0] = chance(now, 0.3);
    for (unsigned batch = 0; batch < late + !now->memory[0]; batch++) {
        size_t place = batch < late ? 0 : frame->len;
        insert(frame, place, (struct work){CHANGED, 4e5, 30, 30, .queue = 1, .is_kernel = true});
        insert(frame, place,
               (struct work){41, 2e5, 30, 30, .queue = 1, .is_kernel = true, .idle_ns = 1000});
    }
    scale_in_b(frame, now, 1.2);
}

MAKER(order_varies)
{
    kernels(frame, now);
    gsl_ran_shuffle(now->random, frame->items, frame->len, sizeof(*frame->items));
    scale_in_b(frame, now, 1.2);
}

MAKER(variants_trade_places)
{
    kernels(frame, now);
    const struct work pair[] = {{40, 1e5, 64, 999, .is_kernel = true},
                                {41, 2e6, 64, 999, 1, .is_kernel = true}};
    insert(frame, 1, pair[now->is_b]);
    insert(frame, 2, pair[!now->is_b]);
    scale_in_b(frame, now, 1.2);
}

MAKER(every_shader_edited)
{
    kernels(frame, now);
    array_each (work, frame)
        work->shaders += now->is_b ? 1000 : 0;
    scale_in_b(frame, now, 1.2);
}

/* B runs the cheap ones of a kind more often. Their mean falls, yet none of them is faster. */
MAKER(the_mix_changes)
{
    labelled(frame, now);
    array_add(frame, (struct work){40, 1e6, 700, .shaders = 999});
    for (unsigned more = below(now, now->is_b ? 12 : 3); more; more--)
        array_add(frame, (struct work){40, 2e5, 700, .shaders = 999});
}

/* ---- No frames ---- */

MAKER(one_kernel)
{
    kernels(frame, now);
    scale_in_b(frame, now, 1.15);
}

MAKER(added_kernel)
{
    kernels(frame, now);
    if (now->is_b)
        insert(frame, 2, (struct work){EXTRA, 4e6, 64, 999, .is_kernel = true});
}

MAKER(one_kernel_at_two_sizes)
{
    one_kernel(frame, now);
    array_add(frame, (struct work){40, 3e6, 7, frame->items[CHANGED].shaders, .is_kernel = true});
}

MAKER(a_kernel_that_grows)
{
    one_kernel(frame, now);
    frame->items[CHANGED].size = 1 + now->frame;
    frame->items[CHANGED].ns *= 1 + now->frame / 20.0;
}

static const struct known_case {
    const char *name;
    struct made_up made_up;
    double percent;     /* the true change of CHANGED */
    bool frame_is_same; /* though the sides' runs are not comparable as wholes */
} cases[] = {
#define CASE(maker, ...) .name = #maker, .made_up = {.make = (maker), __VA_ARGS__}
    {CASE(labelled, )},
    {CASE(one_pass, ), .percent = 10},
    {CASE(one_pass, .apart = true), .percent = 10},
    {CASE(added_pass, )},
    {CASE(added_pass, .loops = 1)},
    {CASE(fused_passes, )},
    {CASE(kernel_beside_passes, ), .percent = 100},
    {CASE(barriers_grow, )},
    {CASE(cpu_stalls, )},
    {CASE(amortised, .frames = {41}), .percent = 32.5},
    {CASE(heavy_frames_slower, .frames = {41}), .percent = 18.75},
    {CASE(rare_hitch, .frames = {101}), .percent = 40},
    {CASE(hitch_on_a_busy_machine, .frames = {41}), .percent = 32.5},
    {CASE(slow_run_of_a, ), .percent = 10},
    {CASE(slow_start_of_b, ), .percent = 47.5},
    {CASE(runs_more_often, )},
    {CASE(stopped_early, .frames = {100, 60}), .frame_is_same = true},
    {CASE(extra_first_frames, ), .frame_is_same = true},
    {CASE(replay_slower_throughout, .loops = 1, .frames = {200})},
    {CASE(replay, ), .percent = 4},
    {CASE(live_game, .frames = {150}), .frame_is_same = true},
    {CASE(live_game_with_a_change, .frames = {150}), .percent = 30},
    {CASE(live_game_without_shaders, ), .percent = 30},
    {CASE(shaders_swapped_in, ), .percent = 20},
    {CASE(shaders_swapped_in_at_once, ), .percent = 20},
    {CASE(faster_shaders_swapped_in, ), .percent = 20},
    {CASE(shaders_swapped_in_a_live_game, .frames = {150}), .percent = 30},
    {CASE(materials_come_and_go, ), .percent = 20},
    {CASE(passes_that_take_turns, ), .percent = 20},
    {CASE(a_queue_races_the_present, ), .percent = 20},
    {CASE(order_varies, ), .percent = 20},
    {CASE(variants_trade_places, ), .percent = 20},
    {CASE(every_shader_edited, ), .percent = 20},
    {CASE(the_mix_changes, )},
    {CASE(one_kernel, .frameless = true), .percent = 15},
    {CASE(one_kernel, .frameless = true, .frames = {40, 70}), .percent = 15},
    {CASE(added_kernel, .frameless = true)},
    {CASE(one_kernel_at_two_sizes, .frameless = true), .percent = 15},
    {CASE(a_kernel_that_grows, .frameless = true), .percent = 15},
};

static bool is_near(double reported, double truth)
{
    return fabs(reported - truth) <= fmax(1.5, 0.15 * fabs(truth));
}

static bool agrees_with_its_figures(const struct finding *finding)
{
    const struct change *change = &finding->change;
    if (verdict_is_change(finding->verdict))
        return change->low_ns * change->high_ns > 0 && !(finding->run_pvalue >= 0.05) &&
               (!finding->event.kind || finding->ks.pvalue <= 0.1);
    return finding->verdict != VERDICT_INCONCLUSIVE ||
           !(change->low_ns * change->high_ns > 0 || finding->run_pvalue < 0.05);
}

static const char *fault_of_passes(const struct workload *workload, const struct known_case *known)
{
    size_t found = 0;
    array_each (item, &workload->passes) {
        const struct finding *pass = *item;
        unsigned truth = pass_truth(pass);
        if (!agrees_with_its_figures(pass))
            return "a pass contradicts its figures";
        if (pass->verdict <= VERDICT_SAME || truth == EXTRA)
            continue;
        if (truth != CHANGED || pass->verdict != VERDICT_HURT ||
            !is_near(pass->change.percent, known->percent))
            return "a pass is flagged wrongly";
        found++;
    }
    array_each (event, &workload->events) {
        unsigned truth = pass_truth(*event);
        if (verdict_is_change((*event)->verdict) && truth != EXTRA &&
            (truth != CHANGED || known->percent == 0))
            return "an event is flagged wrongly";
    }
    return found == (known->percent != 0) ? NULL : "the changed pass is not found once";
}

static const char *fault_of(const struct answer *answer, const struct known_case *known)
{
    const struct workload *workload = answer->workload;
    const struct finding *gpu_time = workload_metric(workload, METRIC_GPU_TIME);
    double truth = known->frame_is_same ? 0 : answer->true_percent, sum = 0;
    if (known->made_up.make == slow_run_of_a)
        truth = (100 + truth) * 1.1 - 100;
    if (known->made_up.frameless && known->made_up.frames[SIDE_B])
        truth = (100 + truth) * known->made_up.frames[SIDE_B] / known->made_up.frames[SIDE_A] - 100;
    bool right_way = gpu_time->verdict == (truth > 0 ? VERDICT_HURT : VERDICT_HELPED);
    if (!is_near(gpu_time->change.percent, truth) || !agrees_with_its_figures(gpu_time) ||
        (verdict_is_change(gpu_time->verdict) ? !right_way || fabs(truth) < 0.1 : fabs(truth) > 4))
        return "the headline is wrong";
    double unexplained = workload->shares_ns[SHARE_REST];
    for (enum share share = 0; share < SHARES; share++)
        sum += workload->shares_ns[share];
    if (known->made_up.make == replay_slower_throughout)
        unexplained = 0;
    if (fabs(sum - gpu_time->change.delta_ns) > 1 ||
        fabs(unexplained) > 0.03 * gpu_time->change.ns[SIDE_B])
        return "the parts do not explain the whole";
    bool fails = gate_judge(&answer->result.gate, answer->result.comparisons.items) == GATE_FAILED;
    return fails != (truth > 3 || known->percent > 0) ? "the gate is wrong"
                                                      : fault_of_passes(workload, known);
}

/* One seed in twenty may be wrong by chance, and so one of a few. */
static void answers_are_right(void **state)
{
    const struct known_case *known = *state;
    const char *more = getenv("UTC_TRIALS");
    unsigned long seeds = 3 * (more ? strtoul(more, NULL, 10) : 1), wrong = 0;
    for (unsigned long seed = 1; seed <= seeds; seed++) {
        struct answer answer;
        answer_init(&answer, &known->made_up, seed);
        const char *fault = fault_of(&answer, known);
        if (fault)
            printf("# %s, seed %lu: %s\n", known->name, seed, fault);
        wrong += fault != NULL;
        answer_finish(&answer);
    }
    assert_in_range(wrong, 0, 1 + seeds / 10);
}

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        tests[i] = (struct CMUnitTest){cases[i].name, answers_are_right,
                                       .initial_state = (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
