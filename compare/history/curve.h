/* The shape of a series of log times. docs/history.md states the method. */
#ifndef UTC_CURVE_H
#define UTC_CURVE_H

#include "common/array.h"

/* A change has this many nights before it and after it at least, so one odd night is none. */
enum { FEWEST_NIGHTS_A_SIDE = 2 };
/* A level is the median of this many nights, so it holds only what lasts for three of them. */
enum { LEVEL_NIGHTS = 5 };
/* A shorter piece is flat, since a slope would swallow a step. */
enum { FEWEST_SLOPED_NIGHTS = 8 };

/* Places from one up to another. */
struct nights {
    size_t from, to;
};

/* The best way to fit the levels before a place, and its last piece. */
struct piece {
    double cost;
    size_t from;
    double first, last; /* of its line */
};

double curve_median(const double *values, struct nights nights);
/* The standard deviation of one value, from the gaps between neighbours. Steps do not raise it. */
double curve_noise(const double *values, size_t count);
/* Tukey's running median, as a new array. It drops odd nights, and leaves steps and slopes as they
 * are. It takes twice FEWEST_NIGHTS_A_SIDE values or more. */
NEVER_NULL double *curve_smooth(const double *values, size_t count);
/* A new array, with the best last piece for each length. Two nights a side are worth a cut when
 * they lie the limit apart. */
NEVER_NULL struct piece *curve_partition(const double *levels, size_t len, double limit);
/* Mann (1945) and Kendall (1975): the chance that values in a random order would rise so steadily,
 * or with a sign of -1 fall. */
double curve_trend_pvalue(const double *values, struct nights nights, double sign);

#endif
