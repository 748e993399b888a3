#include "compare/analysis/conclude.h"

#include <math.h>

#include "compare/analysis/gate.h"

/* A gather waits for a pass that looks much changed, but for no more loops than these. */
enum { LOOPS_FOR_PASSES = 10 };
/* Nor does it wait for one that explains less than this share of the frame's change. */
#define LEAST_SHARE_OF_CHANGE (1.0 / 3)

/* To a filter, what an inspection found is further params. */
static bool keeps(struct filter *filter, const struct finding *finding)
{
    const struct event *event = &finding->event;
    if (!filter)
        return true;
    const struct params *params[SIDES];
    struct params *merged[SIDES] = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        params[side] = event->sides[side].params;
        if (finding->facts)
            params[side] = merged[side] =
                params_merge(finding->facts->sides[side].params, params[side]);
    }
    enum side a = event->sides[SIDE_A].present ? SIDE_A : SIDE_B;
    enum side b = event->sides[SIDE_B].present ? SIDE_B : a;
    bool kept = filter_keeps(filter, &(struct filter_subject){event->workload, event->kind,
                                                              event->sides[a].index, event->frame,
                                                              params[a], params[b]});
    free(merged[SIDE_A]);
    free(merged[SIDE_B]);
    return kept;
}

/* Returns whether a matched event was left out. */
static bool select_finding(struct workload *workload, struct finding *finding, bool is_pass,
                           struct filter *filter)
{
    bool is_event =
        !is_pass || (finding->event.of_event_kind && !workload_has_frame_events(workload));
    finding->filtered_out = finding->only_a_parent || !keeps(filter, finding);
    if (is_pass && !finding->filtered_out)
        array_add(&workload->passes, finding);
    if (is_event && !finding->filtered_out)
        array_add(finding_is_matched(finding) ? &workload->events : &workload->unmatched, finding);
    return is_event && finding->filtered_out && finding_is_matched(finding);
}

size_t result_select(struct result *result, struct filter *filter)
{
    size_t left_out = 0;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            array_each (pass, &workload->all_passes)
                left_out += select_finding(workload, pass, true, filter);
            array_each (event, &workload->replay_events)
                left_out += select_finding(workload, event, false, filter);
        }
    }
    return left_out;
}

static struct findings gpu_times_of(const struct comparison *comparison)
{
    struct findings gpu_times = {0};
    array_each (workload, &comparison->workloads) {
        if (workload_metric(workload, METRIC_GPU_TIME))
            array_add(&gpu_times, &workload->metrics[METRIC_GPU_TIME]);
    }
    return gpu_times;
}

static void suspect_the_machine(struct workload *workload)
{
    struct findings work = workload_matched_work(workload);
    double percent = passes_moved_together(&work);
    if (percent != 0)
        workload_add_caveat(
            workload, DOUBT_CAUSE,
            "This may be the machine: most passes are %s, by about %.1f%%, and the aliases were "
            "not gathered together. Gather both in one utc-gather call.",
            percent < 0 ? "faster" : "slower", fabs(percent));
    array_finish(&work);
}

static void apply_caveats(struct comparison *comparison, struct workload *workload)
{
    for (enum metric metric = 0; metric < METRICS; metric++)
        workload->metrics[metric].test.in_doubt = workload->doubts & metric_doubt(metric);
    array_each (pass, &workload->all_passes)
        pass->test.in_doubt = workload->doubts & DOUBT_PASSES;
    array_each (event, &workload->replay_events)
        event->test.in_doubt = workload->doubts & DOUBT_PASSES;
    array_each (sentence, &workload->caveats) {
        if (comparison->workloads.len > 1)
            strings_addf(&comparison->caveats, "%s: %s", workload->name, *sentence);
        else
            strings_add(&comparison->caveats, *sentence);
    }
}

/* With one workload the overall verdict is that workload's, and no test of its own. */
static void add_headlines(struct comparison *comparison, bool narrowed,
                          const struct criteria *criteria)
{
    array_each (workload, &comparison->workloads) {
        workload->narrowed = narrowed;
        if (narrowed && workload->passes.len)
            finding_sum_per_frame(&workload->metrics[METRIC_SELECTED], &workload->passes, criteria);
        suspect_the_machine(workload);
        apply_caveats(comparison, workload);
    }
    struct findings gpu_times = gpu_times_of(comparison);
    if (gpu_times.len > 1)
        finding_geometric_mean(&comparison->overall, &comparison->design, &gpu_times, criteria);
    array_finish(&gpu_times);
}

static void add_kept(struct tested_findings *list, struct finding *findings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!findings[i].filtered_out && findings[i].test.family != FAMILY_NONE)
            array_add(list, &findings[i]);
    }
}

/* A workload that was gathered until decided is judged by itself, with a fixed part of alpha. Its
 * verdicts are then the same in every report, and so the ones that the gather stopped on. The parts
 * are as many as the gather counted, unless this report holds more than it knew of. */
static void decide(struct result *result)
{
    double parts = 0, left = 1;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            parts += workload->design.runs[SIDE_A] > 0;
        parts += comparison->overall.test.family != FAMILY_NONE;
    }
    struct tested_findings rest = {0}, own = {0};
    array_each (comparison, &result->comparisons) {
        add_kept(&rest, &comparison->overall, 1);
        array_each (workload, &comparison->workloads) {
            struct tested_findings *list = workload->look.planned ? &own : &rest;
            add_kept(list, workload->metrics, METRICS);
            add_kept(list, workload->all_passes.items, workload->all_passes.len);
            add_kept(list, workload->replay_events.items, workload->replay_events.len);
            if (!own.len)
                continue;
            double share = 1 / fmax((double)workload->look.comparisons, parts);
            findings_decide(&own, share, &result->criteria);
            left -= share;
            own.len = 0;
        }
    }
    findings_decide(&rest, left, &result->criteria);
    array_finish(&rest);
    array_finish(&own);
}

static void share_out_change(struct workload *workload)
{
    double *shares = workload->shares_ns;
    array_each (pass, &workload->all_passes) {
        if (!pass_is_gpu_work(pass))
            continue;
        double delta = finding_frame_delta(pass), own = 0;
        if (verdict_is_change(pass->verdict))
            own = finding_per_frame(pass, SIDE_A) * pass->change.delta_ns;
        if (pass->verdict == VERDICT_ADDED || pass->verdict == VERDICT_REMOVED)
            shares[pass->verdict == VERDICT_ADDED ? SHARE_ADDED : SHARE_REMOVED] += delta;
        else if (pass->count_changed)
            shares[SHARE_FREQUENCY] += delta - own;
        else if (pass->event.guessed)
            own = delta;
        shares[SHARE_CHANGED] += own;
    }
    shares[SHARE_UNTIMED] = workload->sides[SIDE_B].untimed_ns - workload->sides[SIDE_A].untimed_ns;
    shares[SHARE_REST] = workload->metrics[METRIC_GPU_TIME].change.delta_ns;
    for (enum share share = 0; share < SHARE_REST; share++)
        shares[SHARE_REST] -= shares[share];
}

static void add_up(struct comparison *comparison, const struct criteria *criteria)
{
    struct findings events = {0}, passes = {0}, gpu_times = gpu_times_of(comparison);
    comparison->in_turns = gpu_times.len > 0;
    array_each (workload, &comparison->workloads) {
        workload->total = total_of(&workload->events, SUM_EACH_ONCE, criteria);
        array_each (event, &workload->events)
            array_add(&events, *event);
        array_each (pass, &workload->passes) {
            comparison->passes++;
            comparison->pass_verdicts[(*pass)->verdict]++;
            if ((*pass)->test.family != FAMILY_NONE)
                array_add(&passes, *pass);
        }
        if (workload_metric(workload, METRIC_GPU_TIME)) {
            share_out_change(workload);
            comparison->in_turns &= workload->design.in_turns;
        }
    }
    if (gpu_times.len == 1) {
        comparison->overall = *gpu_times.items[0];
        comparison->overall.event = (struct event){.sides = {{.present = true}, {.present = true}}};
    }
    comparison->total = total_of(&events, SUM_EACH_ONCE, criteria);
    comparison->sensitivity = sensitivity_of(&passes, criteria);
    comparison->gpu_sensitivity = sensitivity_of(&gpu_times, criteria);
    array_finish(&events);
    array_finish(&passes);
    array_finish(&gpu_times);
}

void workload_find_open(struct workload *workload, const struct result *result)
{
    struct decision *decision = &workload->decision;
    const struct finding *gpu_time = workload_metric(workload, METRIC_GPU_TIME);
    enum gate_status status = GATE_PASSED;
    if (gate_is_on_times(&result->gate))
        status = gate_judge_times(&result->gate, workload, &decision->gpu_time_is_open);
    else
        decision->gpu_time_is_open =
            !gpu_time || finding_is_open(gpu_time) ||
            (workload->doubts & DOUBT_FOR_NOW && gpu_time->verdict != VERDICT_HURT);
    array_each (item, &workload->passes) {
        const struct finding *pass = *item;
        if (gpu_time && status != GATE_FAILED && workload->look.loops < LOOPS_FOR_PASSES &&
            pass_is_gpu_work(pass) && !pass->event.guessed && finding_is_open(pass) &&
            fabs(pass->change.percent) > RUN_NOISE_PERCENT &&
            fabs(finding_frame_delta(pass)) >
                fmax(result->criteria.threshold / 100 * gpu_time->mean_ns[SIDE_A],
                     LEAST_SHARE_OF_CHANGE * fabs(gpu_time->change.delta_ns)))
            array_add(&decision->open_passes, pass);
    }
    decision->decided = !decision->gpu_time_is_open && !decision->open_passes.len;
}

void result_conclude(struct result *result, bool narrowed)
{
    /* Workloads that were gathered until decided have margins of their own. The widest is true of
     * all. */
    double widest = NAN;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            widest = fmax(widest, workload->all_passes.len ? workload->design.margin : NAN);
    }
    result->criteria.margin = isnan(widest) ? result->criteria.margin : widest;

    array_each (comparison, &result->comparisons)
        add_headlines(comparison, narrowed, &result->criteria);
    decide(result);
    array_each (comparison, &result->comparisons) {
        add_up(comparison, &result->criteria);
        array_each (workload, &comparison->workloads) {
            if (workload->look.planned)
                workload_find_open(workload, result);
        }
    }
    result->best = best_alias(result);
}
