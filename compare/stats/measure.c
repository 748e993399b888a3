#include "compare/stats/measure.h"

#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/stats/ks.h"
#include "compare/stats/log_table.h"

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
        finding->runs[side] += isnan(finding->run_ns[side][run]) ? 0 : 1;
    }
    double sum = 0;
    for (uint32_t i = 0; i < samples->len; i++)
        sum += samples->ns[i];
    array_reserve(sorted, samples->len);
    sorted->len = samples->len;
    memcpy(sorted->items, samples->ns, samples->len * sizeof(double));
    finding->median_ns[side] = median_in_place(sorted->items, sorted->len);
    finding->mean_ns[side] = sum / samples->len;
}

static double sample_variance(const scratch *values, double mean)
{
    double squares = 0;
    array_each (value, values)
        squares += (*value - mean) * (*value - mean);
    return values->len > 1 ? squares / (double)(values->len - 1) : NAN;
}

/* Without runs to compare, the change is that of the means, as in Mesa's rule. */
static void compare_frames(struct finding *finding, const scratch sorted[SIDES],
                           const struct criteria *criteria)
{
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
    finding->change = change_from_times(mean, reach, reach);
    /* Samples lie as far apart as the rule asks once they differ by about 3 standard deviations,
     * or 2.2 interquartile ranges. */
    if (fewest > 3 && finding->median_ns[SIDE_A] > 0)
        finding->detectable_percent =
            fmax(100 * 2.2 * spread / 2 / finding->median_ns[SIDE_A], criteria->threshold);
}

const char *findings_measure(struct finding *findings, size_t count, enum evidence evidence,
                             const struct criteria *criteria)
{
    scratch sorted[SIDES] = {{0}};
    for (struct finding *finding = findings; finding < findings + count; finding++) {
        finding->evidence = evidence;
        finding->run_pvalue = finding->detectable_percent = NAN;
        for (enum side side = SIDE_A; side < SIDES; side++)
            describe_side(finding, side, &sorted[side]);
        struct ks ks = ks_test(sorted[SIDE_A].items, sorted[SIDE_A].len, sorted[SIDE_B].items,
                               sorted[SIDE_B].len);
        finding->ks_statistic = ks.statistic;
        finding->ks_pvalue = ks.pvalue;
        if (evidence == EVIDENCE_FRAMES)
            compare_frames(finding, sorted, criteria);
    }
    array_finish(&sorted[SIDE_A]);
    array_finish(&sorted[SIDE_B]);
    return evidence == EVIDENCE_FRAMES || !count ? "mean"
                                                 : findings_test_runs(findings, count, criteria);
}
