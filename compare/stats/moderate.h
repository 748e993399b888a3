/* A few runs give a poor variance for one event, but a workload's events tell about each other. */
#ifndef UTC_MODERATE_H
#define UTC_MODERATE_H

#include "compare/stats/log_table.h"

/* Moves each variance toward the typical one, as far as their likeness warrants, and adds the
 * degrees of freedom that this is worth (Smyth's moderated t). */
void contrasts_moderate(struct contrast *contrasts, size_t count);

/* The mean logarithm of the variances, and the degrees of freedom behind them. */
double contrasts_noise(const struct contrast *contrasts, size_t count, double *freedom);

#endif
