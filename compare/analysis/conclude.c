#include "compare/analysis/conclude.h"

#include <math.h>

#include "common/map.h"
#include "compare/analysis/decision.h"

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

/* Finds a finding's test. */
struct test_index {
    struct tests *tests;
    struct map places;
};

static void index_tests(struct test_index *index)
{
    for (size_t i = index->places.len; i < index->tests->len; i++)
        *map_slot(&index->places, hash_number(0, (uintptr_t)index->tests->items[i].finding)) =
            (uint32_t)i;
}

typedef ARRAY(const struct test *) test_list;

static void add_test_of(test_list *list, const struct test_index *index,
                        const struct finding *finding)
{
    uint32_t place = map_get(&index->places, hash_number(0, (uintptr_t)finding));
    if (place != MAP_NONE)
        array_add(list, &index->tests->items[place]);
}

static test_list gpu_time_tests(const struct comparison *comparison, const struct test_index *index)
{
    test_list list = {0};
    array_each (workload, &comparison->workloads)
        add_test_of(&list, index, &workload->metrics[METRIC_GPU_TIME]);
    return list;
}

/* With one workload the overall verdict is that workload's, and no test of its own. */
static void add_headline_tests(struct comparison *comparison, struct test_index *index,
                               bool narrowed, const struct criteria *criteria)
{
    test_list parts = gpu_time_tests(comparison, index);
    if (parts.len > 1) {
        struct test test = {&comparison->overall, FAMILY_GPU_TIME,
                            .design = {.alpha_share = 1, .margin = criteria->margin}};
        test_geometric_mean(&test, parts.items, parts.len, criteria);
        array_add(index->tests, test);
    }
    array_finish(&parts);
    array_each (workload, &comparison->workloads) {
        /* Mesa's rule knows only events, and so does a gate under it. */
        workload->narrowed = narrowed || criteria->frames_rule;
        if (!narrowed || !workload->passes.len || criteria->frames_rule)
            continue;
        struct test test = {&workload->metrics[METRIC_SELECTED], FAMILY_GPU_TIME,
                            .design = workload->design};
        test_sum_per_frame(&test, &workload->passes, criteria);
        array_add(index->tests, test);
    }
    index_tests(index);
}

static void share_out_change(struct workload *workload)
{
    double *shares = workload->shares_ns;
    array_each (pass, &workload->all_passes) {
        bool one_sided = pass->verdict == VERDICT_ADDED || pass->verdict == VERDICT_REMOVED;
        if (!(one_sided || verdict_is_change(pass->verdict) || pass->count_changed) ||
            !pass_is_gpu_work(pass))
            continue;
        double delta = finding_frame_delta(pass),
               own = finding_per_frame(pass, SIDE_A) * pass->change.delta_ns;
        if (one_sided)
            shares[pass->verdict == VERDICT_ADDED ? SHARE_ADDED : SHARE_REMOVED] += delta;
        else if (pass->count_changed)
            shares[SHARE_FREQUENCY] += pass->event.guessed ? delta : delta - own;
        if (verdict_is_change(pass->verdict))
            shares[SHARE_CHANGED] += own;
    }
    shares[SHARE_UNTIMED] = workload->sides[SIDE_B].untimed_ns - workload->sides[SIDE_A].untimed_ns;
    shares[SHARE_REST] = workload->metrics[METRIC_GPU_TIME].change.delta_ns;
    for (enum share share = 0; share < SHARE_REST; share++)
        shares[SHARE_REST] -= shares[share];
}

static void take_overall_from(struct comparison *comparison, const struct finding *gpu_time)
{
    comparison->overall = (struct finding){.event.sides = {{.present = true}, {.present = true}},
                                           .verdict = gpu_time->verdict,
                                           .evidence = gpu_time->evidence,
                                           .change = gpu_time->change,
                                           .run_pvalue = gpu_time->run_pvalue,
                                           .detectable_percent = gpu_time->detectable_percent};
}

static void withhold_if(bool in_doubt, struct finding *finding)
{
    if (in_doubt && (finding->verdict == VERDICT_SAME || finding->verdict == VERDICT_HELPED))
        finding->verdict = VERDICT_INCONCLUSIVE;
}

static void apply_caveats(struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        unsigned doubts = workload->doubts;
        withhold_if(doubts & DOUBT_GPU_TIME, &comparison->overall);
        for (enum metric metric = 0; metric <= METRIC_RUN_TIME; metric++)
            withhold_if(doubts & (metric < METRIC_FRAME_TIME ? DOUBT_GPU_TIME : DOUBT_FRAME_TIME),
                        &workload->metrics[metric]);
        array_each (pass, &workload->all_passes)
            withhold_if(doubts & DOUBT_PASSES, pass);
        array_each (sentence, &workload->caveats) {
            if (comparison->workloads.len > 1)
                strings_addf(&comparison->caveats, "%s: %s", workload->name, *sentence);
            else
                strings_add(&comparison->caveats, *sentence);
        }
    }
}

static void add_up(struct comparison *comparison, const struct test_index *index,
                   const struct criteria *criteria)
{
    struct findings events = {0};
    test_list passes = {0}, gpu_times = gpu_time_tests(comparison, index);
    comparison->in_turns = gpu_times.len > 0;
    array_each (workload, &comparison->workloads) {
        workload->total = total_of(&workload->events, SUM_EACH_ONCE, criteria);
        array_each (event, &workload->events)
            array_add(&events, *event);
        array_each (pass, &workload->passes) {
            comparison->passes++;
            comparison->pass_verdicts[(*pass)->verdict]++;
            add_test_of(&passes, index, *pass);
        }
        if (workload_metric(workload, METRIC_GPU_TIME)) {
            share_out_change(workload);
            comparison->in_turns &= workload->design.in_turns;
        }
    }
    if (gpu_times.len == 1)
        take_overall_from(comparison, gpu_times.items[0]->finding);
    comparison->total = total_of(&events, SUM_EACH_ONCE, criteria);
    comparison->sensitivity = sensitivity_of(passes.items, passes.len, criteria);
    comparison->gpu_sensitivity = sensitivity_of(gpu_times.items, gpu_times.len, criteria);
    array_finish(&events);
    array_finish(&passes);
    array_finish(&gpu_times);
}

/* Workloads that were gathered until decided have margins of their own. The widest is true of all.
 */
static void settle_margin(struct result *result)
{
    double widest = NAN;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            if (workload->all_passes.len)
                widest = fmax(widest, workload->design.margin);
        }
    }
    result->criteria.margin = isnan(widest) ? result->criteria.margin : widest;
}

void result_conclude(struct result *result, struct tests *tests, bool narrowed)
{
    size_t kept = 0;
    array_each (test, tests) {
        if (!test->finding->filtered_out)
            tests->items[kept++] = *test;
    }
    tests->len = kept;
    settle_margin(result);

    struct test_index index = {.tests = tests};
    index_tests(&index);
    array_each (comparison, &result->comparisons)
        add_headline_tests(comparison, &index, narrowed, &result->criteria);
    decision_judge_tests(result, tests);
    array_each (comparison, &result->comparisons) {
        apply_caveats(comparison);
        add_up(comparison, &index, &result->criteria);
        decision_find_open(comparison);
    }
    map_finish(&index.places);
}
