#include "compare/stats/verdict.h"

#include <math.h>

#include "common/array.h"
#include "common/order.h"

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {[VERDICT_INCONCLUSIVE] = "inconclusive",
                                        [VERDICT_SAME] = "same",
                                        [VERDICT_HELPED] = "helped",
                                        [VERDICT_HURT] = "hurt"};
    return names[verdict];
}

const char *evidence_name(enum evidence evidence)
{
    static const char *const names[] = {[EVIDENCE_PAIRED] = "paired",
                                        [EVIDENCE_SEQUENTIAL] = "sequential",
                                        [EVIDENCE_FRAMES] = "frames"};
    return names[evidence];
}

static bool passes_threshold(const struct change *change, const struct criteria *criteria)
{
    return change->delta_ns != 0 && !(fabs(change->percent) <= criteria->threshold);
}

static bool frames_show_a_change(const struct finding *finding, const struct criteria *criteria)
{
    /* One wild frame can drag the mean the opposite way from all the others. */
    bool agree =
        (finding->median_ns[SIDE_B] - finding->median_ns[SIDE_A]) * finding->change.delta_ns > 0;
    bool apart = criteria->frames_rule ? criteria->frames_rule(finding)
                                       : agree && finding->ks_pvalue < KS_LEVEL - KS_ROUNDING &&
                                             finding->ks_statistic > KS_APART;
    return apart && passes_threshold(&finding->change, criteria);
}

static bool runs_show_a_change(const struct finding *finding, const struct criteria *criteria)
{
    return finding->run_pvalue < criteria->alpha && finding->ks_pvalue < KS_LEVEL + KS_ROUNDING &&
           passes_threshold(&finding->test.claim, criteria);
}

static enum verdict decide(struct finding *finding, const struct criteria *criteria)
{
    const struct change *change = &finding->change;
    bool by_runs = finding->evidence != EVIDENCE_FRAMES;
    /* A hitch in a few frames can be plain between runs and yet too rare for the KS test. */
    finding->test.by_mean &= finding->run_pvalue < criteria->alpha;
    if (finding->test.by_mean)
        finding->change = finding->test.claim;
    if (by_runs ? runs_show_a_change(finding, criteria) : frames_show_a_change(finding, criteria)) {
        if (by_runs)
            finding->change = finding->test.claim;
        return change->delta_ns < 0 ? VERDICT_HELPED : VERDICT_HURT;
    }
    bool within =
        change->low_percent >= -criteria->margin && change->high_percent <= criteria->margin;
    return within && !finding->test.mean_moved ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}

static int by_pvalue(const void *left, const void *right)
{
    return ORDER((*(struct finding *const *)left)->test.pvalue,
                 (*(struct finding *const *)right)->test.pvalue);
}

/* Holm's correction, which holds however the events depend on each other. */
static size_t correct_pvalues(struct finding *const *findings, size_t count)
{
    ARRAY(struct finding *) ranked = {0};
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        if (findings[i]->evidence == EVIDENCE_FRAMES || isnan(findings[i]->test.sharpest.error))
            continue;
        tests++;
        findings[i]->run_pvalue = 1;
        if (findings[i]->test.pvalue < 1)
            array_add(&ranked, findings[i]);
    }
    array_sort(&ranked, by_pvalue);
    double corrected = 0;
    for (size_t i = 0; i < ranked.len; i++) {
        corrected = fmax(corrected, (double)(tests - i) * ranked.items[i]->test.pvalue);
        ranked.items[i]->run_pvalue = fmin(corrected, 1);
    }
    array_finish(&ranked);
    return tests;
}

/* With factor times as many runs. */
static double detectable(const struct finding *finding, double factor, size_t tests,
                         const struct criteria *criteria)
{
    const struct run_test *test = &finding->test;
    struct estimate sharper = test->sharpest;
    sharper.error /= sqrt(factor);
    sharper.freedom += (factor - 1) * finding->runs[SIDE_A];
    double size = estimate_detectable(sharper, criteria->alpha * test->share / (double)tests);
    return fmax(100 * expm1(fmax(size, test->floor)), criteria->threshold);
}

void findings_decide(struct finding *const *findings, size_t count, const struct criteria *criteria)
{
    size_t tests = correct_pvalues(findings, count);
    for (size_t i = 0; i < count; i++) {
        findings[i]->verdict = decide(findings[i], criteria);
        if (!isnan(findings[i]->run_pvalue))
            findings[i]->detectable_percent = detectable(findings[i], 1, tests, criteria);
    }
}

struct sensitivity sensitivity_of(const struct finding *const *findings, size_t count, size_t tests,
                                  const struct criteria *criteria)
{
    enum { MOST_LOOPS = 1000 };
    ARRAY(double) sizes = {0};
    for (size_t i = 0; i < count; i++) {
        if (isfinite(findings[i]->detectable_percent))
            array_add(&sizes, findings[i]->detectable_percent);
    }
    sort_doubles(sizes.items, sizes.len);
    struct sensitivity sensitivity = {sizes.len ? sizes.items[sizes.len / 2] : NAN, NAN, 0};
    array_finish(&sizes);

    const struct finding *typical = NULL;
    for (size_t i = 0; i < count && !typical; i++) {
        if (findings[i]->detectable_percent == sensitivity.detectable_percent)
            typical = findings[i];
    }
    if (!typical || typical->evidence == EVIDENCE_FRAMES)
        return sensitivity;

    /* About half, as a round number. */
    double half = sensitivity.detectable_percent / 2, unit = pow(10, floor(log10(half)));
    double smaller = round(half / unit) * unit;
    uint32_t runs = typical->runs[SIDE_A];
    for (uint32_t loops = runs + 1; loops <= MOST_LOOPS; loops += 1 + loops / 20) {
        if (detectable(typical, (double)loops / runs, tests, criteria) <= smaller)
            return (struct sensitivity){sensitivity.detectable_percent, smaller, loops};
    }
    return sensitivity;
}

void finding_finish(struct finding *finding)
{
    event_finish(&finding->event);
    free(finding->run_ns[SIDE_A]);
    free(finding->run_ns[SIDE_B]);
}
