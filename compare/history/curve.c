#include "compare/history/curve.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Creep must exceed the limit by this, since its two ends are chosen from all the nights. */
#define CREEP_FACTOR 1.5
/* A shorter piece is flat, since a slope would swallow a step. */
enum { FEWEST_SLOPED_NIGHTS = 8 };

double values_median(const double *values, struct nights nights)
{
    size_t count = nights.to - nights.from;
    double *copy = xmemdup(values + nights.from, count * sizeof(*copy));
    double median = gsl_stats_median(copy, 1, count);
    free(copy);
    return median;
}

double values_noise(const double *values, size_t count)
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

static double least_limit(const struct curve *curve)
{
    return curve->limit(curve->context, (struct nights){0});
}

/* Tukey's running median. It drops odd nights, and leaves steps and slopes as they are. Its window
 * narrows to three nights at the ends. */
static double *smooth(const struct curve *curve)
{
    double *levels = xcalloc(curve->len, sizeof(*levels));
    for (size_t i = 0; i < curve->len; i++) {
        size_t middle = i == 0 ? 1 : i == curve->len - 1 ? i - 1 : i;
        size_t reach = middle == 1 || middle == curve->len - 2 ? 1 : LEVEL_NIGHTS / 2;
        levels[i] =
            values_median(curve->values, (struct nights){middle - reach, middle + reach + 1});
    }
    return levels;
}

/* ---- Steps: optimal partitioning into straight pieces, with the pruning of PELT (Killick,
 * Fearnhead and Eckley 2012) ---- */

/* Of all the levels before a place. */
struct sums {
    double values, squares, products; /* the last are each value times its place */
};

/* The best way to fit the levels before a place, and its last piece. */
struct piece {
    double cost;
    size_t from;
    double first, last; /* of its line */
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

/* Returns the best last piece for each length. The penalty is what two nights a side gain from a
 * cut when they lie just the limit apart. */
static struct piece *partition(const double *levels, size_t len, double limit)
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

struct nights nights_last(struct nights nights)
{
    return (struct nights){
        nights.to - nights.from > LEVEL_NIGHTS ? nights.to - LEVEL_NIGHTS : nights.from, nights.to};
}

static struct nights nights_first(struct nights nights)
{
    return (struct nights){nights.from, nights.to - nights.from > LEVEL_NIGHTS
                                            ? nights.from + LEVEL_NIGHTS
                                            : nights.to};
}

/* Adds it if the nights at its two ends are more than the limit apart, in that direction. */
static bool add_shift(const struct curve *curve, struct shift shift, double sign,
                      struct shifts *shifts)
{
    double before = values_median(curve->values, shift.before);
    double limit =
        fmax(curve->limit(curve->context, shift.before), curve->limit(curve->context, shift.after));
    limit *= shift.last > shift.first ? CREEP_FACTOR : 1;
    shift.size = values_median(curve->values, shift.after) - before;
    if (sign * shift.size <= limit)
        return false;
    double newest = values_median(curve->values, (struct nights){curve->len - 3, curve->len});
    shift.remains = sign * (newest - before) > least_limit(curve);
    /* The running median can place a step a night early, where an odd night comes just before it.
     */
    if (shift.first == shift.last && (curve->values[shift.first] - before) / shift.size < 0.5)
        shift.first = ++shift.last;
    array_add(shifts, shift);
    return true;
}

/* ---- Creep ---- */

/* Mann (1945) and Kendall (1975): the chance that values in a random order would rise so steadily.
 */
static double trend_pvalue(const double *values, struct nights nights, double sign)
{
    double score = 0, count = (double)(nights.to - nights.from);
    for (size_t later = nights.from; later < nights.to; later++) {
        for (size_t earlier = nights.from; earlier < later; earlier++)
            score += sign * ORDER(values[later], values[earlier]);
    }
    return gsl_cdf_ugaussian_Q((score - 1) / sqrt(count * (count - 1) * (2 * count + 5) / 18));
}

/* Tests the largest rise in a stretch that has no step, or with a sign of -1 the largest fall. */
static void add_creep(const struct curve *curve, const double *levels, struct nights stretch,
                      double sign, struct shifts *shifts)
{
    size_t lowest = stretch.from, from = lowest, to = lowest;
    for (size_t i = stretch.from; i < stretch.to; i++) {
        lowest = sign * levels[i] < sign * levels[lowest] ? i : lowest;
        if (sign * (levels[i] - levels[lowest]) >= sign * (levels[to] - levels[from])) {
            from = lowest;
            to = i;
        }
    }
    struct nights rise = {from, to + 1};
    if (to - from < FEWEST_SLOPED_NIGHTS || trend_pvalue(curve->values, rise, sign) > curve->alpha)
        return;
    /* It begins where the level leaves the noise around its start for good. */
    size_t first = to;
    while (first > from + 1 && sign * (levels[first - 1] - levels[from]) > least_limit(curve) / 4)
        first--;
    add_shift(curve, (struct shift){first, to, nights_first(rise), nights_last(rise), 0, false},
              sign, shifts);
}

static int by_first(const void *left, const void *right)
{
    return ORDER(((const struct shift *)left)->first, ((const struct shift *)right)->first);
}

static void find_shifts(const struct curve *curve, const double *levels, struct shifts *shifts)
{
    struct piece *best = partition(levels, curve->len, least_limit(curve));
    size_t stretch_end = curve->len;
    for (size_t to = curve->len; to; to = best[to].from) {
        size_t cut = best[to].from;
        double jump = cut ? best[to].first - best[cut].last : 0;
        struct shift step = {cut,
                             cut,
                             nights_last((struct nights){best[cut].from, cut}),
                             nights_first((struct nights){cut, to}),
                             0,
                             false};
        if (cut &&
            !(fabs(jump) > least_limit(curve) && add_shift(curve, step, copysign(1, jump), shifts)))
            continue;
        add_creep(curve, levels, (struct nights){cut, stretch_end}, 1, shifts);
        add_creep(curve, levels, (struct nights){cut, stretch_end}, -1, shifts);
        stretch_end = cut;
    }
    array_sort(shifts, by_first);
    free(best);
}

void curve_find_shifts(const struct curve *curve, struct shifts *shifts)
{
    double *levels = smooth(curve), lowest, highest;
    gsl_stats_minmax(&lowest, &highest, levels, 1, curve->len);
    if (highest - lowest > least_limit(curve))
        find_shifts(curve, levels, shifts);
    free(levels);
}
