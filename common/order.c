#include "common/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

/* Most sorts here are of one event's few dozen samples, whose order is noise: qsort spends its
 * time there on calls and mispredicted branches. These two loops have neither. */
enum { SMALL = 8, ON_STACK = 512 };

static void sort_small(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double carried = values[i];
        for (size_t j = 0; j < i; j++) {
            double value = values[j];
            values[j] = value < carried ? value : carried;
            carried = value > carried ? value : carried;
        }
        values[i] = carried;
    }
}

static void merge(const double *from, size_t middle, size_t end, double *to)
{
    size_t i = 0, j = middle;
    while (i < middle && j < end) {
        size_t second = from[j] < from[i];
        *to++ = from[i] < from[j] ? from[i] : from[j];
        j += second;
        i += 1 - second;
    }
    memcpy(to, from + i, (middle - i) * sizeof(*to));
    memcpy(to + (middle - i), from + j, (end - j) * sizeof(*to));
}

static size_t at_most(size_t value, size_t limit)
{
    return value < limit ? value : limit;
}

void sort_doubles(double *values, size_t count)
{
    for (size_t start = 0; start < count; start += SMALL)
        sort_small(values + start, at_most(SMALL, count - start));

    double on_stack[ON_STACK];
    double *spare = count <= ON_STACK ? on_stack : xreallocarray(NULL, count, sizeof(*spare));
    double *from = values, *to = spare;
    for (size_t width = SMALL; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            merge(from + start, at_most(width, count - start), at_most(2 * width, count - start),
                  to + start);
        }
        double *merged = to;
        to = from;
        from = merged;
    }
    if (from != values)
        memcpy(values, from, count * sizeof(*values));
    if (spare != on_stack)
        free(spare);
}

double sorted_quantile(const double *sorted, size_t count, double share)
{
    if (!count)
        return NAN;
    double position = share * (double)(count - 1);
    size_t below = (size_t)position, above = at_most(below + 1, count - 1);
    return sorted[below] + (position - (double)below) * (sorted[above] - sorted[below]);
}

double median_in_place(double *values, size_t count)
{
    sort_doubles(values, count);
    return sorted_quantile(values, count, 0.5);
}
