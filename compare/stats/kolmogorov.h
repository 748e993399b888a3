/* The distribution of the one-sample KS statistic, which large two-sample tests approach. */
#ifndef UTC_KOLMOGOROV_H
#define UTC_KOLMOGOROV_H

#include <stdint.h>

/* The chance that n samples stray from their own distribution by distance or more. */
double kolmogorov_tail(int64_t n, double distance);

#endif
