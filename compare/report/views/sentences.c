#include "compare/report/views/sentences.h"

#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/analysis/gate.h"
#include "compare/report/table/words.h"
#include "compare/report/views/fact_sentences.h"
#include "compare/report/views/picture_sentences.h"

enum { MOST_NAMED = 3, MOST_UNDECIDED = 8 };

/* ---- Passes ---- */

char *describe_pass_counts(const struct comparison *comparison, double margin)
{
    const size_t *verdicts = comparison->pass_verdicts;
    size_t guessed = 0, recounted = 0;
    array_each (workload, &comparison->workloads) {
        array_each (pass, &workload->passes) {
            guessed += (*pass)->event.guessed;
            recounted += (*pass)->count_changed;
        }
    }
    struct strings parts = {0};
    strings_take(&parts, describe_changed_passes(comparison));
    if (verdicts[VERDICT_SAME])
        strings_addf(&parts, "%zu same (within ±%g%%)", verdicts[VERDICT_SAME], margin);
    if (verdicts[VERDICT_INCONCLUSIVE])
        strings_addf(&parts,
                     guessed ? "%zu inconclusive (%zu paired by a guess)" : "%zu inconclusive",
                     verdicts[VERDICT_INCONCLUSIVE], guessed);
    char *list = strings_join_and_finish(&parts, ", ");
    strings_addf(&parts, "%zu pass%s: %s", comparison->passes, comparison->passes == 1 ? "" : "es",
                 list);
    if (recounted)
        strings_addf(&parts, "%zu run%s more or less often", recounted, recounted == 1 ? "s" : "");
    free(list);
    return strings_join_and_finish(&parts, "; ");
}

char *describe_changed_passes(const struct comparison *comparison)
{
    static const enum verdict order[] = {VERDICT_HURT, VERDICT_HELPED, VERDICT_ADDED,
                                         VERDICT_REMOVED};
    struct strings parts = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (comparison->pass_verdicts[order[i]])
            strings_addf(&parts, "%zu %s", comparison->pass_verdicts[order[i]],
                         verdict_name(order[i]));
    }
    return strings_join_or_null(&parts, ", ");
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

char *describe_executions(const struct finding *pass)
{
    double usual = finding_per_frame(pass, event_main_side(&pass->event));
    if (pass->count_changed)
        return xasprintf("%s → %s", describe_count(usual).text,
                         describe_count(finding_per_frame(pass, SIDE_B)).text);
    return fabs(usual - 1) < 0.005 ? NULL : xstrdup(describe_count(usual).text);
}

char *describe_pass_note(const struct finding *pass, bool in_full)
{
    struct strings parts = {0};
    if (pass->event.guessed)
        strings_add(&parts, "the pairing is a guess, so it gets no verdict");
    if (in_full || verdict_is_change(pass->verdict) ||
        pass_picture(pass).verdict == PICTURE_DIFFERENT)
        words_add(&parts, describe_pass_facts(pass));
    strings_take(&parts, describe_differences(&pass->event));
    return strings_join_or_null(&parts, "; ");
}

char *describe_pass_shaders(const struct finding *pass)
{
    struct strings names = {0};
    for (size_t i = 0; pass->facts && i < pass->facts->pipelines.len; i++)
        strings_add(&names, describe_pipeline(&pass->facts->pipelines.items[i]));
    char *hash = describe_shaders(pass->event.sides[SIDE_A].params);
    bool has_hash = !*hash || names.len > 1 || (names.len && strncmp(*names.items, hash, 8) == 0);
    char *list = describe_some(&names, 2, ", ");
    if (!has_hash)
        strings_addf(&names, "%.8s", hash);
    strings_take(&names, list);
    free(hash);
    return strings_join_or_null(&names, " ");
}

char *describe_parent(const struct finding *draw)
{
    if (finding_parent(draw))
        return describe_numbered(&finding_parent(draw)->event);
    bool several = draw->event.outer_varies && kind_answers_to(draw->event.kind, "draw");
    return several ? xstrdup("several") : NULL;
}

/* ---- Workloads ---- */

struct phrase describe_metric(enum metric metric, double amount)
{
    return metric == METRIC_PEAK_MEMORY ? describe_bytes(amount)
           : metric == METRIC_ENERGY    ? describe_energy(amount)
                                        : describe_duration(amount);
}

/* "-12.0 µs per frame, from added passes +3.00 ms, the rest -3.01 ms" */
static char *describe_shares(const struct workload *workload)
{
    static const char *const names[SHARES] = {[SHARE_CHANGED] = "changed passes",
                                              [SHARE_ADDED] = "added passes",
                                              [SHARE_REMOVED] = "removed passes",
                                              [SHARE_FREQUENCY] =
                                                  "passes that run more or less often",
                                              [SHARE_UNTIMED] = "untimed gaps"};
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
    const char *last = "no pass that stands out";
    for (enum share share = 0; share < SHARE_REST; share++) {
        if (fabs(shares[share]) > noticeable * largest) {
            strings_addf(&parts, "%s %s", names[share], describe_delta(shares[share]).text);
            rest -= shares[share];
            last = names[share];
        }
    }
    /* Less than this would be lost in the rounding of the others. */
    if (parts.len && fabs(rest) >= 0.005 * fabs(whole))
        strings_addf(&parts, "the rest %s", describe_delta(rest).text);
    bool in_parts = parts.len > 1;
    char *list = strings_join_and_finish(&parts, ", ");
    char *text = xasprintf("%s per %s, %s %s", describe_delta(whole).text,
                           workload->frameless ? "run" : "frame", in_parts ? "from" : "in",
                           in_parts ? list : last);
    free(list);
    return text;
}

/* Those that changed; in full also frame time, and with their amounts. */
static void list_metrics(struct strings *parts, const struct workload *workload, bool in_full)
{
    for (enum metric metric = METRIC_SELECTED; metric < METRICS; metric++) {
        const struct finding *finding = workload_metric(workload, metric);
        bool has_column = metric == METRIC_FRAME_TIME || metric == METRIC_FRAME_TIME_P99;
        bool repeats = finding && metric == METRIC_FRAME_TIME_P99 &&
                       finding->verdict == workload->metrics[METRIC_FRAME_TIME].verdict;
        if (!finding || repeats || (has_column && !in_full) ||
            (metric > METRIC_FRAME_TIME && !verdict_is_change(finding->verdict)))
            continue;
        strings_addf(parts, in_full ? "%s %s (%s → %s)" : "%s %s", metric_title(metric),
                     describe_outcome(finding).text,
                     describe_metric(metric, finding->change.ns[SIDE_A]).text,
                     describe_metric(metric, finding->change.ns[SIDE_B]).text);
    }
}

void list_workload_facts(struct strings *sentences, const struct workload *workload)
{
    struct strings parts = {0};
    strings_take(&parts, describe_shares(workload));
    strings_take(sentences, describe_list("Where it went: ", &parts, "", "."));
    list_metrics(&parts, workload, true);
    strings_take(sentences, describe_list("Also: ", &parts, "; ", "."));
}

char *describe_workload_note(const struct workload *workload)
{
    struct strings parts = {0}, picture = {0};
    if (workload->pictures.first)
        words_add(&picture, describe_workload_picture(workload));
    strings_take(&parts, describe_list("picture ", &picture, "", ""));
    strings_take(&parts, describe_shares(workload));
    list_metrics(&parts, workload, false);
    return strings_join_or_null(&parts, "; ");
}

/* ---- The whole comparison ---- */

void list_warnings(struct strings *sentences, const struct result *result)
{
    array_each (comparison, &result->comparisons) {
        bool several = result->comparisons.len > 1;
        array_each (caveat, &comparison->caveats)
            strings_addf(sentences, several ? "With %s: %s" : "%s%s",
                         several ? comparison->alias_b : "", *caveat);
    }
    array_each (warning, &result->warnings)
        strings_add(sentences, *warning);
}

static void add_reach(struct strings *parts, const struct sensitivity *sensitivity,
                      const char *of_what)
{
    if (!isnan(sensitivity->detectable_percent))
        strings_addf(parts,
                     sensitivity->loops_needed ? "%.1f%% in %s (%.3g%% would take about %u loops)"
                                               : "%.1f%% in %s",
                     sensitivity->detectable_percent, of_what, sensitivity->smaller_percent,
                     sensitivity->loops_needed);
}

char *describe_sensitivity(const struct comparison *comparison)
{
    struct strings parts = {0};
    if (!finding_is_matched(&comparison->overall))
        return NULL;
    add_reach(&parts, &comparison->gpu_sensitivity,
              comparison->workloads.len > 1 ? "a typical workload's GPU time" : "GPU time");
    add_reach(&parts, &comparison->sensitivity, "a typical pass");
    if (!parts.len && comparison->overall.evidence != EVIDENCE_FRAMES)
        return xstrdup("These runs are too few or too noisy to detect even a doubling.");
    return describe_list("These runs can detect about ", &parts, " and ", ".");
}

char *describe_undecided(const struct comparison *comparison)
{
    struct strings workloads = {0};
    array_each (workload, &comparison->workloads) {
        if (!workload->look.planned || workload->decision.decided)
            continue;
        struct strings open = {0};
        if (workload->decision.gpu_time_is_open)
            strings_add(&open, metric_title(METRIC_GPU_TIME));
        array_each (pass, &workload->decision.open_passes)
            array_add(&open, describe_pass(&(*pass)->event));
        char *list = describe_some(&open, MOST_NAMED, ", ");
        if (list && workload->look.loops)
            strings_addf(&workloads, "%s after %u loops (%s)", workload->name, workload->look.loops,
                         list);
        else
            strings_addf(&workloads, "%s (too few loops)", workload->name);
        free(list);
    }
    char *list = describe_some(&workloads, MOST_UNDECIDED, "; ");
    char *text = list ? xasprintf("Undecided for %s: %s.", comparison->alias_b, list) : NULL;
    free(list);
    return text;
}

char *describe_gate(const struct result *result, const struct comparison *only)
{
    const struct gate *gate = &result->gate;
    struct gate_report worst = {0};
    if (!gate_is_set(gate))
        return NULL;
    array_each (comparison, &result->comparisons) {
        if (only ? comparison == only : gate_judge(gate, comparison) > worst.status) {
            gate_report_finish(&worst);
            gate_report_init(&worst, gate, comparison);
        }
    }
    /* Missing runs have sentences of their own. */
    bool why = worst.status == GATE_INCOMPLETE && !result->missing.len;
    char *limits = gate_describe_limits(gate);
    char *text = xasprintf("Gate (%s): %s%s%s.", limits, gate_status_name(worst.status),
                           why ? ", since " : "", why ? worst.gaps.items[0] : "");
    free(limits);
    gate_report_finish(&worst);
    return text;
}

static char *describe_runs(const struct comparison *comparison, enum side side)
{
    uint32_t fewest = UINT32_MAX, most = 0;
    array_each (workload, &comparison->workloads) {
        uint32_t runs = workload->sides[side].runs;
        fewest = runs && runs < fewest ? runs : fewest;
        most = runs > most ? runs : most;
    }
    return fewest < most ? xasprintf("%u to %u runs", fewest, most)
                         : xasprintf("%u run%s", most, text_plural(most));
}

char *describe_evidence(const struct result *result, const struct comparison *only)
{
    const struct comparison *weakest = NULL;
    array_each (comparison, &result->comparisons) {
        if ((!only || comparison == only) && finding_is_matched(&comparison->overall) &&
            (!weakest || comparison->overall.evidence > weakest->overall.evidence))
            weakest = comparison;
    }
    if (!weakest)
        return NULL;
    struct strings parts = {0};
    char *of_a = describe_runs(weakest, SIDE_A), *of_b = describe_runs(weakest, SIDE_B);
    strings_addf(&parts, "Evidence: %s, from %s", evidence_name(weakest->overall.evidence), of_a);
    strings_addf(&parts, strcmp(of_a, of_b) != 0 ? " of %s and %s of %s" : " a side",
                 result->alias_a, of_b, weakest->alias_b);
    strings_add(&parts, weakest->in_turns ? " that took turns." : ".");
    char *reach =
        weakest->overall.verdict == VERDICT_INCONCLUSIVE ? describe_sensitivity(weakest) : NULL;
    if (reach)
        strings_addf(&parts, " %s", reach);
    free(reach);
    free(of_a);
    free(of_b);
    return strings_join_and_finish(&parts, "");
}
