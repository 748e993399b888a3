/* The noise that all events of a run share: clocks, temperature, other load. */
#ifndef UTC_SHARED_NOISE_H
#define UTC_SHARED_NOISE_H

#include "compare/stats/log_table.h"

struct shared_noise {
    bool known;            /* it takes several events to tell */
    double *cells;         /* for each column, about the mean of its side */
    struct contrast shift; /* of the typical event, with the variance of those cells */
    double doubt;          /* the standard error of the shift that comes from events disagreeing */
};

/* plain has the contrast of each row. */
void shared_noise_init(struct shared_noise *shared, const struct log_table *table,
                       const struct contrast *plain);
/* Takes the shared noise and the shift out of a row. */
void shared_noise_remove(const struct shared_noise *shared, const struct log_table *table,
                         double *cells);
void shared_noise_finish(struct shared_noise *shared);

#endif
