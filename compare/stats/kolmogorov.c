/* The distribution of the one-sample KS statistic. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "compare/stats/ks.h"

/* Birnbaum and Tingey's sum. */
static double one_sided_tail(int64_t n, double distance)
{
    double size = (double)n, sum = 0, log_choices = 0;
    for (int64_t i = 0; i <= n; i++) {
        double j = (double)i, reached = distance + j / size;
        if (reached >= 1)
            break;
        sum += exp(log_choices + (size - j) * log1p(-reached) + (j - 1) * log(reached));
        log_choices += log((size - j) / (j + 1));
    }
    return distance * sum;
}

/* One entry of Durbin's matrix, for a band of width states whose edges lose the part slack. */
static double durbin_entry(int row, int column, int width, double slack)
{
    int jump = row - column + 1;
    double entry = 1;
    if (column == 0)
        entry -= pow(slack, jump);
    if (row == width - 1)
        entry -= pow(slack, jump);
    if (column == 0 && row == width - 1 && slack > 0.5)
        entry += pow(2 * slack - 1, jump);
    return entry / tgamma(jump + 1);
}

static double exact_within(int64_t n, double distance)
{
    int reach = (int)((double)n * distance) + 1, width = 2 * reach - 1;
    size_t len = (size_t)width;
    double *matrix = xcalloc(len * (len + 2), sizeof(*matrix));
    double *state = matrix + len * len, *next = state + len;
    for (int row = 0; row < width; row++) {
        for (int column = 0; column < width && column <= row + 1; column++)
            matrix[row * width + column] =
                durbin_entry(row, column, width, reach - (double)n * distance);
    }
    /* The factor n! / n^n is applied as 1/e a step and the rest at the end, to stay in range. */
    state[reach - 1] = 1;
    for (int64_t step = 0; step < n; step++) {
        for (size_t row = 0; row < len; row++) {
            double sum = 0;
            for (size_t column = 0; column < len && column <= row + 1; column++)
                sum += matrix[row * len + column] * state[column];
            next[row] = sum / M_E;
        }
        memcpy(state, next, len * sizeof(*state));
    }
    double log_factor = (double)n;
    for (int64_t step = 1; step <= n; step++)
        log_factor += log((double)step / (double)n);
    double within = state[reach - 1] * exp(log_factor);
    free(matrix);
    return within;
}

/* Kolmogorov's limit, with Vrbik's correction for a finite n. */
static double nearly_within(int64_t n, double distance)
{
    double root = sqrt((double)n), x = distance * root;
    x += 1 / (6 * root) + (x - 1) / (4 * (double)n);
    double sum = 0;
    for (int odd = 1; odd < 20; odd += 2)
        sum += exp(-odd * odd * M_PI * M_PI / (8 * x * x));
    return sqrt(2 * M_PI) / x * sum;
}

double kolmogorov_tail(int64_t n, double distance)
{
    enum { LARGEST_EXACT = 1000 };
    double spread = (double)n * distance * distance;
    if ((double)n * distance <= 0.5)
        return 1;
    if (spread >= 370)
        return 0;
    /* This far out, straying to both sides is too rare to count. */
    if (distance >= 0.5 || spread >= (n > 140 ? 2.2 : 4))
        return 2 * one_sided_tail(n, distance);
    return 1 - (n <= LARGEST_EXACT ? exact_within(n, distance) : nearly_within(n, distance));
}
