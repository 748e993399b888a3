/* Sorting and order statistics of doubles, none of which may be NAN. */
#ifndef UTC_ORDER_H
#define UTC_ORDER_H

#include <stddef.h>

void sort_doubles(double *values, size_t count);
/* Interpolates between neighbours. NAN if there are none. */
double sorted_quantile(const double *sorted, size_t count, double share);
/* Sorts values in place. */
double median_in_place(double *values, size_t count);

#endif
