/* Ranks several candidates, and names the best. */
#include <math.h>

#include "compare/analysis/gate.h"
#include "compare/analysis/pictures.h"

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

static bool is_firm(const struct comparison *comparison, enum verdict verdict)
{
    array_each (workload, &comparison->workloads) {
        if (workload->doubts & DOUBT_CAUSE)
            return false;
    }
    return is_complete(comparison) && comparison->overall.verdict == verdict &&
           comparison->overall.evidence != EVIDENCE_FRAMES;
}

/* The fastest of many is partly the luckiest, so its interval must be clear of its rival's. One
 * that was chosen before these runs were made had no such luck, and must only not lose. */
static bool beats(const struct comparison *one, const struct comparison *rival, double margin)
{
    const struct change *own = &one->overall.change, *other = &rival->overall.change;
    if (one->workloads.items->confirms)
        return own->low_percent <= other->high_percent && own->percent <= other->percent + margin;
    return own->high_percent < other->low_percent;
}

static bool can_win(const struct comparison *comparison)
{
    return is_complete(comparison) && !comparison_picture_differs(comparison);
}

const char *best_alias(const struct result *result)
{
    bool baseline_wins = result->comparisons.len > 1;
    array_each (one, &result->comparisons) {
        if (comparison_picture_differs(one))
            continue;
        baseline_wins &= is_firm(one, VERDICT_HURT);
        bool wins = is_firm(one, VERDICT_HELPED) &&
                    (result->comparisons.len > 1 || one->workloads.items->confirms);
        array_each (rival, &result->comparisons)
            wins = wins &&
                   (rival == one || !can_win(rival) || beats(one, rival, result->criteria.margin));
        if (wins)
            return one->alias_b;
    }
    return baseline_wins ? result->alias_a : NULL;
}
