/* From the tests of a report to its verdicts and intervals. */
#include "compare/stats/verdict.h"

#include <math.h>

#include "common/array.h"

/* The headline and the passes are what a report is for, so they get nearly all of alpha. */
static const double family_shares[FAMILIES] = {[FAMILY_GPU_TIME] = 0.45,
                                               [FAMILY_PASSES] = 0.45,
                                               [FAMILY_OTHER_TIMES] = 0.07,
                                               [FAMILY_REPLAY_EVENTS] = 0.03};

/* Real noise has heavier tails than the t test assumes, and more so without turns. So the tests
 * spend only this much of alpha. */
#define SPENT_IN_TURNS 0.85
#define SPENT_WITHOUT 0.7

/* Runs that cannot see a doubling have no figure worth giving. */
#define LARGEST_DETECTABLE 100.0
enum { MOST_LOOPS = 1000 };

static bool is_counted(const struct finding *finding)
{
    return finding->test.family != FAMILY_NONE && finding->evidence != EVIDENCE_FRAMES &&
           !isnan(finding->test.tested.error);
}

/* The means have the last word. A change must show in them, the same way, and reach the threshold
 * to within their error. A gain must show by half at least, or what was left out has eaten it. */
static bool means_bear_out(const struct finding *finding, const struct criteria *criteria)
{
    const struct test *test = &finding->test;
    double measured = test->means.value, tested = test->tested.value;
    if (finding->event.guessed || (measured < 0 && test->in_doubt))
        return false;
    return (tested > 0 ? measured > 0 : measured <= tested / 2) &&
           100 * fabs(expm1(tested)) > criteria->threshold &&
           100 * (fabs(expm1(measured)) + test->means.error) > criteria->threshold;
}

static int strongest_first(const void *left, const void *right)
{
    const struct test *a = &(*(struct finding *const *)left)->test;
    const struct test *b = &(*(struct finding *const *)right)->test;
    return ORDER(a->pvalue / a->level, b->pvalue / b->level);
}

/* Holm's weighted correction, which holds however the tests depend on each other. The alpha of a
 * test that is passed goes to those that remain. */
static void correct_pvalues(const struct tested_findings *findings, double share,
                            const struct criteria *criteria)
{
    double sizes[FAMILIES] = {0}, all_shares = 0;
    array_each (item, findings) {
        if (is_counted(*item) && sizes[(*item)->test.family]++ == 0)
            all_shares += family_shares[(*item)->test.family];
    }
    struct tested_findings ranked = {0};
    array_each (item, findings) {
        struct test *test = &(*item)->test;
        if (!is_counted(*item))
            continue;
        test->level = criteria->alpha * share * (*item)->design->alpha_share *
                      ((*item)->design->in_turns ? SPENT_IN_TURNS : SPENT_WITHOUT) *
                      family_shares[test->family] / all_shares / sizes[test->family];
        (*item)->run_pvalue = 1;
        if (test->pvalue < 1 && means_bear_out(*item, criteria))
            array_add(&ranked, *item);
    }
    array_sort(&ranked, strongest_first);
    double corrected = 0, remaining = criteria->alpha;
    array_each (item, &ranked) {
        const struct test *test = &(*item)->test;
        corrected = fmax(corrected, test->pvalue / test->level * remaining);
        remaining -= test->level / share / (*item)->design->alpha_share;
        (*item)->run_pvalue = fmin(fmax(corrected, test->pvalue), 1);
    }
    array_finish(&ranked);
}

/* The interval is that of the plain means, so nothing that was left out can make a finding the
 * same, or pass a gate. Only the test says whether it reaches no change. */
static void decide(struct finding *finding, const struct criteria *criteria)
{
    struct test *test = &finding->test;
    /* Over all the looks of a gather, each end is wrong with a chance of alpha at most. */
    test->interval_alpha = criteria->alpha * fmin(2 * finding->design->alpha_share, 1);
    double alpha = test->interval_alpha, margin = finding->design->margin;
    double measured = test->means.value, reach = estimate_reach(test->means, alpha);
    double low = measured - reach, high = measured + reach;
    double nearest =
        fmin(fabs(test->tested.value) - estimate_reach(test->tested, alpha), fabs(measured));
    bool differs = finding->evidence == EVIDENCE_FRAMES
                       ? test->pvalue == 0 && means_bear_out(finding, criteria)
                       : finding->run_pvalue < criteria->alpha && nearest > 0;
    if (low > 0 ? !differs : differs && measured > 0)
        low = differs ? nearest : 0;
    if (high < 0 ? !differs : differs && measured < 0)
        high = differs ? -nearest : 0;

    struct change *change = &finding->change;
    *change = change_from_ratios(change->ns, low, high);
    change->adjusted = differs && test->adjusted;
    if (differs)
        finding->verdict = measured < 0 ? VERDICT_HELPED : VERDICT_HURT;
    else if (change->low_percent >= -margin && change->high_percent <= margin &&
             !finding->event.guessed && !test->in_doubt)
        finding->verdict = VERDICT_SAME;
}

/* The error that a few runs give is more often too small than too large, so a forecast adds to it.
 */
static struct estimate with_loops(struct estimate estimate, const struct finding *finding,
                                  uint32_t loops)
{
    double caution = loops > finding->runs[SIDE_A] ? 1 + 2 / estimate.freedom : 1;
    estimate.error *= sqrt(caution * finding->runs[SIDE_A] / loops);
    estimate.freedom += loops - finding->runs[SIDE_A];
    return estimate;
}

/* It must pass the test, and the means must bear it out. */
static double detectable(const struct finding *finding, uint32_t loops,
                         const struct criteria *criteria)
{
    const struct test *test = &finding->test;
    struct estimate means = with_loops(test->means, finding, loops);
    double size = estimate_detectable(with_loops(test->tested, finding, loops), test->level);
    return fmax(100 * expm1(size), criteria->threshold + 100 * means.error);
}

void findings_decide(const struct tested_findings *findings, double share,
                     const struct criteria *criteria)
{
    correct_pvalues(findings, share, criteria);
    array_each (item, findings) {
        struct finding *finding = *item;
        if (finding->test.family != FAMILY_NONE)
            decide(finding, criteria);
        if (!is_counted(finding) || finding->event.guessed)
            continue;
        double size = detectable(finding, finding->runs[SIDE_A], criteria);
        finding->detectable_percent = size > LARGEST_DETECTABLE ? NAN : size;
    }
}

static int by_detectable(const void *left, const void *right)
{
    double a = (*(const struct finding *const *)left)->detectable_percent;
    double b = (*(const struct finding *const *)right)->detectable_percent;
    return isnan(a) || isnan(b) ? ORDER(isnan(a), isnan(b)) : ORDER(a, b);
}

struct sensitivity sensitivity_of(const struct findings *findings, const struct criteria *criteria)
{
    if (!findings->len)
        return (struct sensitivity){NAN, NAN, 0};
    const struct finding **sorted = xmemdup(findings->items, findings->len * sizeof(*sorted));
    qsort(sorted, findings->len, sizeof(*sorted), by_detectable);
    const struct finding *typical = sorted[findings->len / 2];
    free(sorted);

    double size = typical->detectable_percent;
    /* About half, as a round number. */
    double unit = pow(10, floor(log10(size / 2))), smaller = round(size / 2 / unit) * unit;
    for (uint32_t loops = typical->runs[SIDE_A] + 1; !isnan(size) && loops <= MOST_LOOPS;
         loops += 1 + loops / 20) {
        if (detectable(typical, loops, criteria) <= smaller)
            return (struct sensitivity){size, smaller, loops};
    }
    return (struct sensitivity){size, NAN, 0};
}

double finding_worst_percent(const struct finding *finding)
{
    const struct test *test = &finding->test;
    return 100 * expm1(test->means.value + estimate_reach(test->means, test->interval_alpha));
}

uint32_t finding_loops_to_settle(const struct finding *finding, double limit_percent)
{
    /* Beyond the limit, it is enough to show that it is hurt. */
    double measured = finding->test.means.value, limit = log1p(limit_percent / 100);
    double distance = measured < limit ? limit - measured : measured;
    for (uint32_t loops = finding->runs[SIDE_A] + 1; is_counted(finding) && loops <= MOST_LOOPS;
         loops += 1 + loops / 20) {
        if (estimate_detectable(with_loops(finding->test.means, finding, loops),
                                finding->test.interval_alpha) <= distance)
            return loops;
    }
    return 0;
}

bool finding_is_open(const struct finding *finding)
{
    const struct test *test = &finding->test;
    bool is_sharp =
        100 * estimate_reach(test->means, test->interval_alpha) <= finding->design->margin;
    return finding->evidence == EVIDENCE_FRAMES ||
           (finding->verdict == VERDICT_INCONCLUSIVE && !(test->in_doubt && is_sharp));
}
