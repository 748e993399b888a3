#include "compare/stats/estimate.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* GSL's inverse is slow and fails far out in the tail, so this bisects, and keeps the last few. */
static double t_beyond(double tail, double freedom)
{
    enum { KEPT = 16 };
    static _Thread_local struct {
        double tail, freedom, t;
    } kept[KEPT];
    static _Thread_local unsigned oldest;
    freedom = freedom < 30 ? floor(freedom * 4) / 4 : exp2(floor(log2(freedom) * 4) / 4);
    for (int i = 0; i < KEPT; i++) {
        if (kept[i].tail == tail && kept[i].freedom == freedom)
            return kept[i].t;
    }

    double low = 0.1, high = 1e20;
    while (high > low * (1 + 1e-7)) {
        double middle = sqrt(low * high);
        *(gsl_cdf_tdist_Q(middle, freedom) > tail ? &low : &high) = middle;
    }
    unsigned place = oldest++ % KEPT;
    kept[place].tail = tail;
    kept[place].freedom = freedom;
    return kept[place].t = high;
}

double estimate_pvalue(struct estimate estimate)
{
    double t = fabs(estimate.value) / estimate.error;
    return isnan(t) ? 1 : 2 * gsl_cdf_tdist_Q(fmin(t, 1e20), estimate.freedom);
}

double estimate_reach(struct estimate estimate, double alpha)
{
    return isnan(estimate.error) ? NAN : t_beyond(alpha / 2, estimate.freedom) * estimate.error;
}

double estimate_detectable(struct estimate estimate, double alpha)
{
    double needed = estimate_reach(estimate, alpha) / estimate.error;
    if (isnan(needed))
        return NAN;
    /* The t statistic scatters by its numerator and by its estimated denominator. */
    const double four_in_five = 0.8416;
    double scatter = sqrt(1 + needed * needed / (2 * estimate.freedom));
    return (needed + four_in_five * scatter) * estimate.error;
}
