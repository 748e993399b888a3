#include "compare/report/views/sentences.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/report/views/picture_sentences.h"
#include "compare/words.h"

enum { MOST_NAMED = 3, MOST_UNDECIDED = 8 };

/* ---- Passes ---- */

/* Nothing, for none. */
static const char *counted(size_t count, const char *what)
{
    return count ? words("%zu %s", count, what) : NULL;
}

const char *describe_changed_passes(const struct comparison *comparison)
{
    const size_t *counts = comparison->pass_verdicts;
    return WORDS_OF(
        ", ", counted(counts[VERDICT_HURT], "hurt"), counted(counts[VERDICT_HELPED], "helped"),
        counted(counts[VERDICT_ADDED], "added"), counted(counts[VERDICT_REMOVED], "removed"));
}

const char *describe_pass_counts(const struct comparison *comparison, double margin)
{
    const size_t *counts = comparison->pass_verdicts;
    size_t guessed = 0, recounted = 0;
    array_each (workload, &comparison->workloads) {
        array_each (pass, &workload->passes) {
            guessed += (*pass)->event.guessed;
            recounted += (*pass)->count_changed;
        }
    }
    const char *open =
        words(guessed ? "inconclusive (%zu paired by a guess)" : "inconclusive", guessed);
    const char *verdicts =
        WORDS_OF(", ", describe_changed_passes(comparison),
                 counted(counts[VERDICT_SAME], words("same (within ±%g%%)", margin)),
                 counted(counts[VERDICT_INCONCLUSIVE], open));
    const char *often = recounted == 1 ? "runs more or less often" : "run more or less often";
    return WORDS_OF(": ", words_count(comparison->passes, "pass"),
                    WORDS_OF("; ", verdicts, counted(recounted, often)));
}

const char *describe_pass_verdict(const struct finding *pass)
{
    if (!pass->count_changed)
        return verdict_name(pass->verdict);
    bool more = finding_per_frame(pass, SIDE_B) > finding_per_frame(pass, SIDE_A);
    return WORDS_OF(", ", verdict_is_change(pass->verdict) ? verdict_name(pass->verdict) : NULL,
                    more ? "more often" : "less often");
}

const char *describe_times(double per_frame)
{
    return fabs(per_frame - 1) < 0.005 ? NULL : describe_count(per_frame);
}

const char *describe_executions(const struct finding *pass)
{
    double usual = finding_per_frame(pass, event_main_side(&pass->event));
    if (!pass->count_changed)
        return describe_times(usual);
    return words("%s → %s", describe_count(usual), describe_count(finding_per_frame(pass, SIDE_B)));
}

const char *describe_pass_note(const struct finding *pass, bool in_full)
{
    in_full |= verdict_is_change(pass->verdict) || pass_picture(pass).verdict == PICTURE_DIFFERENT;
    return WORDS_OF("; ",
                    pass->event.guessed ? "the pairing is a guess, so it gets no verdict" : NULL,
                    in_full ? describe_pass_facts(pass) : NULL, describe_differences(&pass->event));
}

const char *describe_pass_shaders(const struct finding *pass)
{
    struct strings names = {0};
    for (size_t i = 0; pass->facts && i < pass->facts->pipelines.len; i++)
        strings_add(&names, describe_pipeline(&pass->facts->pipelines.items[i]));
    const char *hash = describe_shaders(pass->event.sides[SIDE_A].params);
    bool has_hash = names.len > 1 || (names.len && strncmp(*names.items, hash, 8) == 0);
    return WORDS_OF(" ", has_hash ? NULL : words("%.8s", hash), words_some(&names, 2, ", "));
}

const char *describe_parent(const struct finding *draw)
{
    if (finding_parent(draw))
        return describe_numbered(&finding_parent(draw)->event);
    return draw->event.outer_varies && kind_answers_to(draw->event.kind, "draw") ? "several" : NULL;
}

/* ---- Workloads ---- */

const char *describe_metric(enum metric metric, double amount)
{
    double mebibytes = amount / (1 << 20), millijoules = amount / 1e6;
    if (metric == METRIC_PEAK_MEMORY)
        return words("%.*f MiB", mebibytes < 99.95, mebibytes);
    if (metric == METRIC_ENERGY)
        return words(millijoules < 1000 ? "%.4g mJ" : "%.0f mJ", millijoules);
    return describe_duration(amount);
}

/* "-12.0 µs per frame, from added passes +3.00 ms, the rest -3.01 ms" */
static const char *describe_shares(const struct workload *workload)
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

    const char *parts[SHARES], *last = "no pass that stands out";
    size_t count = 0;
    double whole = gpu_time->change.delta_ns, rest = whole;
    for (enum share share = 0; share < SHARE_REST; share++) {
        if (fabs(shares[share]) > noticeable * largest) {
            last = names[share];
            parts[count++] = words("%s %s", last, describe_delta(shares[share]));
            rest -= shares[share];
        }
    }
    /* Less than this would be lost in the rounding of the others. */
    if (count && fabs(rest) >= 0.005 * fabs(whole))
        parts[count++] = words("the rest %s", describe_delta(rest));
    return words("%s per %s, %s %s", describe_delta(whole), workload->frameless ? "run" : "frame",
                 count > 1 ? "from" : "in", count > 1 ? words_of(", ", parts, count) : last);
}

/* Those that changed; in full also frame time, and with their amounts. */
static const char *describe_metrics(const struct workload *workload, bool in_full)
{
    const char *parts[METRICS] = {0};
    for (enum metric metric = METRIC_SELECTED; metric < METRICS; metric++) {
        const struct finding *finding = workload_metric(workload, metric);
        bool has_column = metric == METRIC_FRAME_TIME || metric == METRIC_FRAME_TIME_P99;
        bool repeats = finding && metric == METRIC_FRAME_TIME_P99 &&
                       finding->verdict == workload->metrics[METRIC_FRAME_TIME].verdict;
        if (!finding || repeats || (has_column && !in_full) ||
            (metric > METRIC_FRAME_TIME && !verdict_is_change(finding->verdict)))
            continue;
        parts[metric] =
            words(in_full ? "%s %s (%s → %s)" : "%s %s", metric_title(metric),
                  describe_outcome(finding), describe_metric(metric, finding->change.ns[SIDE_A]),
                  describe_metric(metric, finding->change.ns[SIDE_B]));
    }
    return words_of("; ", parts, METRICS);
}

void list_workload_facts(struct strings *sentences, const struct workload *workload)
{
    words_add(sentences, words_around("Where it went: ", describe_shares(workload), "."));
    words_add(sentences, words_around("Also: ", describe_metrics(workload, true), "."));
}

const char *describe_workload_note(const struct workload *workload)
{
    const char *picture = workload->pictures.first ? describe_workload_picture(workload) : NULL;
    return WORDS_OF("; ", words_around("picture ", picture, ""), describe_shares(workload),
                    describe_metrics(workload, false));
}

/* ---- The whole comparison ---- */

struct strings list_warnings(const struct result *result)
{
    struct strings sentences = {0};
    array_each (comparison, &result->comparisons) {
        const char *with =
            result->comparisons.len > 1 ? words("With %s", comparison->alias_b) : NULL;
        array_each (caveat, &comparison->caveats)
            strings_add(&sentences, WORDS_OF(": ", with, *caveat));
    }
    words_add_all(&sentences, &result->warnings);
    return sentences;
}

static const char *describe_reach(const struct sensitivity *sensitivity, const char *of_what)
{
    if (isnan(sensitivity->detectable_percent))
        return NULL;
    return words(sensitivity->loops_needed ? "%.1f%% in %s (%.3g%% would take about %u loops)"
                                           : "%.1f%% in %s",
                 sensitivity->detectable_percent, of_what, sensitivity->smaller_percent,
                 sensitivity->loops_needed);
}

const char *describe_sensitivity(const struct comparison *comparison)
{
    if (!finding_is_matched(&comparison->overall))
        return NULL;
    const char *whole =
        comparison->workloads.len > 1 ? "a typical workload's GPU time" : "GPU time";
    const char *reach = WORDS_OF(" and ", describe_reach(&comparison->gpu_sensitivity, whole),
                                 describe_reach(&comparison->sensitivity, "a typical pass"));
    if (!reach && comparison->overall.evidence != EVIDENCE_FRAMES)
        return "These runs are too few or too noisy to detect even a doubling.";
    return words_around("These runs can detect about ", reach, ".");
}

const char *describe_undecided(const struct comparison *comparison)
{
    struct strings workloads = {0};
    array_each (workload, &comparison->workloads) {
        if (!workload->look.planned || workload->decision.decided)
            continue;
        struct strings open = {0};
        if (workload->decision.gpu_time_is_open)
            strings_add(&open, metric_title(METRIC_GPU_TIME));
        array_each (pass, &workload->decision.open_passes)
            strings_add(&open, describe_pass(&(*pass)->event));
        const char *list = words_some(&open, MOST_NAMED, ", ");
        uint32_t loops = workload->look.loops;
        strings_addf(&workloads, list && loops ? "%s after %u loops (%s)" : "%s (too few loops)",
                     workload->name, loops, list);
    }
    return words_around(words("Undecided for %s: ", comparison->alias_b),
                        words_some(&workloads, MOST_UNDECIDED, "; "), ".");
}

const char *describe_gate(const struct result *result, const struct comparison *only)
{
    const struct gate_report *worst = &(only ? only : result->comparisons.items)->gate;
    if (!gate_is_set(&result->gate))
        return NULL;
    array_each (comparison, &result->comparisons)
        worst = !only && comparison->gate.status > worst->status ? &comparison->gate : worst;
    /* Missing runs have sentences of their own. */
    const char *why =
        worst->status == GATE_INCOMPLETE && !result->missing.len ? *worst->gaps.items : NULL;
    return words("Gate (%s): %s.", worst->limits,
                 WORDS_OF(", since ", gate_status_name(worst->status), why));
}

static const char *describe_runs(const struct comparison *comparison, enum side side)
{
    uint32_t fewest = UINT32_MAX, most = 0;
    array_each (workload, &comparison->workloads) {
        uint32_t runs = workload->sides[side].runs;
        fewest = runs && runs < fewest ? runs : fewest;
        most = runs > most ? runs : most;
    }
    return fewest < most ? words("%u to %u runs", fewest, most) : words_count(most, "run");
}

const char *describe_evidence(const struct result *result, const struct comparison *only)
{
    const struct comparison *weakest = NULL;
    array_each (comparison, &result->comparisons) {
        if ((!only || comparison == only) && finding_is_matched(&comparison->overall) &&
            (!weakest || comparison->overall.evidence > weakest->overall.evidence))
            weakest = comparison;
    }
    if (!weakest)
        return NULL;
    const char *of_a = describe_runs(weakest, SIDE_A), *of_b = describe_runs(weakest, SIDE_B);
    const char *runs = words(strcmp(of_a, of_b) != 0 ? "%s of %s and %s of %s" : "%s a side", of_a,
                             result->alias_a, of_b, weakest->alias_b);
    const char *evidence =
        words("Evidence: %s, from %s%s.", evidence_name(weakest->overall.evidence), runs,
              weakest->in_turns ? " that took turns" : "");
    bool is_open = weakest->overall.verdict == VERDICT_INCONCLUSIVE;
    return WORDS_OF(" ", evidence, is_open ? describe_sensitivity(weakest) : NULL);
}
