/* A number with Student's t uncertainty. */
#ifndef UTC_ESTIMATE_H
#define UTC_ESTIMATE_H

#include <stddef.h>

struct estimate {
    double value, error; /* the standard error; NAN if there is no estimate */
    double freedom;      /* its degrees of freedom */
    double drift;        /* how far it may be off however many runs there are */
};

/* Two-sided, against 0. 1 if there is no estimate, or if drift could explain it. */
double estimate_pvalue(struct estimate estimate);
/* Half the width of the interval that covers 1 - alpha. */
double estimate_reach(struct estimate estimate, double alpha);
/* The size that a two-sided test at alpha finds four times in five. */
double estimate_detectable(struct estimate estimate, double alpha);
/* Adds a multiple of an independent estimate to a sum, which starts zeroed. */
void estimate_add(struct estimate *sum, double factor, struct estimate part);
/* A few runs give a poor error for one pass, but the passes of a workload tell about each other.
 * Moves each error toward the typical one, as far as their likeness warrants, and adds the degrees
 * of freedom that this is worth (the moderated t of Smyth, 2004). */
void estimates_moderate(struct estimate *estimates, size_t count);

#endif
