/* Lasting changes in a series of times, each from a gather of its own: a night, say. The machine
 * drifts between gathers, so a change must stand far out of the noise. docs/history.md has the
 * rule. */
#ifndef UTC_STEPS_H
#define UTC_STEPS_H

#include "common/array.h"
#include "compare/stats/verdict.h"

/* A change has this many nights before it and after it at least, so one odd night is none. */
enum { FEWEST_NIGHTS_A_SIDE = 2 };

/* A zeroed one did not run. */
struct night {
    uint32_t runs;
    double ns;    /* the median of their means */
    double noise; /* the standard deviation of a run, as a log ratio */
};

struct night night_of(const struct samples *samples);

struct step {
    uint32_t night; /* the first with the new time */
    enum verdict verdict;
    struct change change; /* between the usual times before and after; it has no interval */
};

struct series {
    struct night *nights;
    ARRAY(struct step) steps;  /* in order */
    double detectable_percent; /* about the smallest step that would be found; may be NAN */
};

/* For one workload. Of the criteria it uses the threshold. */
void steps_find(struct series *gpu_time, struct series *const *passes, size_t count,
                uint32_t nights, const struct criteria *criteria);
void series_finish(struct series *series);

#endif
