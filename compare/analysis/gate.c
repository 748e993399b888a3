#include "compare/analysis/gate.h"

#include <math.h>

#include "common/text.h"
#include "compare/analysis/pictures.h"
#include "compare/inspect/reasons.h"

bool gate_is_set(const struct gate *gate)
{
    return gate->fail_on || !isnan(gate->max_regression) || !isnan(gate->sensitivity);
}

bool gate_allows_some_hurt(const struct gate *gate)
{
    return !(gate->fail_on & LIMIT_HURT) && !isnan(gate->max_regression);
}

static bool covers_gpu_time(const struct gate *gate)
{
    return !gate->fail_on || gate->fail_on & LIMIT_HURT || !isnan(gate->max_regression) ||
           (gate->fail_on == LIMIT_PICTURE && !isnan(gate->sensitivity));
}

/* GPU time, unless the passes were narrowed down. NULL if there is nothing to judge. */
static const struct finding *headline_of(const struct workload *workload, enum metric *metric)
{
    *metric = workload->narrowed ? METRIC_SELECTED : METRIC_GPU_TIME;
    return workload_metric(workload, *metric);
}

static void check(struct gate_report *report, const struct gate *gate, struct breach breach)
{
    /* Written so that a change from no time at all, whose percent is NAN, is over any limit. */
    const struct finding *finding = breach.finding;
    if (finding && finding->verdict == VERDICT_HURT &&
        !(gate_allows_some_hurt(gate) && finding->change.percent <= gate->max_regression))
        array_add(&report->breaches, breach);
}

/* A few slower frames of a replay can vanish in their pass's mean, so its events count too, unless
 * a hurt pass accounts for them. */
static void check_passes(struct gate_report *report, const struct gate *gate,
                         const struct workload *workload)
{
    bool any_hurt = false;
    array_each (pass, &workload->passes) {
        any_hurt |= (*pass)->verdict == VERDICT_HURT;
        check(report, gate, (struct breach){workload, *pass, .metric = METRICS});
    }
    for (size_t i = 0; !any_hurt && i < workload->events.len; i++)
        check(report, gate,
              (struct breach){workload, workload->events.items[i], METRICS, .of_one_frame = true});
}

static void check_headline(struct gate_report *report, const struct gate *gate,
                           const struct workload *workload)
{
    enum metric metric;
    const struct finding *headline = headline_of(workload, &metric);
    if (!headline)
        return;
    size_t breaches = report->breaches.len;
    check(report, gate, (struct breach){workload, headline, .metric = metric});
    /* Blunt runs that find it hurt within the limit may still have missed that it is beyond. */
    bool settled = headline->verdict == VERDICT_HELPED || report->breaches.len > breaches;
    const char *title = metric_title(metric);
    if (isnan(headline->change.low_ns))
        strings_addf(&report->gaps,
                     "%s of %s has too few samples to be judged; gather at least %d loops", title,
                     workload->name, FEWEST_RUNS);
    else if (!isnan(gate->sensitivity) && !settled &&
             (headline->evidence == EVIDENCE_FRAMES ||
              !(headline->detectable_percent <= gate->sensitivity)))
        strings_addf(&report->gaps,
                     "the runs of %s could have missed a change of %g%% in %s; gather more loops, "
                     "or with --turns",
                     workload->name, gate->sensitivity, title);
}

static void check_frame_time(struct gate_report *report, const struct gate *gate,
                             const struct workload *workload)
{
    const struct finding *mean = workload_metric(workload, METRIC_FRAME_TIME);
    if (!mean || isnan(mean->change.low_ns))
        strings_addf(&report->gaps,
                     "the frame time of %s is not known; it needs frames that follow each other, "
                     "which --turns breaks up",
                     workload->name);
    for (enum metric metric = METRIC_FRAME_TIME; metric <= METRIC_FRAME_TIME_P99; metric++)
        check(report, gate,
              (struct breach){workload, workload_metric(workload, metric), .metric = metric});
}

/* A workload that cannot be judged, as one that draws nothing or follows a clock, passes while
 * another is judged. One that lacks its inspection, or a part that it needs, does not. */
static void check_pictures(struct gate_report *report, const struct comparison *comparison)
{
    size_t judged = 0, uninspected = 0;
    const struct workload *example = NULL;
    array_each (workload, &comparison->workloads) {
        if (workload->error || !(workload->passes.len + workload->events.len))
            continue;
        struct picture_summary pictures = workload_pictures(workload, true);
        if (pictures.first)
            array_add(&report->breaches, (struct breach){workload, .of_picture = true});
        bool in_doubt = pictures.lead && shot_is_in_doubt(pictures.lead);
        if (in_doubt)
            strings_addf(&report->gaps,
                         "a picture of %s may be different (%s); restore its inspect/ folder, "
                         "or complete that with utc-gather --inspect",
                         workload->name, reason_in_words(pictures.reason));
        judged += in_doubt || pictures.first || pictures.verdict == PICTURE_IDENTICAL ||
                  pictures.verdict == PICTURE_CLOSE;
        if (workload_is_inspected(workload) ? !example : !uninspected++)
            example = workload;
    }
    if (uninspected > 1)
        strings_addf(
            &report->gaps,
            "%s and %zu more workload%s were not inspected on both sides; run utc-gather --inspect",
            example->name, uninspected - 1, text_plural(uninspected - 1));
    else if (uninspected)
        strings_addf(&report->gaps, "%s was not inspected on both sides; run utc-gather --inspect",
                     example->name);
    if (uninspected || judged || !example)
        return;
    struct picture_summary pictures = workload_pictures(example, true);
    strings_addf(&report->gaps, "no picture could be judged (%s: %s)", example->name,
                 pictures.verdict == PICTURE_UNSTABLE
                     ? "it differs from itself; replay a capture of it"
                     : reason_in_words(pictures.reason));
}

void gate_report_init(struct gate_report *report, const struct gate *gate,
                      const struct comparison *comparison)
{
    *report = (struct gate_report){0};
    size_t compared = 0, with_gpu_time = 0;
    array_each (workload, &comparison->workloads) {
        if (workload->error)
            strings_addf(&report->gaps, "workload %s was not compared: %s", workload->name,
                         workload->error);
        if (workload->error || !(workload->passes.len + workload->events.len))
            continue;
        compared++;
        with_gpu_time += !workload->narrowed;
        if (covers_gpu_time(gate)) {
            check_headline(report, gate, workload);
            check_passes(report, gate, workload);
        }
        if (gate->fail_on & LIMIT_FRAME_TIME)
            check_frame_time(report, gate, workload);
    }
    if (with_gpu_time > 1 && covers_gpu_time(gate))
        check(report, gate, (struct breach){NULL, &comparison->overall, .metric = METRIC_GPU_TIME});
    if (gate->fail_on & LIMIT_PICTURE)
        check_pictures(report, comparison);
    if (!compared)
        strings_add(&report->gaps, "no event was compared; check the traces and --filter");
    array_each (sign, &comparison->unfinished)
        strings_add(&report->gaps, *sign);
    report->status = report->breaches.len ? GATE_FAILED
                     : report->gaps.len   ? GATE_INCOMPLETE
                                          : GATE_PASSED;
}

void gate_report_finish(struct gate_report *report)
{
    array_finish(&report->breaches);
    strings_finish(&report->gaps);
}

enum gate_status gate_judge(const struct gate *gate, const struct comparison *comparison)
{
    struct gate_report report;
    gate_report_init(&report, gate, comparison);
    enum gate_status status = report.status;
    gate_report_finish(&report);
    return status;
}

const char *gate_status_name(enum gate_status status)
{
    static const char *const names[] = {
        [GATE_PASSED] = "passed", [GATE_INCOMPLETE] = "incomplete", [GATE_FAILED] = "failed"};
    return names[status];
}

const char *gate_mark(const struct gate *gate, const struct comparison *comparison)
{
    enum gate_status status = gate_judge(gate, comparison);
    if (status == GATE_FAILED)
        return "not met";
    bool about_times = gate->fail_on != LIMIT_PICTURE || covers_gpu_time(gate);
    array_each (workload, &comparison->workloads) {
        enum metric metric;
        const struct finding *headline = headline_of(workload, &metric);
        double limit = gate_allows_some_hurt(gate) ? gate->max_regression : workload->design.margin;
        if (about_times && headline && headline->verdict != VERDICT_HELPED &&
            (headline->verdict != VERDICT_HURT || gate_allows_some_hurt(gate)) &&
            (headline->evidence == EVIDENCE_FRAMES || !(headline->change.high_percent <= limit)))
            return "undecided";
    }
    return status == GATE_PASSED ? "met" : "incomplete";
}

char *gate_describe_limits(const struct gate *gate)
{
    struct strings limits = {0};
    char *more = gate_allows_some_hurt(gate) ? xasprintf(" by more than %g%%", gate->max_regression)
                                             : xstrdup("");
    if (covers_gpu_time(gate))
        strings_addf(&limits, "nothing hurt%s", more);
    if (gate->fail_on & LIMIT_FRAME_TIME)
        strings_addf(&limits, "frame time not hurt%s", more);
    if (gate->fail_on & LIMIT_PICTURE)
        strings_add(&limits, "no picture different");
    if (!isnan(gate->sensitivity))
        strings_addf(&limits, "able to see %g%%", gate->sensitivity);
    char *text = strings_join(&limits, ", ");
    strings_finish(&limits);
    free(more);
    return text;
}

static bool is_complete(const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        if (workload->error)
            return false;
    }
    return comparison->passes > 0;
}

/* Where the passes were narrowed down, the question is about those. */
static double rank_percent(const struct comparison *comparison)
{
    bool narrowed = !finding_is_matched(&comparison->overall);
    array_each (workload, &comparison->workloads)
        narrowed |= workload->narrowed;
    double percent =
        narrowed ? comparison->total.change.percent : comparison->overall.change.percent;
    return comparison->passes && !isnan(percent) ? percent : INFINITY;
}

static bool ranks_before(const struct comparison *a, const struct comparison *b)
{
    if (is_complete(a) != is_complete(b))
        return is_complete(a);
    return rank_percent(a) != rank_percent(b) ? rank_percent(a) < rank_percent(b) : a < b;
}

size_t gate_rank(const struct result *result, const struct comparison *comparison)
{
    size_t rank = 1;
    array_each (other, &result->comparisons)
        rank += ranks_before(other, comparison);
    return rank;
}
