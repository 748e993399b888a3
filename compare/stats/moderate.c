#include "compare/stats/moderate.h"

#include <gsl/gsl_sf_psi.h>
#include <math.h>

/* Real events always differ somewhat in their noise, whatever one sample of them suggests. */
#define MOST_PRIOR_FREEDOM 8.0

double contrasts_noise(const struct contrast *contrasts, size_t count, double *freedom)
{
    double sum = 0, used = 0;
    *freedom = 0;
    for (size_t i = 0; i < count; i++) {
        const struct contrast *contrast = &contrasts[i];
        if (isnan(contrast->value))
            continue;
        sum += log(contrast->variance);
        *freedom += contrast->freedom;
        used++;
    }
    return sum / used;
}

/* How far the logarithm of a sample variance lies from that of the true one, on average. */
static double log_bias(double freedom)
{
    return gsl_sf_psi(freedom / 2) - log(freedom / 2);
}

/* The degrees of freedom at which log variances scatter by this much. */
static double freedom_for(double scatter, double most)
{
    double low = 0.01, high = most;
    for (int step = 0; step < 30; step++) {
        double middle = (low + high) / 2;
        *(gsl_sf_psi_1(middle / 2) > scatter ? &low : &high) = middle;
    }
    return low;
}

void contrasts_moderate(struct contrast *contrasts, size_t count)
{
    double used = 0, sum = 0, squares = 0, by_chance = 0;
    double freedom = 0, bias = 0, chance = 0;
    for (size_t i = 0; i < count; i++) {
        const struct contrast *contrast = &contrasts[i];
        if (isnan(contrast->value))
            continue;
        if (contrast->freedom != freedom) {
            freedom = contrast->freedom;
            bias = log_bias(freedom);
            chance = gsl_sf_psi_1(freedom / 2);
        }
        double unbiased = log(contrast->variance) - bias;
        used++;
        sum += unbiased;
        squares += unbiased * unbiased;
        by_chance += chance;
    }
    if (used < 3)
        return;

    /* With few events the scatter and the mean are themselves uncertain: err toward less help. */
    double scatter = (squares - sum * sum / used) / (used - 1);
    double beyond_chance = fmax(scatter - by_chance / used, 0) + 2 * by_chance / used / used;
    double prior = freedom_for(beyond_chance, MOST_PRIOR_FREEDOM);
    double typical = exp(sum / used + log_bias(prior));
    for (size_t i = 0; i < count; i++) {
        struct contrast *contrast = &contrasts[i];
        contrast->variance = (prior * typical + contrast->freedom * contrast->variance) /
                             (prior + contrast->freedom);
        contrast->freedom += prior;
    }
}
