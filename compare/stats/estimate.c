#include "compare/stats/estimate.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_psi.h>
#include <math.h>

/* Real passes always differ somewhat in their noise, whatever one sample of them suggests. */
#define MOST_PRIOR_FREEDOM 8.0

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
    if (isnan(t) || fabs(estimate.value) <= estimate.drift)
        return 1;
    return 2 * gsl_cdf_tdist_Q(fmin(t, 1e20), estimate.freedom);
}

double estimate_reach(struct estimate estimate, double alpha)
{
    if (isnan(estimate.error))
        return NAN;
    return fmax(t_beyond(alpha / 2, estimate.freedom) * estimate.error, estimate.drift);
}

double estimate_detectable(struct estimate estimate, double alpha)
{
    /* The t statistic scatters by its numerator and by its estimated denominator. */
    const double four_in_five = 0.8416;
    double reach = estimate_reach(estimate, alpha);
    return reach + four_in_five * hypot(estimate.error, reach / sqrt(2 * estimate.freedom));
}

/* Drift may move all parts alike, so it adds up in full. The degrees of freedom are
 * Satterthwaite's, less the rounding error that would cost a single part one of them. */
void estimate_add(struct estimate *sum, double factor, struct estimate part)
{
    double error = factor * part.error, joint = hypot(sum->error, error);
    double before = sum->error > 0 ? pow(sum->error, 4) / sum->freedom : 0;
    sum->freedom = joint > 0 ? pow(joint, 4) / (before + pow(error, 4) / part.freedom) + 1e-9 : 1;
    sum->error = joint;
    sum->value += factor * part.value;
    sum->drift += factor * part.drift;
}

/* How far the logarithm of a sample variance lies from that of the true one, on average. */
static double log_bias(double freedom)
{
    return gsl_sf_psi(freedom / 2) - log(freedom / 2);
}

/* The degrees of freedom at which log variances scatter by this much, but no more than most. */
static double freedom_for(double scatter, double most)
{
    double low = 0.01, high = most;
    for (int step = 0; step < 30; step++) {
        double middle = (low + high) / 2;
        *(gsl_sf_psi_1(middle / 2) > scatter ? &low : &high) = middle;
    }
    return low;
}

void estimates_moderate(struct estimate *estimates, size_t count)
{
    double used = 0, sum = 0, squares = 0, freedom = 0;
    for (const struct estimate *one = estimates; one < estimates + count; one++) {
        if (isnan(one->error))
            continue;
        used++;
        sum += 2 * log(one->error);
        squares += pow(2 * log(one->error), 2);
        freedom += (one->freedom - freedom) / used;
    }
    if (used < 3)
        return;

    /* With few passes their scatter is itself uncertain, so this errs toward less help. */
    double scatter = (squares - sum * sum / used) / (used - 1);
    double by_chance = gsl_sf_psi_1(freedom / 2);
    double prior =
        freedom_for(fmax(scatter - by_chance, 0) + 2 * by_chance / used, MOST_PRIOR_FREEDOM);
    double typical = exp(sum / used - log_bias(freedom) + log_bias(prior));
    for (struct estimate *one = estimates; one < estimates + count; one++) {
        double squared = prior * typical + one->freedom * one->error * one->error;
        one->freedom += prior;
        one->error = sqrt(squared / one->freedom);
    }
}
