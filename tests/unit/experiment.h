/* Takes made-up or recorded samples of one workload through the statistics, without any files. */
#ifndef UTC_EXPERIMENT_H
#define UTC_EXPERIMENT_H

#include "compare/stats/verdict.h"

struct experiment {
    uint32_t runs[SIDES], frames, events;
    bool paired;
    /* Asked event by event. NAN is no sample. */
    double (*sample)(void *context, enum side side, uint32_t run, uint32_t frame, uint32_t event);
    void *context;

    struct finding *findings;
    const char *summary;
    struct total total;
    struct sensitivity sensitivity;
};

/* With the default criteria. */
void experiment_run(struct experiment *experiment);
void experiment_finish(struct experiment *experiment);

static inline bool is_flagged(const struct finding *finding)
{
    return finding->verdict == VERDICT_HELPED || finding->verdict == VERDICT_HURT;
}

#endif
