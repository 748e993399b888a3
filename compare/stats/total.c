#include "compare/stats/total.h"

#include <math.h>

#include "common/array.h"
#include "compare/stats/between_runs.h"

/* Findings without an interval may hold this share of the time before the total loses its own. */
#define MOST_UNKNOWN_SHARE 0.05

struct sum {
    enum summing summing;
    double ns[SIDES];
    struct estimate b_ns; /* only its uncertainty is used */
    double unknown_ns;
};

static double time_in(const struct sum *sum, const struct finding *finding, enum side side)
{
    double count = sum->summing == SUM_PER_FRAME ? finding_per_frame(finding, side) : 1;
    return finding->runs[side] ? count * finding->mean_ns[side] : 0;
}

/* Each once, a run that lacks a finding gets its mean, so that every run sums the same ones. */
static struct samples sum_runs(const struct sum *sum, const struct findings *findings,
                               enum side side)
{
    struct samples sums;
    uint32_t runs = findings->items[0]->design->runs[side];
    samples_init(&sums, runs, runs);
    for (uint32_t run = 0; run < runs; run++) {
        double frames = findings->items[0]->run_frames[side][run], ns = 0;
        array_each (item, findings) {
            const struct samples *own = &(*item)->event.sides[side].samples;
            uint32_t count = samples_run_len(own, run);
            if (count)
                ns += samples_run_mean(own, run) *
                      (sum->summing == SUM_EACH_ONCE ? 1 : count / frames);
            else if (sum->summing == SUM_EACH_ONCE)
                ns += time_in(sum, *item, side);
        }
        if (frames > 0)
            samples_add(&sums, run, ns);
    }
    samples_close(&sums);
    return sums;
}

/* The findings of a workload share their runs, and so their noise: they are added up run by run.
 * Without runs that noise is not known, and their errors add up in full. */
static void add_workload(struct sum *sum, const struct findings *findings)
{
    const struct design *design = findings->items[0]->design;
    bool by_runs = design && design->evidence != EVIDENCE_FRAMES;
    struct estimate of_frames = {.freedom = INFINITY};
    double b_ns = 0;
    array_each (item, findings) {
        const struct estimate *means = &(*item)->test.means;
        double ns[SIDES] = {time_in(sum, *item, SIDE_A), time_in(sum, *item, SIDE_B)};
        sum->ns[SIDE_A] += ns[SIDE_A];
        b_ns += ns[SIDE_B];
        if (by_runs || !finding_is_matched(*item))
            continue;
        if (!design || isnan(means->error)) {
            sum->unknown_ns += ns[SIDE_A] + ns[SIDE_B];
            continue;
        }
        of_frames.error += ns[SIDE_B] * means->error;
        of_frames.freedom = fmin(of_frames.freedom, means->freedom);
    }
    sum->ns[SIDE_B] += b_ns;
    if (!by_runs) {
        estimate_add(&sum->b_ns, 1, of_frames);
        return;
    }
    struct samples a = sum_runs(sum, findings, SIDE_A), b = sum_runs(sum, findings, SIDE_B);
    estimate_add(&sum->b_ns, fmax(b_ns, SHORTEST_NS), estimate_of_means(&a, &b, design));
    samples_finish(&a);
    samples_finish(&b);
}

/* Any order would do that keeps the findings of a workload together. */
static int by_workload(const void *left, const void *right)
{
    const struct finding *a = *(const struct finding *const *)left;
    const struct finding *b = *(const struct finding *const *)right;
    int order = ORDER((uintptr_t)a->design, (uintptr_t)b->design);
    return order ? order : ORDER((uintptr_t)a, (uintptr_t)b);
}

static bool lies_within(const struct finding *finding, const struct findings *sorted)
{
    for (const struct finding *outer = finding->outer; outer; outer = outer->outer) {
        if (bsearch(&outer, sorted->items, sorted->len, sizeof(*sorted->items), by_workload))
            return true;
    }
    return false;
}

static struct sum add_up(const struct findings *findings, enum summing summing)
{
    struct sum sum = {summing, .unknown_ns = 0};
    struct findings sorted = {0}, own = {0};
    array_each (finding, findings)
        array_add(&sorted, *finding);
    array_sort(&sorted, by_workload);
    array_each (item, &sorted) {
        if (!lies_within(*item, &sorted))
            array_add(&own, *item);
        if (item < array_last(&sorted) && item[1]->design == item[0]->design)
            continue;
        if (own.len)
            add_workload(&sum, &own);
        own.len = 0;
    }
    array_finish(&sorted);
    array_finish(&own);
    return sum;
}

static struct estimate estimate_of(const struct sum *sum)
{
    struct estimate ratio = {0};
    estimate_add(&ratio, 1 / fmax(sum->ns[SIDE_B], SHORTEST_NS), sum->b_ns);
    ratio.value = log_ratio(sum->ns[SIDE_A], sum->ns[SIDE_B]);
    if (sum->unknown_ns >= MOST_UNKNOWN_SHARE * (sum->ns[SIDE_A] + sum->ns[SIDE_B]))
        ratio.error = NAN;
    return ratio;
}

struct total total_of(const struct findings *findings, enum summing summing,
                      const struct criteria *criteria)
{
    struct total total = {.events = findings->len};
    array_each (finding, findings) {
        total.verdicts[(*finding)->verdict]++;
        if ((*finding)->evidence > total.evidence)
            total.evidence = (*finding)->evidence;
    }
    struct sum sum = add_up(findings, summing);
    struct estimate ratio = estimate_of(&sum);
    double reach = estimate_reach(ratio, criteria->alpha);
    total.change = change_from_ratios(sum.ns, ratio.value - reach, ratio.value + reach);
    return total;
}

/* The finding has its design and its test's estimates. */
static void complete(struct finding *finding, const double ns[SIDES],
                     const struct criteria *criteria)
{
    struct test *test = &finding->test;
    finding->evidence = finding->design->evidence;
    finding->change = change_from_times(ns);
    finding->run_pvalue = finding->detectable_percent = NAN;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        finding->event.sides[side].present = true;
        finding->mean_ns[side] = ns[side];
        finding->runs[side] = finding->design->runs[side];
    }
    test->family = FAMILY_GPU_TIME;
    test->pvalue = estimate_pvalue(test->tested);
    double nearest = fabs(test->means.value) - estimate_reach(test->means, criteria->alpha);
    if (finding->evidence == EVIDENCE_FRAMES)
        test->pvalue = nearest > log1p(RUN_NOISE_PERCENT / 100) ? 0 : 1;
}

void finding_sum_per_frame(struct finding *sum, const struct findings *parts,
                           const struct criteria *criteria)
{
    struct sum all = add_up(parts, SUM_PER_FRAME);
    sum->test.tested = sum->test.means = estimate_of(&all);
    complete(sum, all.ns, criteria);
}

void finding_geometric_mean(struct finding *mean, struct design *design,
                            const struct findings *parts, const struct criteria *criteria)
{
    double share = 1 / (double)parts->len, ns[SIDES] = {1, 1};
    *design = *parts->items[0]->design;
    array_each (item, parts) {
        const struct finding *part = *item;
        estimate_add(&mean->test.means, share, part->test.means);
        estimate_add(&mean->test.tested, share, part->test.tested);
        mean->test.in_doubt |= part->test.in_doubt;
        for (enum side side = SIDE_A; side < SIDES; side++)
            ns[side] *= pow(fmax(part->mean_ns[side], SHORTEST_NS), share);
        design->alpha_share = fmin(design->alpha_share, part->design->alpha_share);
        design->evidence = part->evidence > design->evidence ? part->evidence : design->evidence;
    }
    design->margin = criteria->margin;
    mean->design = design;
    complete(mean, ns, criteria);
}
