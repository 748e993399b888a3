/* Steps and creep in a series of log times. docs/history.md states the method. */
#ifndef UTC_CURVE_H
#define UTC_CURVE_H

#include "common/array.h"

/* A change has this many nights before it and after it at least, so one odd night is none. */
enum { FEWEST_NIGHTS_A_SIDE = 2 };
/* A level is the median of this many nights, so it holds only what lasts for three of them. */
enum { LEVEL_NIGHTS = 5 };

/* Places from one up to another. */
struct nights {
    size_t from, to;
};

/* The last few, which give the level at their end. */
struct nights nights_last(struct nights nights);

struct curve {
    const double *values;
    size_t len; /* twice FEWEST_NIGHTS_A_SIDE or more */
    /* What a change from or to those nights must exceed. For no nights, the least of any. */
    double (*limit)(const void *context, struct nights nights);
    const void *context;
    double alpha; /* for the test of a trend */
};

struct shift {
    size_t first, last; /* the nights over which it happens; the same one for a step */
    struct nights before, after;
    double size;  /* between the medians of those */
    bool remains; /* the newest nights are still that side of the earlier level, beyond the limit */
};

struct shifts {
    struct shift *items;
    size_t len, capacity;
};

/* Adds them in order. */
void curve_find_shifts(const struct curve *curve, struct shifts *shifts);

double values_median(const double *values, struct nights nights);
/* The standard deviation of one value, from the gaps between neighbours. Steps do not raise it. */
double values_noise(const double *values, size_t count);

#endif
