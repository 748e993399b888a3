/* A bar with the time left on a terminal; one plain line for each run anywhere else. */
#ifndef UTC_GATHER_PROGRESS_H
#define UTC_GATHER_PROGRESS_H

#include "gather/plan/schedule.h"

struct progress {
    enum { PROGRESS_SILENT, PROGRESS_LINES, PROGRESS_BAR } style;
    const struct schedule *schedule;
    struct step step;     /* the one that is running, or the first of those that take turns */
    const char *estimate; /* of its workload, or NULL */
    double step_started, drawn;
    /* Runs timed so far: all of them, and those of this step's workload. */
    struct tally {
        double seconds;
        size_t runs;
    } all, workload;
    bool bar_is_up;
};

void progress_init(struct progress *progress, const struct schedule *schedule, bool quiet);
/* The estimate must last until the step has ended. */
void progress_begin(struct progress *progress, const struct step *step, const char *estimate);
/* Call often while a run lasts. */
void progress_tick(struct progress *progress);
void progress_end(struct progress *progress, const struct step *step, double seconds,
                  const char *outcome);
/* Makes room for a message. The next tick brings the bar back. */
void progress_clear(struct progress *progress);

#endif
