#include "compare/stats/ks.h"

#include <math.h>
#include <pthread.h>
#include <stdint.h>

#include "common/array.h"
#include "common/map.h"

/* The gap between the two cumulative distributions, in units of 1 / (n m), so it is exact. */
static int64_t widest_gap(const double *a, int64_t n, const double *b, int64_t m)
{
    int64_t i = 0, j = 0, widest = 0;
    for (double last = NAN; i < n || j < m;) {
        double in_a = i < n ? a[i] : INFINITY, in_b = j < m ? b[j] : INFINITY;
        double value = in_a < in_b ? in_a : in_b;
        int64_t gap = value == last ? 0 : llabs(i * m - j * n);
        widest = gap > widest ? gap : widest;
        i += in_a <= in_b;
        j += in_b <= in_a;
        last = value;
    }
    return widest;
}

/* By reflection: twice the alternating sum of C(2n, n - k steps) / C(2n, n). */
static double exact_for_equal_sizes(int64_t n, int64_t steps)
{
    double sum = 0, sign = 2, ratio = 1;
    for (int64_t j = 0; j < n && ratio > 0; j++) {
        ratio *= (double)(n - j) / (double)(n + j + 1);
        if ((j + 1) % steps == 0) {
            sum += sign * ratio;
            sign = -sign;
        }
    }
    return sum;
}

/* An ordering of the samples is a path from (0, 0) to (n, m). strayed[i] is the share of the paths
 * to (i, k - i) that have left the band, so nothing is subtracted and tiny values keep their
 * digits. It is scaled up to stay clear of denormals, which are slow. */
static double exact_for_any_sizes(int64_t n, int64_t m, int64_t gap)
{
    const double all = 0x1p1000;
    double *memory = xcalloc(2 * ((size_t)n + 3), sizeof(*memory));
    double *before = memory + 1, *strayed = memory + n + 4;
    before[1] = all;
    for (int64_t k = 1; k <= n + m; k++) {
        int64_t low = k * n < gap ? 0 : (k * n - gap) / (n + m) + 1;
        int64_t high = (k * n + gap - 1) / (n + m);
        low = low > k - m ? low : k - m;
        high = high < n ? high : n;
        high = high < k ? high : k;
        if (low > high) {
            before[n] = all;
            break;
        }
        double share = 1 / (double)k;
        for (int64_t i = low; i <= high; i++)
            strayed[i] = ((double)i * before[i - 1] + (double)(k - i) * before[i]) * share;
        strayed[low - 1] = strayed[high + 1] = all;
        double *done = strayed;
        strayed = before;
        before = done;
    }
    double pvalue = before[n] / all;
    free(memory);
    return pvalue;
}

static double compute_pvalue(int64_t n, int64_t m, int64_t gap)
{
    double statistic = (double)gap / (double)(n * m), size = (double)(n * m) / (double)(n + m);
    if (n > KS_EXACT_LIMIT || m > KS_EXACT_LIMIT)
        return kolmogorov_tail((int64_t)nearbyint(size), statistic);
    if (n == m)
        return exact_for_equal_sizes(n, gap / n);
    bool underflows = 2 * size * statistic * statistic > 750;
    return underflows ? 0 : exact_for_any_sizes(n, m, gap);
}

/* Thousands of events share a few sample sizes, and each size allows few gaps. */
static double cached_pvalue(int64_t n, int64_t m, int64_t gap)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct map places;
    static ARRAY(double) pvalues;
    const int64_t question[] = {n, m, gap};
    uint64_t key = hash_bytes(0, question, sizeof(question));

    pthread_mutex_lock(&lock);
    uint32_t place = map_get(&places, key);
    double pvalue = place == MAP_NONE ? NAN : pvalues.items[place];
    pthread_mutex_unlock(&lock);
    if (place != MAP_NONE)
        return pvalue;

    pvalue = fmin(fmax(compute_pvalue(n, m, gap), 0), 1);
    pthread_mutex_lock(&lock);
    *map_slot(&places, key) = (uint32_t)pvalues.len;
    array_add(&pvalues, pvalue);
    pthread_mutex_unlock(&lock);
    return pvalue;
}

struct ks ks_test(const double *a, size_t n, const double *b, size_t m)
{
    int64_t gap = widest_gap(a, (int64_t)n, b, (int64_t)m);
    return (struct ks){(double)gap / ((double)n * (double)m),
                       gap ? cached_pvalue((int64_t)n, (int64_t)m, gap) : 1};
}
