/* One way to look at a workload's runs: what each event's change is, given one summary of a run. */
#ifndef UTC_VIEW_H
#define UTC_VIEW_H

#include "compare/stats/shared.h"

struct view {
    struct contrast *plain;    /* for each event */
    struct contrast *relative; /* the same with the shared noise removed, if that is known */
    struct shared shared;
    double noise;   /* the mean log variance of the sharper of the two */
    double freedom; /* behind that */
};

/* Uses up the panel's cells. */
void view_init(struct view *view, struct panel *panel);
void view_finish(struct view *view);

/* Separate gathers drift apart by about the noise of a single run, however many runs they have.
 * A change to every event is believed only beyond this many times that noise. */
#define DRIFT_LIMIT 3.0

/* The estimate, allowing for drift of this standard deviation. */
struct estimate estimate_with_drift(struct estimate estimate, double drift);

#endif
