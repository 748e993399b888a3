/* What a GPU's sensors showed while one run had it. */
#ifndef UTC_GATHER_CLOCKS_H
#define UTC_GATHER_CLOCKS_H

#include "common/record.h"
#include "gather/host/sampler.h"
#include "gather/run/seat.h"

/* When a run worked: from its trace's first span to its last, less the time that it was parked. */
struct working {
    double from, to; /* by clock_seconds */
    uint64_t frames; /* that ended in that time */
    const struct seat *seat;
};

/* Fills the record's sensors, clock, throttling and energy, for the device that it names. The
 * sampler is stopped. */
void clocks_describe(struct record *record, const struct sampler *sampler,
                     const struct working *working);

#endif
