#include "compare/analysis/conclude.h"

typedef ARRAY(struct finding *) finding_list;

static bool keeps(struct filter *filter, const struct event *event)
{
    const struct event_side *a = &event->sides[event->sides[SIDE_A].present ? SIDE_A : SIDE_B];
    const struct event_side *b = event->sides[SIDE_B].present ? &event->sides[SIDE_B] : a;
    return filter_keeps(filter, &(struct filter_subject){event->workload, event->kind, a->index,
                                                         event->frame, a->params, b->params});
}

static size_t filter_workload(struct workload *workload, struct filter *filter)
{
    size_t kept = 0;
    array_each (event, &workload->unmatched) {
        if (keeps(filter, event))
            workload->unmatched.items[kept++] = *event;
        else
            event_finish(event);
    }
    workload->unmatched.len = kept;

    kept = 0;
    array_each (finding, &workload->findings) {
        if (keeps(filter, &finding->event))
            workload->findings.items[kept++] = *finding;
        else
            finding_finish(finding);
    }
    size_t removed = workload->findings.len - kept;
    workload->findings.len = kept;
    return removed;
}

size_t result_filter(struct result *result, struct filter *filter)
{
    size_t removed = 0;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            removed += filter_workload(workload, filter);
    }
    return removed;
}

void result_conclude(struct result *result)
{
    const struct criteria *criteria = &result->criteria;
    finding_list all = {0};
    array_reserve(&all, 1);
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            array_each (finding, &workload->findings)
                array_add(&all, finding);
        }
    }
    findings_decide(all.items, all.len, criteria);

    const struct finding *const *next = (const struct finding *const *)all.items;
    array_each (comparison, &result->comparisons) {
        const struct finding *const *first = next;
        array_each (workload, &comparison->workloads) {
            workload->total = total_of(next, workload->findings.len, criteria);
            next += workload->findings.len;
        }
        comparison->total = total_of(first, (size_t)(next - first), criteria);
        comparison->sensitivity = sensitivity_of(first, (size_t)(next - first), all.len, criteria);
    }
    array_finish(&all);
}
