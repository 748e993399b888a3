/* The one sentence that a report leads with. */
#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/analysis/gate.h"
#include "compare/analysis/pictures.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"
#include "compare/words.h"

const char *comparison_unit(const struct comparison *comparison)
{
    bool any_frameless = false;
    array_each (workload, &comparison->workloads) {
        if (!workload->error && !workload->frameless)
            return "frame";
        any_frameless |= workload->frameless;
    }
    return any_frameless ? "run" : "frame";
}

/* Whether a metric has a verdict that GPU time lacks, and by more than the margin. Compile time
 * is a part of a run, so it is measured against the whole of one. */
static bool stands_out(const struct workload *workload, enum metric metric, enum verdict verdict)
{
    const struct finding *finding = workload_metric(workload, metric);
    const struct finding *run_time = workload_metric(workload, METRIC_RUN_TIME);
    if (!finding || finding->verdict != verdict ||
        workload->metrics[METRIC_GPU_TIME].verdict == verdict)
        return false;
    const struct finding *whole = metric == METRIC_COMPILE_TIME && run_time ? run_time : finding;
    return 100 * fabs(finding->change.delta_ns) >
           workload->design.margin * whole->change.ns[SIDE_A];
}

/* The workloads and metrics that have a verdict which the whole lacks. */
static const char *describe_exceptions(const struct comparison *comparison, enum verdict verdict)
{
    enum { MOST_NAMED = 2 };
    if (comparison->overall.verdict == verdict)
        return NULL;
    const char *parts[METRICS] = {0};
    size_t workloads = 0;
    array_each (workload, &comparison->workloads) {
        const struct finding *gpu_time = workload_metric(workload, METRIC_GPU_TIME);
        if (gpu_time && gpu_time->verdict == verdict)
            parts[METRIC_GPU_TIME] =
                ++workloads > MOST_NAMED
                    ? words_count(workloads, "workload")
                    : WORDS_OF(" and ", parts[METRIC_GPU_TIME], workload->name);
        for (enum metric metric = METRIC_FRAME_TIME; metric < METRICS; metric++) {
            if (stands_out(workload, metric, verdict))
                parts[metric] = metric_title(metric);
        }
    }
    if (parts[METRIC_FRAME_TIME])
        parts[METRIC_FRAME_TIME_P99] = NULL;
    return words_of(" and ", parts, METRICS);
}

/* What GPU time alone would hide, such as "worse in run time". NULL if there is nothing. */
static const char *describe_reservation(const struct comparison *comparison)
{
    const char *worse = describe_exceptions(comparison, VERDICT_HURT);
    if (worse || comparison->overall.verdict == VERDICT_HURT)
        return words_around("worse in ", worse, "");
    return words_around("better in ", describe_exceptions(comparison, VERDICT_HELPED), "");
}

/* NULL if no workload has a GPU time. */
static const char *describe_scope(const struct comparison *comparison)
{
    const struct workload *only = NULL;
    size_t measured = 0, failed = 0;
    array_each (workload, &comparison->workloads) {
        failed += workload->error != NULL;
        if (workload_metric(workload, METRIC_GPU_TIME) && !measured++)
            only = workload;
    }
    const double *ns = comparison->overall.change.ns;
    if (!only)
        return NULL;
    if (measured == 1)
        return words("%s → %s per %s of %s", describe_duration(ns[SIDE_A]),
                     describe_duration(ns[SIDE_B]), only->frameless ? "run" : "frame", only->name);
    return words(failed ? "the geometric mean of %zu of %zu workloads"
                        : "the geometric mean of %zu workloads",
                 measured, measured + failed);
}

const char *describe_answer(const struct result *result, const struct comparison *comparison)
{
    static const char *const claims[][2] = {
        [VERDICT_INCONCLUSIVE] = {"is not clearly different from", "is not clearly different from"},
        [VERDICT_SAME] = {"is as fast as", "looks as fast as"},
        [VERDICT_HELPED] = {"is faster than", "looks faster than"},
        [VERDICT_HURT] = {"is slower than", "looks slower than"}};
    static const char *const doubts[] = {[EVIDENCE_PAIRED] = "",
                                         [EVIDENCE_SEQUENTIAL] = " (from separate gathers)",
                                         [EVIDENCE_FRAMES] = " (provisional)"};
    const struct finding *overall = &comparison->overall;
    const char *scope = describe_scope(comparison), *reservation = describe_reservation(comparison);
    if (!scope)
        return words("No GPU time of %s could be compared with %s.", comparison->alias_b,
                     result->alias_a);

    const char *claim =
        isnan(overall->change.low_ns) ? "cannot be judged against"
        : interval_says_nothing(overall->change.low_percent, overall->change.high_percent)
            ? "cannot yet be told from"
            : claims[overall->verdict][overall->evidence == EVIDENCE_FRAMES];
    const char *text = words("%s %s %s", comparison->alias_b, claim, result->alias_a);
    text = WORDS_OF(comparison->workloads.len > 1 ? " overall, but " : " on the GPU, but ", text,
                    reservation);
    if (comparison_picture_differs(comparison))
        text = words("%s, %s its picture is %s", text,
                     reservation || overall->verdict == VERDICT_HURT ? "and" : "but",
                     picture_verdict_name(comparison_picture_verdict(comparison)));
    return words("%s: GPU time %s, %s%s.", text, describe_change(&overall->change), scope,
                 doubts[overall->evidence]);
}

const char *describe_candidate(const struct comparison *comparison)
{
    /* The alias of a sweep spells its value, unless that has characters which an alias cannot. */
    const char *swept = swept_setting(comparison), *text = NULL;
    if (swept && !text_ends_with(comparison->alias_b, strchr(swept, '=') + 1))
        swept = NULL;
    struct strings differences = setup_list_differences(comparison);
    array_each (phrase, &differences) {
        if (!swept || !text_starts_with(*phrase, swept))
            text = WORDS_OF("; ", text, *phrase);
    }
    strings_finish(&differences);
    return WORDS_OF("; ", text, describe_reservation(comparison));
}

const char *describe_ranking(const struct result *result)
{
    const char *best = words_around("Keep ", result->best, "."), *faulty[PICTURE_VERDICTS] = {0};
    size_t helped = 0;
    array_each (comparison, &result->comparisons) {
        helped += comparison->overall.verdict == VERDICT_HELPED;
        if (result->best && strcmp(result->best, comparison->alias_b) == 0)
            best = words("The best is %s: GPU time %s.", result->best,
                         WORDS_OF(", but ", describe_change(&comparison->overall.change),
                                  describe_reservation(comparison)));
        const char **alike = &faulty[comparison_picture_verdict(comparison)];
        if (comparison_picture_differs(comparison))
            *alike = WORDS_OF(", ", *alike, comparison->alias_b);
    }
    const char *text =
        words("Of %zu candidates, %s %s clearly faster than %s.", result->comparisons.len,
              helped ? words("%zu", helped) : "none", helped > 1 ? "are" : "is", result->alias_a);
    text = WORDS_OF(" ", text, !best && helped ? "These runs do not show which is best." : best);
    for (enum picture_verdict verdict = PICTURE_VERDICTS; verdict-- > 0;) {
        if (faulty[verdict])
            text = words("%s The picture is %s with %s.", text, picture_verdict_name(verdict),
                         faulty[verdict]);
    }
    return text;
}
