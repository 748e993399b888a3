/* What the samples of one finding show by themselves, and its test where there are too few runs. */
#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/stats/between_runs.h"

/* A pass that one side lacks was added or removed if the other has it in this share of its runs. */
#define MOST_RUNS 0.8
/* Executions differ much in cost if the slowest tenth begins this far above the fastest tenth. */
#define UNEVEN_COST 1.5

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
    for (uint32_t run = 0; run < samples->runs; run++)
        finding->runs[side] += samples_run_len(samples, run) > 0;
    array_reserve(sorted, samples->len);
    sorted->len = samples->len;
    if (samples->len)
        memcpy(sorted->items, samples->ns, samples->len * sizeof(double));
    sort_doubles(sorted->items, sorted->len);
    finding->median_ns[side] = sorted_quantile(sorted->items, sorted->len, 0.5);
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

/* Whether a frame of B runs a pass more or less often than a frame of A. */
static bool count_differs(const struct finding *pass, double level)
{
    const struct design *design = pass->design;
    double percent =
        100 * fabs(log(finding_per_frame(pass, SIDE_B) / finding_per_frame(pass, SIDE_A)));
    if (percent <= design->margin || design->evidence == EVIDENCE_FRAMES)
        return percent > 2 * RUN_NOISE_PERCENT;
    struct samples counts[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        samples_init(&counts[side], design->runs[side], design->runs[side]);
        for (uint32_t run = 0; run < design->runs[side]; run++) {
            /* In millionths, since whatever is below 1 counts as 1. */
            double count = 1e6 * samples_run_len(&pass->event.sides[side].samples, run);
            if (pass->run_frames[side][run] > 0)
                samples_add(&counts[side], run, count / pass->run_frames[side][run]);
        }
        samples_close(&counts[side]);
    }
    double pvalue = estimate_pvalue(estimate_of_means(&counts[SIDE_A], &counts[SIDE_B], design));
    samples_finish(&counts[SIDE_A]);
    samples_finish(&counts[SIDE_B]);
    return pvalue < level;
}

static bool costs_unevenly(const scratch *sorted)
{
    return sorted_quantile(sorted->items, sorted->len, 0.9) >
           UNEVEN_COST * sorted_quantile(sorted->items, sorted->len, 0.1);
}

/* Without runs to compare, Mesa's rule applies to the frames. It is given as a p-value of 0 or 1.
 */
static void test_frames(struct finding *finding, const scratch sorted[SIDES],
                        const struct criteria *criteria)
{
    struct test *test = &finding->test;
    struct estimate *means = &test->means;
    *means = (struct estimate){log_ratio(finding->mean_ns[SIDE_A], finding->mean_ns[SIDE_B]),
                               .freedom = INFINITY};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        double count = (double)sorted[side].len, mean = finding->mean_ns[side], squares = 0;
        array_each (ns, &sorted[side])
            squares += (*ns - mean) * (*ns - mean);
        double error = sqrt(squares / (count - 1) / count) / fmax(mean, SHORTEST_NS);
        means->error = count > 1 ? hypot(means->error, error) : NAN;
        means->freedom = fmin(means->freedom, count - 1);
    }
    test->tested = *means;

    /* One wild frame can drag the mean the opposite way from all the others. */
    bool agree = (finding->median_ns[SIDE_B] - finding->median_ns[SIDE_A]) * means->value > 0;
    double nearest = fabs(means->value) - estimate_reach(*means, criteria->alpha);
    bool differ = agree && nearest > 0 && finding->ks.pvalue < KS_LEVEL - KS_ROUNDING &&
                  finding->ks.statistic > KS_APART;
    if (test->family == FAMILY_GPU_TIME)
        differ |= nearest > log1p(RUN_NOISE_PERCENT / 100);
    test->pvalue = differ ? 0 : 1;
}

void findings_measure(struct finding *findings, size_t count, enum family family,
                      const struct criteria *criteria)
{
    scratch sorted[SIDES] = {{0}};
    struct tested_findings by_runs = {0};
    for (struct finding *finding = findings; finding < findings + count; finding++) {
        finding->evidence = finding->design->evidence;
        finding->run_pvalue = finding->detectable_percent = NAN;
        finding->ks = (struct ks){NAN, NAN};
        for (enum side side = SIDE_A; side < SIDES; side++)
            describe_side(finding, side, &sorted[side]);
        finding->change = change_from_times(finding->mean_ns);
        if (!finding_is_matched(finding) && family == FAMILY_PASSES)
            finding->verdict = judge_one_sided(finding);
        if (!sorted[SIDE_A].len || !sorted[SIDE_B].len)
            continue;

        finding->test.family = family;
        finding->ks = ks_test(sorted[SIDE_A].items, sorted[SIDE_A].len, sorted[SIDE_B].items,
                              sorted[SIDE_B].len);
        finding->count_changed =
            family == FAMILY_PASSES && count_differs(finding, criteria->alpha / 10 / (double)count);
        /* The two means are then over different mixes of cheap and costly executions. */
        finding->event.guessed |= finding->count_changed && (costs_unevenly(&sorted[SIDE_A]) ||
                                                             costs_unevenly(&sorted[SIDE_B]));
        if (finding->evidence == EVIDENCE_FRAMES)
            test_frames(finding, sorted, criteria);
        else
            array_add(&by_runs, finding);
    }
    array_finish(&sorted[SIDE_A]);
    array_finish(&sorted[SIDE_B]);
    if (by_runs.len)
        findings_test_runs(&by_runs, criteria->alpha);
    array_finish(&by_runs);
}
