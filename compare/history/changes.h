/* Lasting changes in a workload's times, each from a gather of its own: a night, say. */
#ifndef UTC_CHANGES_H
#define UTC_CHANGES_H

#include "compare/history/curve.h"
#include "compare/stats/verdict.h"

/* A zeroed one did not run. */
struct night {
    uint32_t runs;
    double ns;        /* the median of their means */
    double noise;     /* the standard deviation of a run, as a log ratio */
    double fixed_ns;  /* the fixed build's time that night, or 0 */
    double per_frame; /* the executions of a pass */
    bool guessed;     /* that it is the same pass as on the night before */
};

/* fixed has the fixed build's samples, or none. */
struct night night_of(const struct samples *samples, const struct samples *fixed);

/* A step, or creep over many nights. */
struct step {
    uint32_t night, last_night; /* the first with a new time, and the one at which creep ends */
    enum verdict verdict;
    double ns[SIDES];   /* the medians of the nights before and after; NAN where it did not run */
    bool adjusted;      /* found against the workload's other passes */
    bool remains;       /* the newest nights have not gone back to the time before */
    double frame_delta; /* what it adds to a frame; the history sets it */
};

static inline double step_percent(const struct step *step)
{
    return 100 * (step->ns[SIDE_B] / step->ns[SIDE_A] - 1);
}

struct series {
    struct night *nights;
    ARRAY(struct step) steps;  /* in order */
    double detectable_percent; /* a change must be larger; may be NAN */
};

struct change_search {
    uint32_t nights;
    size_t series;      /* in the whole history, since each is another chance of a false alarm */
    bool drift_is_gone; /* the times were measured against a fixed build */
    const struct criteria *criteria;
};

/* Scales each night's time to what it would be at the fixed build's median speed. A night without a
 * time of the fixed build's own is scaled as that of other is. */
void series_remove_drift(struct series *series, const struct series *other, uint32_t nights);
/* For one workload. */
void changes_find(struct series *gpu_time, struct series *const *passes, size_t count,
                  const struct change_search *search);
void series_finish(struct series *series);

#endif
