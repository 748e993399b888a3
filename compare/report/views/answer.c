#include "compare/report/views/answer.h"

#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/analysis/gate.h"
#include "compare/analysis/pictures.h"
#include "compare/report/table/describe.h"
#include "compare/report/table/words.h"
#include "compare/report/views/setup.h"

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

static void list_exceptions(struct strings *list, const struct comparison *comparison,
                            enum verdict verdict)
{
    enum { MOST_NAMED = 2 };
    if (comparison->overall.verdict == verdict)
        return;
    array_each (workload, &comparison->workloads) {
        if (workload_metric(workload, METRIC_GPU_TIME) &&
            workload->metrics[METRIC_GPU_TIME].verdict == verdict)
            strings_add(list, workload->name);
    }
    size_t workloads = list->len;
    if (workloads > MOST_NAMED) {
        strings_finish(list);
        strings_addf(list, "%zu workloads", workloads);
    }
    for (enum metric metric = METRIC_FRAME_TIME; metric < METRICS; metric++) {
        bool found = false;
        array_each (workload, &comparison->workloads)
            found |= stands_out(workload, metric, verdict);
        if (found && !(metric == METRIC_FRAME_TIME_P99 &&
                       strings_has(list, metric_title(METRIC_FRAME_TIME))))
            strings_add(list, metric_title(metric));
    }
}

/* What GPU time alone would hide, such as "worse in run time". NULL if there is nothing. */
static char *describe_reservation(const struct comparison *comparison)
{
    struct strings list = {0};
    list_exceptions(&list, comparison, VERDICT_HURT);
    const char *direction = list.len ? "worse in " : "better in ";
    if (!list.len && comparison->overall.verdict != VERDICT_HURT)
        list_exceptions(&list, comparison, VERDICT_HELPED);
    return describe_list(direction, &list, " and ", "");
}

/* NULL if no workload has a GPU time. */
static char *describe_scope(const struct comparison *comparison)
{
    const struct workload *only = NULL;
    size_t measured = 0, failed = 0;
    array_each (workload, &comparison->workloads) {
        failed += workload->error != NULL;
        if (workload_metric(workload, METRIC_GPU_TIME) && !measured++)
            only = workload;
    }
    const struct change *change = &comparison->overall.change;
    if (!only)
        return NULL;
    if (measured == 1)
        return xasprintf("%s → %s per %s of %s", describe_duration(change->ns[SIDE_A]).text,
                         describe_duration(change->ns[SIDE_B]).text,
                         only->frameless ? "run" : "frame", only->name);
    if (failed)
        return xasprintf("the geometric mean of %zu of %zu workloads", measured, measured + failed);
    return xasprintf("the geometric mean of %zu workloads", measured);
}

char *describe_answer(const struct result *result, const struct comparison *comparison)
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
    char *scope = describe_scope(comparison);
    if (!scope)
        return xasprintf("No GPU time of %s could be compared with %s.", comparison->alias_b,
                         result->alias_a);

    const char *claim =
        isnan(overall->change.low_ns) ? "cannot be judged against"
        : interval_says_nothing(overall->change.low_percent, overall->change.high_percent)
            ? "cannot yet be told from"
            : claims[overall->verdict][overall->evidence == EVIDENCE_FRAMES];
    char *reservation = describe_reservation(comparison);
    const char *link = comparison->workloads.len > 1 ? " overall, but " : " on the GPU, but ";
    const char *picture =
        comparison_picture_differs(comparison)
            ? words(", %s its picture is %s",
                    reservation || overall->verdict == VERDICT_HURT ? "and" : "but",
                    picture_verdict_name(comparison_picture_verdict(comparison)))
            : "";
    char *text =
        xasprintf("%s %s %s%s%s%s: GPU time %s, %s%s.", comparison->alias_b, claim, result->alias_a,
                  reservation ? link : "", reservation ? reservation : "", picture,
                  describe_change(&overall->change).text, scope, doubts[overall->evidence]);
    free(reservation);
    free(scope);
    return text;
}

char *describe_candidate(const struct comparison *comparison)
{
    /* The alias of a sweep spells its value, unless that has characters which an alias cannot. */
    const char *swept = swept_setting(comparison);
    if (swept && !text_ends_with(comparison->alias_b, strchr(swept, '=') + 1))
        swept = NULL;
    struct strings differences = {0}, parts = {0};
    setup_list_differences(&differences, comparison);
    array_each (phrase, &differences) {
        if (!swept || !text_starts_with(*phrase, swept))
            strings_add(&parts, *phrase);
    }
    strings_finish(&differences);
    strings_take(&parts, describe_reservation(comparison));
    return strings_join_or_null(&parts, "; ");
}

char *describe_ranking(const struct result *result)
{
    const struct comparison *best = NULL;
    struct strings parts = {0}, faulty[PICTURE_VERDICTS] = {{0}};
    size_t helped = 0;
    array_each (comparison, &result->comparisons) {
        helped += comparison->overall.verdict == VERDICT_HELPED;
        best = result->best && strcmp(result->best, comparison->alias_b) == 0 ? comparison : best;
        if (comparison_picture_differs(comparison))
            strings_add(&faulty[comparison_picture_verdict(comparison)], comparison->alias_b);
    }
    char *reservation = best ? describe_reservation(best) : NULL;
    strings_addf(&parts, "Of %zu candidates, %s %s clearly faster than %s.",
                 result->comparisons.len, helped ? describe_amount((double)helped).text : "none",
                 helped > 1 ? "are" : "is", result->alias_a);
    if (best)
        strings_addf(&parts, "The best is %s: GPU time %s%s%s.", best->alias_b,
                     describe_change(&best->overall.change).text, reservation ? ", but " : "",
                     reservation ? reservation : "");
    else if (result->best)
        strings_addf(&parts, "Keep %s.", result->best);
    else if (helped)
        strings_add(&parts, "These runs do not show which is best.");
    for (enum picture_verdict verdict = PICTURE_VERDICTS; verdict-- > 0;) {
        if (faulty[verdict].len)
            strings_addf(&parts, "The picture is %s with %s.", picture_verdict_name(verdict),
                         words_join(&faulty[verdict], ", "));
    }
    free(reservation);
    return strings_join_and_finish(&parts, " ");
}
