#ifndef UTC_PERCENTILE_H
#define UTC_PERCENTILE_H

#include <stddef.h>

/* Interpolates between the two nearest ranks, as NumPy does; NAN if there are no values.
 * Takes linear time, and reorders the values. */
double percentile_of(double *values, size_t count, double percent);

#endif
