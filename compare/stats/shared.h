/* The noise that all events of a run share: clocks, temperature, other load. */
#ifndef UTC_SHARED_H
#define UTC_SHARED_H

#include "compare/stats/panel.h"

struct shared {
    bool known;            /* it takes several events to tell */
    double *cells;         /* for each column, about the mean of its side */
    struct contrast shift; /* of the typical event, with the variance of those cells */
    double doubt;          /* the standard error of the shift that comes from events disagreeing */
};

/* plain has the contrast of each row. */
void shared_init(struct shared *shared, const struct panel *panel, const struct contrast *plain);
/* Takes the shared noise and the shift out of a row. */
void shared_remove(const struct shared *shared, const struct panel *panel, double *cells);
void shared_finish(struct shared *shared);

#endif
