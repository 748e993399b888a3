/* The run summaries of a workload's events as one table of logarithms: a row for each event, and a
 * column for each run, or for each pair of runs. */
#ifndef UTC_PANEL_H
#define UTC_PANEL_H

#include <stddef.h>

#include "compare/match/event.h"
#include "compare/stats/estimate.h"

/* With fewer runs a side, run-to-run noise cannot be estimated. */
enum { FEWEST_RUNS = 3 };

struct panel {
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

void panel_init(struct panel *panel, size_t rows, const uint32_t runs[SIDES], bool paired);
/* From durations, NAN for a run without one. */
void panel_set_row(struct panel *panel, size_t row, double *const run_ns[SIDES]);
void panel_finish(struct panel *panel);

static inline double *panel_row(const struct panel *panel, size_t row)
{
    return panel->cells + row * panel->columns;
}

struct contrast panel_contrast(const struct panel *panel, const double *cells);
/* Subtracts from each cell the mean of its side. */
void panel_centre(const struct panel *panel, double *cells);
/* Without the help of other events. */
struct estimate contrast_estimate(struct contrast contrast);

/* A duration of 0 counts as this, so that it has a logarithm. */
#define SHORTEST_NS 1.0

#endif
