#include "compare/report/table/describe.h"

#include <math.h>
#include <string.h>

#include "common/text.h"

static PRINTF_LIKE(2, 3) struct phrase phrase_unless_nan(double number, const char *format, ...)
{
    struct phrase phrase = {""};
    va_list args;
    va_start(args, format);
    if (!isnan(number))
        vsnprintf(phrase.text, sizeof(phrase.text), format, args);
    va_end(args);
    return phrase;
}

/* Units and decimals are chosen for the value as rounded, so 999.97 µs is 1.000 ms. */
static struct phrase time_phrase(double ns, int digits, const char *plus)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double size = fabs(ns), carry = 1 - 0.5 * pow(10, -digits);
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && size >= (unit ? 1000 * carry : 999.5); unit++)
        size /= 1000;
    int decimals = unit ? digits - 1 - (size >= 10 * carry) - (size >= 100 * carry) : 0;
    const char *sign = fabs(ns) <= 0.5 ? "" : ns < 0 ? "-" : plus;
    return phrase_unless_nan(ns, "%s%.*f %s", sign, decimals, size, units[unit]);
}

struct phrase describe_duration(double ns)
{
    return time_phrase(ns, 4, "");
}

struct phrase describe_delta(double ns)
{
    return time_phrase(ns, 3, "+");
}

/* A change too small for one decimal would otherwise read as -0.0. */
static int percent_decimals(double percent)
{
    return percent != 0 && fabs(percent) < 0.095 ? 2 : fabs(percent) < 999.95 ? 1 : 0;
}

struct phrase describe_percent(double percent)
{
    return phrase_unless_nan(percent, "%+.*f%%", percent_decimals(percent), percent);
}

struct phrase describe_interval(double low, double high)
{
    return phrase_unless_nan(isnan(low) ? low : high, "[%+.*f, %+.*f]", percent_decimals(low), low,
                             percent_decimals(high), high);
}

struct phrase describe_pvalue(double pvalue)
{
    if (pvalue < 1e-99)
        return (struct phrase){"<1e-99"};
    return phrase_unless_nan(pvalue, pvalue < 0.001 ? "%.0e" : "%.3f", pvalue);
}

struct phrase describe_confidence(const struct criteria *criteria)
{
    return phrase_unless_nan(criteria->alpha, "%.6g%%", 100 * (1 - criteria->alpha));
}

char *describe_provenance(const struct provenance *provenance)
{
    struct strings parts = {0};
    if (provenance->device)
        strings_add(&parts, provenance->device);
    if (provenance->driver || provenance->driver_path)
        strings_add(&parts, provenance->driver ? provenance->driver : provenance->driver_path);
    if (provenance->driver_build_id)
        strings_addf(&parts, "build %.8s", provenance->driver_build_id);
    return strings_join_and_finish(&parts, ", ");
}

static char *with_interval(const struct change *change)
{
    struct phrase interval = describe_interval(change->low_percent, change->high_percent);
    struct phrase percent = describe_percent(change->percent);
    return xasprintf("%s%s%s", *percent.text ? percent.text : "from nothing",
                     *interval.text ? " " : "", interval.text);
}

char *describe_answer(const struct result *result, const struct comparison *comparison)
{
    static const char *const claims[][2] = {
        [VERDICT_INCONCLUSIVE] = {"is not clearly different from", "is not clearly different from"},
        [VERDICT_SAME] = {"is as fast as", "looks as fast as"},
        [VERDICT_HELPED] = {"is faster than", "looks faster than"},
        [VERDICT_HURT] = {"is slower than", "looks slower than"}};
    const struct finding *overall = &comparison->overall;
    const struct workload *only = NULL;
    size_t workloads = 0;
    array_each (workload, &comparison->workloads) {
        if (workload_metric(workload, METRIC_GPU_TIME) && !workloads++)
            only = workload;
    }
    if (!only)
        return xasprintf("No GPU time of %s could be compared with %s.", comparison->alias_b,
                         result->alias_a);

    char *change = with_interval(&overall->change);
    char *scope = workloads > 1 ? xasprintf("the geometric mean of %zu workloads", workloads)
                                : xasprintf("%s → %s per %s",
                                            describe_duration(overall->change.ns[SIDE_A]).text,
                                            describe_duration(overall->change.ns[SIDE_B]).text,
                                            only->frameless ? "run" : "frame");
    const char *claim = isnan(overall->change.low_ns)
                            ? "cannot be judged against"
                            : claims[overall->verdict][overall->evidence == EVIDENCE_FRAMES];
    char *text = xasprintf("%s %s %s: GPU time %s, %s.", comparison->alias_b, claim,
                           result->alias_a, change, scope);
    free(scope);
    free(change);
    return text;
}

char *describe_pass_counts(const struct comparison *comparison, double margin)
{
    static const enum verdict order[] = {VERDICT_HELPED,  VERDICT_HURT, VERDICT_ADDED,
                                         VERDICT_REMOVED, VERDICT_SAME, VERDICT_INCONCLUSIVE};
    struct strings parts = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        size_t count = comparison->pass_verdicts[order[i]];
        if (order[i] == VERDICT_SAME && count)
            strings_addf(&parts, "%zu same (within ±%g%%)", count, margin);
        else if (count || verdict_is_change(order[i]))
            strings_addf(&parts, "%zu %s", count, verdict_name(order[i]));
    }
    char *list = strings_join_and_finish(&parts, ", ");
    char *text =
        xasprintf("%zu pass%s: %s.", comparison->passes, comparison->passes == 1 ? "" : "es", list);
    free(list);
    return text;
}

char *describe_shares(const struct workload *workload)
{
    /* Parts under this share of the largest one are left with the rest. */
    const double noticeable = 0.05;
    static const char *const names[SHARES] = {[SHARE_CHANGED] = "helped and hurt passes",
                                              [SHARE_ADDED] = "added passes",
                                              [SHARE_REMOVED] = "removed passes",
                                              [SHARE_FREQUENCY] =
                                                  "passes that run more or less often",
                                              [SHARE_UNTIMED] = "untimed gaps",
                                              [SHARE_REST] = "the rest"};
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
    double rest = gpu_time->change.delta_ns;
    for (enum share share = 0; share < SHARE_REST; share++) {
        if (fabs(shares[share]) > noticeable * largest) {
            strings_addf(&parts, "%s %s", names[share], describe_delta(shares[share]).text);
            rest -= shares[share];
        }
    }
    strings_addf(&parts, "%s %s", parts.len ? names[SHARE_REST] : "spread over all passes",
                 describe_delta(rest).text);
    return strings_join_and_finish(&parts, ", ");
}

struct phrase describe_count(double count)
{
    return phrase_unless_nan(count, count < 10 ? "%.2g" : "%.0f", count);
}

struct phrase describe_bytes(double bytes)
{
    double mebibytes = bytes / (1 << 20);
    return phrase_unless_nan(bytes, "%.*f MiB", mebibytes < 99.95, mebibytes);
}

char *describe_metric(const struct workload *workload, enum metric metric)
{
    const struct finding *finding = workload_metric(workload, metric);
    struct phrase (*amount)(double) =
        metric == METRIC_PEAK_MEMORY ? describe_bytes : describe_duration;
    char *change = with_interval(&finding->change);
    char *text = xasprintf(
        "%s %s → %s, %s, %s", metric_title(metric), amount(finding->change.ns[SIDE_A]).text,
        amount(finding->change.ns[SIDE_B]).text, change, verdict_name(finding->verdict));
    free(change);
    return text;
}

const char *describe_evidence(enum evidence evidence)
{
    static const char *const sentences[] = {
        [EVIDENCE_PAIRED] = "Evidence: paired, from interleaved runs.",
        [EVIDENCE_SEQUENTIAL] =
            "Evidence: sequential, from separate gathers; drift can look like a change.",
        [EVIDENCE_FRAMES] = "Evidence: frames, not runs, so the verdicts are provisional.",
    };
    return sentences[evidence];
}

char *describe_margin(const struct criteria *criteria)
{
    return xasprintf("\"Same\" means shown to be within ±%g%%; \"inconclusive\" means that the "
                     "data cannot tell.",
                     criteria->margin);
}

static char *describe_reach(const struct sensitivity *sensitivity, const char *of_what,
                            bool with_loops)
{
    char *smaller = with_loops && sensitivity->loops_needed
                        ? xasprintf(" (%.3g%% would take about %u loops)",
                                    sensitivity->smaller_percent, sensitivity->loops_needed)
                        : xstrdup("");
    char *text = xasprintf("%.1f%% in %s%s", sensitivity->detectable_percent, of_what, smaller);
    free(smaller);
    return text;
}

char *describe_sensitivity(const struct comparison *comparison)
{
    const struct finding *overall = &comparison->overall;
    if (!finding_is_matched(overall))
        return NULL;
    bool undecided = overall->verdict == VERDICT_INCONCLUSIVE;
    struct strings parts = {0};
    if (!isnan(comparison->gpu_sensitivity.detectable_percent))
        array_add(&parts,
                  describe_reach(&comparison->gpu_sensitivity,
                                 comparison->workloads.len > 1 ? "a typical workload's GPU time"
                                                               : "GPU time",
                                 undecided));
    if (!isnan(comparison->sensitivity.detectable_percent))
        array_add(&parts,
                  describe_reach(&comparison->sensitivity, "a typical pass",
                                 !undecided && 2 * comparison->pass_verdicts[VERDICT_INCONCLUSIVE] >
                                                   comparison->passes));
    char *list = strings_join_and_finish(&parts, " and ");
    char *text = NULL;
    if (*list)
        text = xasprintf("These runs can detect about %s.", list);
    else if (overall->evidence != EVIDENCE_FRAMES)
        text = xstrdup("These runs are too few or too noisy to detect even a doubling.");
    free(list);
    return text;
}
