#include <math.h>

#include "compare/stats/log_table.h"
#include "compare/stats/verdict.h"

static double percent_of_a(double delta_ns, double a_ns)
{
    return a_ns > 0 ? delta_ns / a_ns * 100 : delta_ns == 0 ? 0 : NAN;
}

struct change change_from_times(const double ns[SIDES], double below_ns, double above_ns)
{
    double a = ns[SIDE_A], b = ns[SIDE_B];
    struct change change = {.ns = {a, b},
                            .delta_ns = b - a,
                            .low_ns = b - a - (below_ns > b ? b : below_ns),
                            .high_ns = b - a + above_ns};
    change.percent = percent_of_a(change.delta_ns, a);
    change.low_percent = percent_of_a(change.low_ns, a);
    change.high_percent = percent_of_a(change.high_ns, a);
    return change;
}

struct change change_from_ratio(const double ns[SIDES], double log_ratio, double log_reach)
{
    double b = ns[SIDE_B] > 0 ? fmax(ns[SIDE_A], SHORTEST_NS) * exp(log_ratio) : 0;
    return change_from_times((const double[]){ns[SIDE_A], b}, -b * expm1(-log_reach),
                             b * expm1(log_reach));
}
