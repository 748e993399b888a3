#include "compare/analysis/result.h"

#include "compare/analysis/profile.h"
#include "compare/trace/names.h"

const char *metric_title(enum metric metric)
{
    static const char *const titles[] = {[METRIC_GPU_TIME] = "GPU time",
                                         [METRIC_SELECTED] = "the sum of the chosen passes",
                                         [METRIC_FRAME_TIME] = "frame time",
                                         [METRIC_FRAME_TIME_P99] = "99th percentile of frame time",
                                         [METRIC_RUN_TIME] = "run time",
                                         [METRIC_CPU_TIME] = "CPU time",
                                         [METRIC_COMPILE_TIME] = "compile time",
                                         [METRIC_PEAK_MEMORY] = "peak memory",
                                         [METRIC_ENERGY] = "energy per frame"};
    return titles[metric];
}

enum doubt metric_doubt(enum metric metric)
{
    if (metric > METRIC_RUN_TIME)
        return DOUBT_NOTHING;
    return metric < METRIC_FRAME_TIME ? DOUBT_GPU_TIME : DOUBT_FRAME_TIME;
}

const struct finding *workload_metric(const struct workload *workload, enum metric metric)
{
    return finding_is_matched(&workload->metrics[metric]) ? &workload->metrics[metric] : NULL;
}

bool pass_is_gpu_work(const struct finding *pass)
{
    for (const struct finding *outer = pass->outer; outer; outer = outer->outer) {
        if (kind_role_of(outer->event.kind) <= ROLE_WORK)
            return false;
    }
    return kind_role_of(pass->event.kind) <= ROLE_WORK;
}

struct findings workload_matched_work(const struct workload *workload)
{
    struct findings work = {0};
    array_each (pass, &workload->all_passes) {
        if (pass->test.family != FAMILY_NONE && pass_is_gpu_work(pass))
            array_add(&work, pass);
    }
    return work;
}

bool workload_has_frame_events(const struct workload *workload)
{
    return workload->replay_events.len > 0;
}

bool workload_is_inspected(const struct workload *workload)
{
    return workload->facts && workload_facts_have_both(workload->facts);
}

const struct finding *finding_parent(const struct finding *draw)
{
    if (!draw->outer || !kind_answers_to(draw->event.kind, "draw"))
        return NULL;
    for (const struct finding *inner = draw; inner->outer && !inner->event.outer_varies;
         inner = inner->outer) {
        if (kind_role_of(inner->outer->event.kind) == ROLE_PASS)
            return inner->outer;
    }
    return NULL;
}

void workload_finish(struct workload *workload)
{
    for (int side = 0; side < SIDES; side++) {
        record_finish(&workload->sides[side].record);
        free(workload->sides[side].run_frames);
        array_finish(&workload->sides[side].set_aside);
        strings_finish(&workload->sides[side].failures);
    }
    for (enum metric metric = 0; metric < METRICS; metric++)
        finding_finish(&workload->metrics[metric]);
    array_each (finding, &workload->all_passes)
        finding_finish(finding);
    array_each (finding, &workload->replay_events)
        finding_finish(finding);
    array_finish(&workload->all_passes);
    array_finish(&workload->replay_events);
    array_finish(&workload->passes);
    array_finish(&workload->decision.open_passes);
    array_finish(&workload->events);
    array_finish(&workload->unmatched);
    strings_finish(&workload->caveats);
    array_finish(&workload->notes);
    workload_facts_destroy(workload->facts);
    profile_destroy(workload->profile);
}

void gate_report_finish(struct gate_report *report)
{
    array_finish(&report->breaches);
    strings_finish(&report->gaps);
}

void result_finish(struct result *result)
{
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            workload_finish(workload);
        array_finish(&comparison->workloads);
        strings_finish(&comparison->unfinished);
        strings_finish(&comparison->caveats);
        strings_finish(&comparison->own_notes);
        gate_report_finish(&comparison->gate);
    }
    array_finish(&result->comparisons);
    array_each (alias, &result->inspected)
        inspected_alias_destroy(*alias);
    array_finish(&result->inspected);
    if (result->draws)
        result_finish(result->draws);
    free(result->draws);
    strings_finish(&result->notes);
    strings_finish(&result->warnings);
    strings_finish(&result->missing);
}
