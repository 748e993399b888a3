#include "compare/stats/percentile.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

double percentile_of(double *values, size_t count, double percent)
{
    if (!count)
        return NAN;
    double place = (double)(count - 1) * percent / 100;
    size_t rank = (size_t)place;
    double below = gsl_stats_select(values, 1, count, rank);
    if (rank + 1 == count)
        return below;
    /* Selection leaves the larger values after the one it found. */
    double above = gsl_stats_min(values + rank + 1, 1, count - rank - 1);
    return below + (above - below) * (place - (double)rank);
}
