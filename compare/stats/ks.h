/* The two-sided, two-sample Kolmogorov-Smirnov test, with the p-values that SciPy gives. */
#ifndef UTC_KS_H
#define UTC_KS_H

#include <stddef.h>
#include <stdint.h>

enum { KS_EXACT_LIMIT = 10000 }; /* samples a side */

struct ks {
    double statistic, pvalue;
};

/* Both are sorted and not empty. Safe on several threads, which share a cache of p-values. */
struct ks ks_test(const double *a, size_t n, const double *b, size_t m);
/* kolmogorov.c: the limit that large tests approach. The chance that n samples stray from their own
 * distribution by distance or more. */
double kolmogorov_tail(int64_t n, double distance);

#endif
