#include "compare/stats/log_table.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"

/* Runs that agree to the last digit show the clock's resolution, not an absence of noise. */
#define LEAST_VARIANCE 1e-10

void log_table_init(struct log_table *table, size_t rows, const uint32_t runs[SIDES], bool paired)
{
    *table = (struct log_table){.rows = rows, .first_of_b = paired ? 0 : runs[SIDE_A]};
    table->columns = table->first_of_b + runs[SIDE_B];
    table->cells = xcalloc(rows, table->columns * sizeof(*table->cells));
}

static double log_time(double ns)
{
    return log(ns < SHORTEST_NS ? SHORTEST_NS : ns);
}

void log_table_set_row(struct log_table *table, size_t row, double *const run_ns[SIDES])
{
    double *cells = log_table_row(table, row);
    for (uint32_t run = 0; run < table->first_of_b; run++)
        cells[run] = log_time(run_ns[SIDE_A][run]);
    for (uint32_t run = 0; table->first_of_b + run < table->columns; run++) {
        double partner = table->first_of_b ? 0 : log_time(run_ns[SIDE_A][run]);
        cells[table->first_of_b + run] = log_time(run_ns[SIDE_B][run]) - partner;
    }
}

void log_table_finish(struct log_table *table)
{
    free(table->cells);
}

struct moments {
    double count, mean, squares;
};

static struct moments moments_of(const double *cells, uint32_t from, uint32_t to)
{
    struct moments moments = {0};
    for (uint32_t i = from; i < to; i++) {
        moments.count += !isnan(cells[i]);
        moments.mean += isnan(cells[i]) ? 0 : cells[i];
    }
    moments.mean /= moments.count > 0 ? moments.count : 1;
    for (uint32_t i = from; i < to; i++)
        moments.squares += isnan(cells[i]) ? 0 : pow(cells[i] - moments.mean, 2);
    return moments;
}

struct contrast log_table_contrast(const struct log_table *table, const double *cells)
{
    struct moments a = moments_of(cells, 0, table->first_of_b);
    struct moments b = moments_of(cells, table->first_of_b, table->columns);
    if (b.count < FEWEST_RUNS || (table->first_of_b && a.count < FEWEST_RUNS))
        return (struct contrast){NAN, NAN, NAN, NAN};

    struct contrast contrast = {b.mean, b.squares / (b.count - 1), 1 / b.count, b.count - 1};
    if (table->first_of_b) {
        /* Welch's variance, with the degrees of freedom of the smaller side: those hold whichever
         * side is the noisier one. */
        double welch = a.squares / (a.count - 1) / a.count + contrast.variance / b.count;
        contrast.value -= a.mean;
        contrast.scale += 1 / a.count;
        contrast.freedom = fmin(a.count, b.count) - 1;
        contrast.variance = welch / contrast.scale;
    }
    contrast.variance = fmax(contrast.variance, LEAST_VARIANCE);
    return contrast;
}

void log_table_centre(const struct log_table *table, double *cells)
{
    double a = moments_of(cells, 0, table->first_of_b).mean;
    double b = moments_of(cells, table->first_of_b, table->columns).mean;
    for (uint32_t i = 0; i < table->columns; i++)
        cells[i] -= i < table->first_of_b ? a : b;
}

struct estimate contrast_estimate(struct contrast contrast)
{
    return (struct estimate){contrast.value, sqrt(contrast.variance * contrast.scale),
                             contrast.freedom};
}
