#include "compare/stats/shared_noise.h"

#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"

/* With fewer rows, one that changed could pass for the typical one. More than enough only take
 * time. */
enum { FEWEST_EVENTS = 6, ENOUGH_EVENTS = 500 };
/* For normal noise: the shortest half of the values spans this many standard deviations, and the
 * mean of the middle half has this many times the variance of the mean (Tukey's midmean). */
#define HALF_SPAN 1.349
#define MIDDLE_MEAN_VARIANCE 1.2
/* The shortest half of n values is too short by 1 + this / (n - 1), as in least median of squares.
 */
#define SMALL_SAMPLE 5.0
/* Rows within this many standard deviations of that half's centre count as unchanged. */
#define UNCHANGED_WITHIN 3.0

/* The mean of the middle half: nearly as robust as the median, and steadier. */
static double middle_mean(double *values, size_t count)
{
    sort_doubles(values, count);
    return sorted_mean(values, count, 0.25, 0.75);
}

static void find_cells(struct shared_noise *shared, const struct log_table *sample, double *values)
{
    for (uint32_t column = 0; column < sample->columns; column++) {
        size_t count = 0;
        for (size_t row = 0; row < sample->rows; row++) {
            values[count] = log_table_row(sample, row)[column];
            count += isnan(values[count]) ? 0 : 1;
        }
        shared->cells[column] = middle_mean(values, count);
    }
    log_table_centre(sample, shared->cells);
    shared->shift = log_table_contrast(sample, shared->cells);
}

/* The middle of the closest half of the events, which those that did change cannot drag. */
static void find_shift(struct shared_noise *shared, double *values, size_t count)
{
    sort_doubles(values, count);
    size_t half = count / 2, best = 0;
    for (size_t first = 1; first + half < count; first++) {
        if (values[first + half] - values[first] < values[best + half] - values[best])
            best = first;
    }
    double centre = (values[best] + values[best + half]) / 2;
    double spread =
        (values[best + half] - values[best]) / HALF_SPAN * (1 + SMALL_SAMPLE / (double)(count - 1));

    size_t first = best, last = best + half;
    while (first > 0 && values[first - 1] > centre - UNCHANGED_WITHIN * spread)
        first--;
    while (last + 1 < count && values[last + 1] < centre + UNCHANGED_WITHIN * spread)
        last++;
    shared->shift.value = sorted_mean(values + first, last - first + 1, 0.25, 0.75);
    shared->doubt = spread * sqrt(MIDDLE_MEAN_VARIANCE / (double)(last - first + 1));
}

void shared_noise_init(struct shared_noise *shared, const struct log_table *table,
                       const struct contrast *plain)
{
    *shared = (struct shared_noise){.cells = xcalloc(table->columns, sizeof(*shared->cells))};
    ARRAY(size_t) usable = {0};
    for (size_t row = 0; row < table->rows; row++) {
        if (!isnan(plain[row].value))
            array_add(&usable, row);
    }
    if (usable.len >= FEWEST_EVENTS) {
        struct log_table sample = *table;
        sample.rows = usable.len < ENOUGH_EVENTS ? usable.len : ENOUGH_EVENTS;
        sample.cells = xcalloc(sample.rows, table->columns * sizeof(double));
        double *values = xcalloc(usable.len, sizeof(*values));
        /* Golden-ratio steps, so that the sample cannot fall in step with the frames. */
        for (size_t i = 0; i < sample.rows; i++) {
            double place = fmod((double)i * 0.6180339887, 1) * (double)usable.len;
            size_t row = usable.items[sample.rows < usable.len ? (size_t)place : i];
            memcpy(log_table_row(&sample, i), log_table_row(table, row),
                   table->columns * sizeof(double));
            log_table_centre(table, log_table_row(&sample, i));
        }
        find_cells(shared, &sample, values);
        for (size_t i = 0; i < usable.len; i++)
            values[i] = plain[usable.items[i]].value;
        find_shift(shared, values, usable.len);
        shared->known = !isnan(shared->shift.variance);
        free(values);
        log_table_finish(&sample);
    }
    array_finish(&usable);
}

void shared_noise_remove(const struct shared_noise *shared, const struct log_table *table,
                         double *cells)
{
    for (uint32_t i = 0; shared->known && i < table->columns; i++)
        cells[i] -= shared->cells[i] + (i < table->first_of_b ? 0 : shared->shift.value);
}

void shared_noise_finish(struct shared_noise *shared)
{
    free(shared->cells);
}
