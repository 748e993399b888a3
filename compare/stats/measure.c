/* What the samples of one finding show by themselves, and the verdict where there are too few runs.
 */
#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/stats/verdict.h"

/* Two runs of one program differ by a few percent, and hardly ever by this many. */
#define RUN_NOISE_PERCENT 10.0
/* Samples lie as far apart as Mesa's rule asks once they differ by about 3 standard deviations,
 * which is this many interquartile ranges. */
#define RANGES_APART 2.2
/* A pass that one side lacks was added or removed if the other has it in this share of its runs. */
#define MOST_RUNS 0.8

typedef ARRAY(double) scratch;

enum evidence evidence_from(const uint32_t runs[SIDES], bool paired)
{
    if (runs[SIDE_A] < FEWEST_RUNS || runs[SIDE_B] < FEWEST_RUNS)
        return EVIDENCE_FRAMES;
    return paired ? EVIDENCE_PAIRED : EVIDENCE_SEQUENTIAL;
}

static void describe_side(struct finding *finding, enum side side, scratch *sorted)
{
    const struct samples *samples = &finding->event.sides[side].samples;
    finding->run_ns[side] = xcalloc(samples->runs, sizeof(double));
    for (uint32_t run = 0; run < samples->runs; run++) {
        finding->run_ns[side][run] = samples_run_mean(samples, run);
        finding->runs[side] += samples_run_len(samples, run) > 0;
    }
    array_reserve(sorted, samples->len);
    sorted->len = samples->len;
    if (samples->len)
        memcpy(sorted->items, samples->ns, samples->len * sizeof(double));
    finding->median_ns[side] = median_in_place(sorted->items, sorted->len);
    finding->mean_ns[side] = samples_mean(samples);
}

static enum verdict judge_one_sided(const struct finding *finding)
{
    enum side side = finding->event.sides[SIDE_A].present ? SIDE_A : SIDE_B;
    double runs = 0;
    for (uint32_t run = 0; run < finding->event.sides[side].samples.runs; run++)
        runs += finding->run_frames[side][run] > 0;
    if (finding->runs[side] < MOST_RUNS * runs)
        return VERDICT_INCONCLUSIVE;
    return side == SIDE_A ? VERDICT_REMOVED : VERDICT_ADDED;
}

static double sample_variance(const scratch *values, double mean)
{
    double squares = 0;
    array_each (value, values)
        squares += (*value - mean) * (*value - mean);
    return values->len > 1 ? squares / (double)(values->len - 1) : NAN;
}

bool change_is_beyond_run_noise(const struct change *change)
{
    return change->low_percent > RUN_NOISE_PERCENT || change->high_percent < -RUN_NOISE_PERCENT;
}

static bool frames_differ(const struct test *test, const struct criteria *criteria)
{
    const struct finding *finding = test->finding;
    const struct change *change = &finding->change;
    if (criteria->frames_rule && test->family != FAMILY_GPU_TIME)
        return criteria->frames_rule(finding);
    /* One wild frame can drag the mean the opposite way from all the others. */
    bool agree = (finding->median_ns[SIDE_B] - finding->median_ns[SIDE_A]) * change->delta_ns > 0;
    bool apart = finding->ks.pvalue < KS_LEVEL - KS_ROUNDING && finding->ks.statistic > KS_APART &&
                 agree && change->low_ns * change->high_ns > 0;
    if (test->family == FAMILY_GPU_TIME)
        return apart || change_is_beyond_run_noise(change);
    return apart && !finding->event.guessed;
}

/* Without runs to compare, the change is that of the means, as in Mesa's rule. */
static void compare_frames(struct test *test, const scratch sorted[SIDES],
                           const struct criteria *criteria)
{
    struct finding *finding = test->finding;
    const double *mean = finding->mean_ns;
    double variance = 0, spread = 0, fewest = INFINITY;
    for (int side = 0; side < SIDES; side++) {
        const scratch *values = &sorted[side];
        variance += sample_variance(values, mean[side]) / (double)values->len;
        spread += sorted_quantile(values->items, values->len, 0.75) -
                  sorted_quantile(values->items, values->len, 0.25);
        fewest = fmin(fewest, (double)values->len);
    }
    struct estimate delta = {mean[SIDE_B] - mean[SIDE_A], sqrt(variance), fewest - 1};
    double reach = estimate_reach(delta, criteria->alpha);
    test->claim = finding->change = change_from_times(mean, reach, reach);
    test->estimate =
        (struct estimate){log(fmax(mean[SIDE_B], SHORTEST_NS) / fmax(mean[SIDE_A], SHORTEST_NS)),
                          delta.error / fmax(mean[SIDE_B], SHORTEST_NS), delta.freedom};
    test->frames_differ = frames_differ(test, criteria);
    if (fewest > FEWEST_RUNS && finding->median_ns[SIDE_A] > 0)
        finding->detectable_percent = fmax(
            100 * RANGES_APART * spread / SIDES / finding->median_ns[SIDE_A], criteria->threshold);
}

enum run_summary findings_measure(struct tests *tests, struct finding *findings, size_t count,
                                  const struct measuring *how)
{
    const struct design *design = how->design;
    size_t first = tests->len;
    scratch sorted[SIDES] = {{0}};
    for (size_t i = 0; i < count; i++) {
        struct finding *finding = &findings[i];
        finding->evidence = design->evidence;
        finding->run_pvalue = finding->detectable_percent = NAN;
        finding->ks = (struct ks){NAN, NAN};
        for (enum side side = SIDE_A; side < SIDES; side++)
            describe_side(finding, side, &sorted[side]);
        finding->change = change_from_times(finding->mean_ns, NAN, NAN);
        if (!finding_is_matched(finding) && how->family == FAMILY_PASSES)
            finding->verdict = judge_one_sided(finding);
        if (!sorted[SIDE_A].len || !sorted[SIDE_B].len)
            continue;

        struct test *test =
            array_push(tests, (struct test){finding, how->family, *design, .pvalue = 1,
                                            .estimate = {NAN, NAN, NAN}});
        finding->ks = ks_test(sorted[SIDE_A].items, sorted[SIDE_A].len, sorted[SIDE_B].items,
                              sorted[SIDE_B].len);
        if (design->evidence == EVIDENCE_FRAMES)
            compare_frames(test, sorted, how->criteria);
    }
    array_finish(&sorted[SIDE_A]);
    array_finish(&sorted[SIDE_B]);
    if (design->evidence == EVIDENCE_FRAMES || tests->len == first)
        return SUMMARY_MEAN;
    return tests_compare_runs(tests->items + first, tests->len - first, how);
}
