#include "compare/analysis/gate.h"

#include <math.h>

#include "compare/analysis/pictures.h"

/* What the runs must rule out where the gate has no --max-regression. */
#define HURT_LIMIT_PERCENT 5.0

bool gate_is_set(const struct gate *gate)
{
    return gate->fail_on || !isnan(gate->max_regression) || !isnan(gate->sensitivity);
}

static bool allows_some_hurt(const struct gate *gate)
{
    return !(gate->fail_on & LIMIT_HURT) && !isnan(gate->max_regression);
}

static bool covers_gpu_time(const struct gate *gate)
{
    return !gate->fail_on || gate->fail_on & LIMIT_HURT || !isnan(gate->max_regression) ||
           (!(gate->fail_on & LIMIT_FRAME_TIME) && !isnan(gate->sensitivity));
}

bool gate_is_on_times(const struct gate *gate)
{
    return gate_is_set(gate) && (covers_gpu_time(gate) || gate->fail_on & LIMIT_FRAME_TIME);
}

static bool check(struct gate_report *report, const struct gate *gate, struct breach breach)
{
    /* Written so that a change from no time at all, whose percent is NAN, is over any limit. */
    const struct finding *finding = breach.finding;
    bool breaks = finding && finding->verdict == VERDICT_HURT &&
                  !(allows_some_hurt(gate) && finding->change.percent <= gate->max_regression);
    if (breaks)
        array_add(&report->breaches, breach);
    return breaks;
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

static void ask_for_loops(struct gate_report *report, const struct workload *workload,
                          enum metric metric, double limit)
{
    const struct finding *finding = &workload->metrics[metric];
    uint32_t loops = finding_loops_to_settle(finding, limit);
    const char *remedy = loops ? words("about %u loops would tell", loops)
                         : finding->evidence == EVIDENCE_SEQUENTIAL
                             ? "gather both aliases in one utc-gather call"
                             : "it is too near the limit, or too noisy, for 1000 loops to tell";
    strings_addf(&report->gaps, "%s of %s may be up to %.1f%% worse, and the limit is %g%%; %s",
                 metric_title(metric), workload->name, finding_worst_percent(finding), limit,
                 remedy);
    report->loops_needed = loops > report->loops_needed ? loops : report->loops_needed;
}

/* It is not enough that no harm was found: the whole interval of the plain means must lie within
 * the limit. Even a gain could hide stalls among the frames that its test left out. */
static void check_metric(struct gate_report *report, const struct gate *gate,
                         const struct workload *workload, enum metric metric)
{
    const struct finding *finding = workload_metric(workload, metric);
    const char *title = metric_title(metric), *name = workload->name;
    double limit = isnan(gate->max_regression) ? HURT_LIMIT_PERCENT : gate->max_regression;
    bool is_open = true;
    if (check(report, gate, (struct breach){workload, finding, .metric = metric})) {
        is_open = finding->evidence == EVIDENCE_FRAMES;
    } else if (!finding) {
        strings_addf(&report->gaps, "%s of %s was not measured", title, name);
        is_open = false;
    } else if (finding->evidence == EVIDENCE_FRAMES || isnan(finding->change.high_ns)) {
        strings_addf(&report->gaps,
                     "%s of %s has too few runs to be judged; gather at least %d loops", title,
                     name, FEWEST_RUNS);
    } else if (finding->test.in_doubt || workload->doubts & DOUBT_CAUSE) {
        strings_addf(&report->gaps, "%s of %s is in doubt. %s", title, name,
                     words_list(&workload->caveats, " "));
        is_open = workload->doubts & DOUBT_FOR_NOW || finding_is_open(finding);
    } else if (!(finding_worst_percent(finding) <= limit)) {
        ask_for_loops(report, workload, metric, limit);
    } else if (metric != METRIC_FRAME_TIME && finding->verdict != VERDICT_HELPED &&
               !isnan(gate->sensitivity) && !(finding->detectable_percent <= gate->sensitivity)) {
        strings_addf(&report->gaps,
                     "the runs of %s could have missed a change of %g%% in %s; gather more loops",
                     name, gate->sensitivity, title);
    } else {
        is_open = false;
    }
    report->decided &= !is_open;
}

static void check_times(struct gate_report *report, const struct gate *gate,
                        const struct workload *workload)
{
    if (covers_gpu_time(gate)) {
        /* Where the passes were narrowed down, the question is about those. */
        if (!workload->narrowed || workload_metric(workload, METRIC_SELECTED))
            check_metric(report, gate, workload,
                         workload->narrowed ? METRIC_SELECTED : METRIC_GPU_TIME);
        check_passes(report, gate, workload);
    }
    if (gate->fail_on & LIMIT_FRAME_TIME) {
        check_metric(report, gate, workload, METRIC_FRAME_TIME);
        check(report, gate,
              (struct breach){workload, workload_metric(workload, METRIC_FRAME_TIME_P99),
                              .metric = METRIC_FRAME_TIME_P99});
    }
}

static void settle(struct gate_report *report)
{
    report->status = report->breaches.len ? GATE_FAILED
                     : report->gaps.len   ? GATE_INCOMPLETE
                                          : GATE_PASSED;
    /* With too few runs, even a broken limit is provisional. */
    array_each (breach, &report->breaches)
        report->decided |= breach->of_picture || breach->finding->evidence != EVIDENCE_FRAMES;
    report->loops_needed = report->decided ? 0 : report->loops_needed;
}

static const char *describe_limits(const struct gate *gate)
{
    const char *more =
        allows_some_hurt(gate) ? words(" by more than %g%%", gate->max_regression) : "";
    const char *picture =
        gate->fail_on & LIMIT_PICTURE_EXACT ? "no picture changed at all" : "no picture different";
    return WORDS_OF(", ", covers_gpu_time(gate) ? words("nothing hurt%s", more) : NULL,
                    gate->fail_on & LIMIT_FRAME_TIME ? words("frame time not hurt%s", more) : NULL,
                    gate->fail_on & LIMIT_PICTURE ? picture : NULL,
                    isnan(gate->sensitivity) ? NULL : words("able to see %g%%", gate->sensitivity));
}

enum gate_status gate_judge(const struct gate *gate, struct comparison *comparison)
{
    struct gate_report *report = &comparison->gate;
    *report = (struct gate_report){.decided = true, .limits = describe_limits(gate)};
    size_t compared = 0, with_gpu_time = 0;
    array_each (workload, &comparison->workloads) {
        if (workload->error)
            strings_addf(&report->gaps, "workload %s was not compared: %s", workload->name,
                         workload->error);
        bool has_whole = !workload->narrowed && workload_metric(workload, METRIC_GPU_TIME);
        if (workload->error || !(has_whole || workload->passes.len || workload->events.len))
            continue;
        compared++;
        with_gpu_time += has_whole;
        check_times(report, gate, workload);
        if (gate->fail_on & LIMIT_PICTURE &&
            workload_breaks_picture_gate(workload, gate->fail_on & LIMIT_PICTURE_EXACT,
                                         &report->gaps))
            array_add(&report->breaches, (struct breach){workload, .of_picture = true});
    }
    if (with_gpu_time > 1 && covers_gpu_time(gate))
        check(report, gate, (struct breach){NULL, &comparison->overall, .metric = METRIC_GPU_TIME});
    if (!compared)
        strings_add(&report->gaps, "no event was compared; check the traces and --filter");
    words_add_all(&report->gaps, &comparison->unfinished);
    settle(report);
    return report->status;
}

enum gate_status gate_judge_times(const struct gate *gate, const struct workload *workload,
                                  bool *is_open)
{
    struct gate_report report = {.decided = true};
    check_times(&report, gate, workload);
    settle(&report);
    gate_report_finish(&report);
    *is_open = !report.decided;
    return report.status;
}

const char *gate_status_name(enum gate_status status)
{
    static const char *const names[] = {
        [GATE_PASSED] = "passed", [GATE_INCOMPLETE] = "incomplete", [GATE_FAILED] = "failed"};
    return names[status];
}

const char *gate_mark(const struct gate_report *report)
{
    if (report->status != GATE_INCOMPLETE)
        return report->status == GATE_PASSED ? "met" : "not met";
    return report->decided ? "incomplete" : "undecided";
}
