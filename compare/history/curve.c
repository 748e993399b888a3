#include "compare/history/curve.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

double curve_median(const double *values, struct nights nights)
{
    size_t count = nights.to - nights.from;
    double *copy = xmemdup(values + nights.from, count * sizeof(*copy));
    double median = gsl_stats_median(copy, 1, count);
    free(copy);
    return median;
}

double curve_noise(const double *values, size_t count)
{
    if (count < 2)
        return 0;
    double *gaps = xcalloc(count, sizeof(*gaps)), gap = INFINITY;
    /* A steady slope is no noise. */
    double slope = count > LEVEL_NIGHTS ? (values[count - 1] - values[0]) / (double)(count - 1) : 0;
    for (int sloped = 0; sloped < 2; sloped++) {
        for (size_t i = 1; i < count; i++)
            gaps[i - 1] = fabs(values[i] - values[i - 1] - sloped * slope);
        gap = fmin(gap, gsl_stats_median(gaps, 1, count - 1));
    }
    double noise = gap / gsl_cdf_ugaussian_Pinv(0.75) / M_SQRT2;
    free(gaps);
    return noise;
}

/* The window narrows to three nights at the ends. */
double *curve_smooth(const double *values, size_t count)
{
    double *levels = xcalloc(count, sizeof(*levels));
    for (size_t i = 0; i < count; i++) {
        size_t middle = i == 0 ? 1 : i == count - 1 ? i - 1 : i;
        size_t reach = middle == 1 || middle == count - 2 ? 1 : LEVEL_NIGHTS / 2;
        levels[i] = curve_median(values, (struct nights){middle - reach, middle + reach + 1});
    }
    return levels;
}

double curve_trend_pvalue(const double *values, struct nights nights, double sign)
{
    double score = 0, count = (double)(nights.to - nights.from);
    for (size_t later = nights.from; later < nights.to; later++) {
        for (size_t earlier = nights.from; earlier < later; earlier++)
            score += sign * ORDER(values[later], values[earlier]);
    }
    return gsl_cdf_ugaussian_Q((score - 1) / sqrt(count * (count - 1) * (2 * count + 5) / 18));
}

/* ---- Optimal partitioning into straight pieces, with the pruning of PELT (Killick,
 * Fearnhead and Eckley 2012) ---- */

/* Of all the levels before a place. */
struct sums {
    double values, squares, products; /* the last are each value times its place */
};

/* The cost is the squared error, and a penalty for the piece and another for a slope. */
static struct piece fit(const struct sums *sums, size_t from, size_t to, double penalty)
{
    double count = (double)(to - from), middle = (double)(from + to - 1) / 2;
    double sum = sums[to].values - sums[from].values, mean = sum / count;
    double error = sums[to].squares - sums[from].squares - sum * mean;
    double moment = sums[to].products - sums[from].products - middle * sum;
    double slope = 12 * moment / (count * (count * count - 1));
    if (to - from < FEWEST_SLOPED_NIGHTS || slope * moment <= penalty)
        return (struct piece){error + penalty, from, mean, mean};
    double rise = slope * (count - 1) / 2;
    return (struct piece){error - slope * moment + 2 * penalty, from, mean - rise, mean + rise};
}

struct piece *curve_partition(const double *levels, size_t len, double limit)
{
    double penalty = limit * limit;
    struct sums *sums = xcalloc(len + 1, sizeof(*sums));
    for (size_t i = 0; i < len; i++) {
        double value = levels[i] - levels[0];
        sums[i + 1] = (struct sums){sums[i].values + value, sums[i].squares + value * value,
                                    sums[i].products + value * (double)i};
    }
    struct piece *best = xcalloc(len + 1, sizeof(*best));
    size_t oldest = 0;
    for (size_t to = 1; to <= len; to++) {
        best[to].cost = INFINITY;
        for (size_t from = oldest; from + FEWEST_NIGHTS_A_SIDE <= to; from++) {
            struct piece piece = fit(sums, from, to, penalty);
            piece.cost += best[from].cost;
            if (piece.cost < best[to].cost)
                best[to] = piece;
        }
        while (oldest + FEWEST_SLOPED_NIGHTS < best[to].from &&
               best[oldest].cost + fit(sums, oldest, to, penalty).cost >
                   best[to].cost + 3 * penalty)
            oldest++;
    }
    free(sums);
    return best;
}
