#include "compare/analysis/gate.h"

#include <math.h>

bool gate_is_set(const struct gate *gate)
{
    return gate->fail_on_hurt || !isnan(gate->max_regression);
}

bool gate_allows_some_hurt(const struct gate *gate)
{
    return !gate->fail_on_hurt && !isnan(gate->max_regression);
}

bool gate_broken_by(const struct gate *gate, const struct finding *finding)
{
    /* Written so that a change from no time at all, whose percent is NAN, is over any limit. */
    return finding->verdict == VERDICT_HURT &&
           !(gate_allows_some_hurt(gate) && finding->change.percent <= gate->max_regression);
}

static bool is_complete(const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        if (workload->error)
            return false;
    }
    return comparison->total.events > 0;
}

enum gate_status gate_judge(const struct gate *gate, const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        array_each (finding, &workload->findings) {
            if (gate_broken_by(gate, finding))
                return GATE_FAILED;
        }
    }
    return is_complete(comparison) ? GATE_PASSED : GATE_INCOMPLETE;
}

const char *gate_status_name(enum gate_status status)
{
    static const char *const names[] = {
        [GATE_PASSED] = "passed", [GATE_INCOMPLETE] = "incomplete", [GATE_FAILED] = "failed"};
    return names[status];
}

char *gate_describe_limits(const struct gate *gate)
{
    return gate_allows_some_hurt(gate)
               ? xasprintf("no event hurt by more than %g%%", gate->max_regression)
               : xstrdup("no event hurt");
}

static double rank_percent(const struct comparison *comparison)
{
    double percent = comparison->total.change.percent;
    return comparison->total.events && !isnan(percent) ? percent : INFINITY;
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
