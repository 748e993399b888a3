#include "compare/stats/verdict.h"

#include <math.h>

#include "common/array.h"

/* The headline and the passes are what a report is for, so they get nearly all of alpha. */
static const double family_shares[FAMILIES] = {[FAMILY_GPU_TIME] = 0.4,
                                               [FAMILY_PASSES] = 0.52,
                                               [FAMILY_OTHER_TIMES] = 0.05,
                                               [FAMILY_REPLAY_EVENTS] = 0.03};

/* Real noise has heavier tails than the t test assumes, so the tests are given only this share of
 * alpha. */
#define ALPHA_SPENT 0.85

/* Runs that cannot see a doubling have no figure worth giving. */
#define LARGEST_DETECTABLE 100.0

static bool is_counted(const struct test *test)
{
    return test->design.evidence != EVIDENCE_FRAMES && !isnan(test->estimate.error);
}

static int strongest_first(const void *left, const void *right)
{
    const struct test *a = *(struct test *const *)left, *b = *(struct test *const *)right;
    return ORDER(a->pvalue / a->level, b->pvalue / b->level);
}

/* Holm's weighted correction, which holds however the tests depend on each other. The alpha of a
 * test that is passed goes to those that remain. */
static void correct_pvalues(struct test *tests, size_t count, double alpha)
{
    double sizes[FAMILIES] = {0}, all_shares = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_counted(&tests[i]) && sizes[tests[i].family]++ == 0)
            all_shares += family_shares[tests[i].family];
    }
    ARRAY(struct test *) ranked = {0};
    for (size_t i = 0; i < count; i++) {
        struct test *test = &tests[i];
        if (!is_counted(test))
            continue;
        test->level = ALPHA_SPENT * alpha * family_shares[test->family] / all_shares /
                      sizes[test->family] * test->design.alpha_share;
        test->finding->run_pvalue = 1;
        if (test->pvalue < 1)
            array_add(&ranked, test);
    }
    array_sort(&ranked, strongest_first);
    double corrected = 0, remaining = alpha;
    array_each (item, &ranked) {
        const struct test *test = *item;
        corrected = fmax(corrected, test->pvalue / test->level * remaining);
        remaining -= test->level / test->design.alpha_share / ALPHA_SPENT;
        test->finding->run_pvalue = fmin(fmax(corrected, test->pvalue), 1);
    }
    array_finish(&ranked);
}

static bool passes_threshold(const struct change *change, const struct criteria *criteria)
{
    return change->delta_ns != 0 && !(fabs(change->percent) <= criteria->threshold);
}

static enum verdict decide(struct test *test, const struct criteria *criteria)
{
    struct finding *finding = test->finding;
    struct change *change = &finding->change;
    bool differs = test->design.evidence == EVIDENCE_FRAMES ? test->frames_differ
                                                            : finding->run_pvalue < criteria->alpha;
    if (differs && passes_threshold(&test->claim, criteria)) {
        *change = test->claim;
        return change->delta_ns < 0 ? VERDICT_HELPED : VERDICT_HURT;
    }
    double margin = test->design.margin;
    bool within =
        change->low_percent >= -margin && change->high_percent <= margin && !finding->event.guessed;
    if (differs && !within)
        finding->run_pvalue = isnan(finding->run_pvalue) ? NAN : 1;
    /* An interval covers 1 - alpha by itself, but among many some will miss zero by chance. One
     * whose test was not passed is therefore extended to zero. */
    if (!(differs && within) && !criteria->frames_rule)
        change_include(change, 0);
    return within ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}

/* With factor times as many runs. */
static double detectable(const struct test *test, double factor, const struct criteria *criteria)
{
    struct estimate sharper = test->estimate;
    sharper.error /= sqrt(factor);
    sharper.freedom += (factor - 1) * test->finding->runs[SIDE_A];
    double size = estimate_detectable(sharper, test->level);
    return fmax(100 * expm1(fmax(size, test->floor)), criteria->threshold);
}

void tests_decide(struct test *tests, size_t count, const struct criteria *criteria)
{
    correct_pvalues(tests, count, criteria->alpha);
    for (size_t i = 0; i < count; i++) {
        struct test *test = &tests[i];
        struct finding *finding = test->finding;
        finding->verdict = decide(test, criteria);
        if (is_counted(test))
            finding->detectable_percent = detectable(test, 1, criteria);
        if (finding->detectable_percent > LARGEST_DETECTABLE || finding->event.guessed)
            finding->detectable_percent = NAN;
    }
}

static int by_detectable(const void *left, const void *right)
{
    double a = (*(const struct test *const *)left)->finding->detectable_percent;
    double b = (*(const struct test *const *)right)->finding->detectable_percent;
    return isnan(a) || isnan(b) ? ORDER(isnan(a), isnan(b)) : ORDER(a, b);
}

struct sensitivity sensitivity_of(const struct test *const *tests, size_t count,
                                  const struct criteria *criteria)
{
    enum { MOST_LOOPS = 1000 };
    if (!count)
        return (struct sensitivity){NAN, NAN, 0};
    const struct test **sorted = xmemdup(tests, count * sizeof(*sorted));
    qsort(sorted, count, sizeof(*sorted), by_detectable);
    const struct test *typical = sorted[count / 2];
    free(sorted);

    double size = typical->finding->detectable_percent;
    /* About half, as a round number. */
    double unit = pow(10, floor(log10(size / 2))), smaller = round(size / 2 / unit) * unit;
    uint32_t runs = typical->finding->runs[SIDE_A];
    for (uint32_t loops = runs + 1; is_counted(typical) && !isnan(size) && loops <= MOST_LOOPS;
         loops += 1 + loops / 20) {
        if (detectable(typical, (double)loops / runs, criteria) <= smaller)
            return (struct sensitivity){size, smaller, loops};
    }
    return (struct sensitivity){size, NAN, 0};
}
