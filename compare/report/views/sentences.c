#include "compare/report/views/sentences.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/fact_sentences.h"
#include "compare/report/views/picture_sentences.h"

/* ---- Passes ---- */

char *describe_pass_counts(const struct comparison *comparison, double margin)
{
    static const enum verdict order[] = {VERDICT_HURT,    VERDICT_HELPED, VERDICT_ADDED,
                                         VERDICT_REMOVED, VERDICT_SAME,   VERDICT_INCONCLUSIVE};
    size_t guessed = 0, recounted = 0;
    array_each (workload, &comparison->workloads) {
        array_each (pass, &workload->passes) {
            guessed += (*pass)->event.guessed;
            recounted += (*pass)->count_changed;
        }
    }
    struct strings parts = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        size_t count = comparison->pass_verdicts[order[i]];
        if (count && order[i] == VERDICT_SAME)
            strings_addf(&parts, "%zu same (within ±%g%%)", count, margin);
        else if (count && guessed && order[i] == VERDICT_INCONCLUSIVE)
            strings_addf(&parts, "%zu inconclusive (%zu paired by a guess)", count, guessed);
        else if (count)
            strings_addf(&parts, "%zu %s", count, verdict_name(order[i]));
    }
    char *list = strings_join_and_finish(&parts, ", ");
    char *often = recounted ? xasprintf("; %zu run%s more or less often", recounted,
                                        recounted == 1 ? "s" : "")
                            : xstrdup("");
    char *text = xasprintf("%zu pass%s: %s%s", comparison->passes,
                           comparison->passes == 1 ? "" : "es", list, often);
    free(often);
    free(list);
    return text;
}

char *describe_pass_verdict(const struct finding *pass)
{
    if (!pass->count_changed)
        return xstrdup(verdict_name(pass->verdict));
    bool more = finding_per_frame(pass, SIDE_B) > finding_per_frame(pass, SIDE_A);
    bool changed = verdict_is_change(pass->verdict);
    return xasprintf("%s%s%s often", changed ? verdict_name(pass->verdict) : "",
                     changed ? ", " : "", more ? "more" : "less");
}

char *describe_pass_note(const struct finding *pass, bool in_full)
{
    struct strings parts = {0};
    if (pass->event.guessed)
        strings_add(&parts, "the pairing is a guess, so it gets no verdict");
    bool explained = in_full || verdict_is_change(pass->verdict) ||
                     (pass->facts && shots_verdict(&pass->facts->shots) == PICTURE_DIFFERENT);
    char *facts = explained ? describe_pass_facts(pass) : NULL;
    if (facts)
        array_add(&parts, facts);
    char *differences = finding_is_matched(pass) ? describe_differences(&pass->event) : NULL;
    if (differences && *differences)
        strings_add(&parts, differences);
    free(differences);
    return strings_join_or_null(&parts, "; ");
}

char *describe_parent(const struct finding *draw)
{
    const struct finding *parent = finding_parent(draw);
    if (!parent)
        return draw->event.outer_varies && kind_answers_to(draw->event.kind, "draw")
                   ? xstrdup("several")
                   : NULL;
    char *name = describe_pass(&parent->event);
    char *text =
        xasprintf("#%u %s", parent->event.sides[event_main_side(&parent->event)].index, name);
    free(name);
    return text;
}

/* ---- Workloads ---- */

static const char *name_share(const struct workload *workload, enum share share)
{
    static const char *const names[SHARES] = {[SHARE_ADDED] = "added passes",
                                              [SHARE_REMOVED] = "removed passes",
                                              [SHARE_FREQUENCY] =
                                                  "passes that run more or less often",
                                              [SHARE_UNTIMED] = "untimed gaps"};
    if (share != SHARE_CHANGED)
        return names[share];
    bool found[VERDICTS] = {false};
    array_each (pass, &workload->all_passes)
        found[pass->verdict] = true;
    return !found[VERDICT_HELPED] ? "hurt passes"
           : !found[VERDICT_HURT] ? "helped passes"
                                  : "hurt and helped passes";
}

char *describe_shares(const struct workload *workload)
{
    /* Parts under this share of the largest one are left with the rest. */
    const double noticeable = 0.05;
    const struct finding *gpu_time = workload_metric(workload, METRIC_GPU_TIME);
    const double *shares = workload->shares_ns;
    bool any_found = false;
    double largest = 0;
    for (enum share share = 0; share < SHARES; share++) {
        any_found |= share < SHARE_UNTIMED && shares[share] != 0;
        largest = fmax(largest, fabs(shares[share]));
    }
    if (!gpu_time || !(any_found || verdict_is_change(gpu_time->verdict)))
        return NULL;

    struct strings parts = {0};
    double whole = gpu_time->change.delta_ns, rest = whole;
    const char *last = NULL;
    for (enum share share = 0; share < SHARE_REST; share++) {
        if (fabs(shares[share]) > noticeable * largest) {
            last = name_share(workload, share);
            strings_addf(&parts, "%s %s", last, describe_delta(shares[share]).text);
            rest -= shares[share];
        }
    }
    /* Less than this would be lost in the rounding of the others. */
    if (parts.len == 1 && fabs(rest) < 0.005 * fabs(whole)) {
        strings_finish(&parts);
        strings_addf(&parts, "all in %s", last);
    } else if (parts.len) {
        strings_addf(&parts, "the rest %s", describe_delta(rest).text);
    } else {
        strings_add(&parts, "in no pass that stands out");
    }
    bool in_parts = parts.len > 1;
    char *list = strings_join_and_finish(&parts, ", ");
    char *text = xasprintf("%s per %s, %s%s", describe_delta(whole).text,
                           workload->frameless ? "run" : "frame", in_parts ? "from " : "", list);
    free(list);
    return text;
}

char *describe_workload_note(const struct workload *workload)
{
    struct strings parts = {0};
    char *picture =
        workload->pictures.first ? describe_workload_picture(workload, &workload->pictures) : NULL;
    if (picture)
        strings_addf(&parts, "picture %s", picture);
    free(picture);
    char *shares = describe_shares(workload);
    if (shares)
        array_add(&parts, shares);
    for (enum metric metric = METRIC_SELECTED; metric < METRICS; metric++) {
        const struct finding *finding = workload_metric(workload, metric);
        if (finding && (metric == METRIC_SELECTED ||
                        (metric >= METRIC_RUN_TIME && verdict_is_change(finding->verdict))))
            strings_addf(&parts, "%s %s", metric_title(metric), describe_outcome(finding).text);
    }
    return strings_join_or_null(&parts, "; ");
}

/* ---- The whole comparison ---- */

static void add_reach(struct strings *parts, const struct sensitivity *sensitivity,
                      const char *of_what, bool with_loops)
{
    if (isnan(sensitivity->detectable_percent))
        return;
    char *smaller = with_loops && sensitivity->loops_needed
                        ? xasprintf(" (%.3g%% would take about %u loops)",
                                    sensitivity->smaller_percent, sensitivity->loops_needed)
                        : xstrdup("");
    strings_addf(parts, "%.1f%% in %s%s", sensitivity->detectable_percent, of_what, smaller);
    free(smaller);
}

/* Whether turns could sharpen an answer that left GPU time, or most passes, inconclusive. */
static bool needs_turns(const struct comparison *comparison)
{
    bool most_passes = 2 * comparison->pass_verdicts[VERDICT_INCONCLUSIVE] > comparison->passes;
    array_each (workload, &comparison->workloads) {
        if (workload->design.could_take_turns &&
            (most_passes || workload->metrics[METRIC_GPU_TIME].verdict == VERDICT_INCONCLUSIVE))
            return true;
    }
    return false;
}

char *describe_sensitivity(const struct comparison *comparison, bool in_full)
{
    const struct finding *overall = &comparison->overall;
    const size_t *verdicts = comparison->pass_verdicts;
    bool of_gpu_time = in_full || !verdict_is_change(overall->verdict);
    bool of_passes = in_full || verdicts[VERDICT_INCONCLUSIVE] + verdicts[VERDICT_SAME];
    if (!finding_is_matched(overall))
        return NULL;
    bool undecided = overall->verdict == VERDICT_INCONCLUSIVE;
    struct strings parts = {0};
    if (of_gpu_time)
        add_reach(&parts, &comparison->gpu_sensitivity,
                  comparison->workloads.len > 1 ? "a typical workload's GPU time" : "GPU time",
                  undecided);
    if (of_passes)
        add_reach(&parts, &comparison->sensitivity, "a typical pass",
                  !undecided && 2 * verdicts[VERDICT_INCONCLUSIVE] > comparison->passes);
    char *list = strings_join_and_finish(&parts, " and ");
    const char *advice =
        needs_turns(comparison) ? " Gather with --turns to see smaller changes." : "";
    char *text = NULL;
    if (*list)
        text = xasprintf("These runs can detect about %s.%s", list, advice);
    else if (of_gpu_time && overall->evidence != EVIDENCE_FRAMES)
        text =
            xasprintf("These runs are too few or too noisy to detect even a doubling.%s", advice);
    free(list);
    return text;
}

static char *describe_open(const struct workload *workload)
{
    enum { MOST_NAMED = 3 };
    const struct findings *passes = &workload->decision.open_passes;
    if (!workload->look.loops)
        return xasprintf("%s (too few loops)", workload->name);
    struct strings parts = {0};
    if (workload->decision.gpu_time_is_open)
        strings_add(&parts, metric_title(METRIC_GPU_TIME));
    for (size_t i = 0; i < passes->len && passes->len <= MOST_NAMED; i++)
        array_add(&parts, describe_pass(&passes->items[i]->event));
    if (passes->len > MOST_NAMED)
        strings_addf(&parts, "%zu passes", passes->len);
    char *list = strings_join_and_finish(&parts, ", ");
    char *text = xasprintf("%s after %u loops (%s)", workload->name, workload->look.loops, list);
    free(list);
    return text;
}

char *describe_undecided(const struct comparison *comparison)
{
    enum { MOST_NAMED = 8 };
    struct strings parts = {0};
    size_t count = 0;
    array_each (workload, &comparison->workloads) {
        if (workload->look.planned && !workload->decision.decided && count++ < MOST_NAMED)
            array_add(&parts, describe_open(workload));
    }
    if (count > MOST_NAMED)
        strings_addf(&parts, "and %zu more", count - MOST_NAMED);
    char *list = strings_join_or_null(&parts, "; ");
    char *text = list ? xasprintf("Undecided for %s: %s.", comparison->alias_b, list) : NULL;
    free(list);
    return text;
}

char *describe_gate(const struct result *result, const struct comparison *comparison)
{
    const struct gate *gate = &result->gate;
    if (!gate_is_set(gate))
        return NULL;
    struct gate_report report;
    gate_report_init(&report, gate, comparison);
    /* Missing runs have sentences of their own. */
    char *why =
        report.status == GATE_INCOMPLETE && !result->missing.len
            ? xasprintf(", since %s", report.gaps.items[0])
        : report.status == GATE_PASSED && strcmp(gate_mark(gate, comparison), "undecided") == 0
            ? xstrdup(", but undecided: these runs do not rule out a breach")
            : xstrdup("");
    char *limits = gate_describe_limits(gate);
    char *text = xasprintf("Gate (%s): %s%s.", limits, gate_status_name(report.status), why);
    free(limits);
    free(why);
    gate_report_finish(&report);
    return text;
}
