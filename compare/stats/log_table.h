/* The run summaries of a workload's events as one table of logarithms: a row for each event, and a
 * column for each run, or for each pair of runs. */
#ifndef UTC_LOG_TABLE_H
#define UTC_LOG_TABLE_H

#include <stddef.h>

#include "compare/stats/verdict.h"

struct log_table {
    size_t rows;
    uint32_t columns;
    uint32_t first_of_b; /* 0 when paired: then every cell is log(B / A) */
    double *cells;       /* NAN where an event has no sample */
};

/* B against A in one row. */
struct contrast {
    double value;    /* NAN with too few runs */
    double variance; /* from run to run */
    double scale;    /* the value's variance is variance times scale */
    double freedom;
};

void log_table_init(struct log_table *table, size_t rows, const uint32_t runs[SIDES], bool paired);
/* From durations, NAN for a run without one. */
void log_table_set_row(struct log_table *table, size_t row, double *const run_ns[SIDES]);
void log_table_finish(struct log_table *table);

static inline double *log_table_row(const struct log_table *table, size_t row)
{
    return table->cells + row * table->columns;
}

struct contrast log_table_contrast(const struct log_table *table, const double *cells);
/* Subtracts from each cell the mean of its side. */
void log_table_centre(const struct log_table *table, double *cells);
/* Without the help of other events. */
struct estimate contrast_estimate(struct contrast contrast);

#endif
