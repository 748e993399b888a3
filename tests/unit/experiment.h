/* Takes made-up or recorded samples of one workload through the statistics, without any files. */
#ifndef UTC_EXPERIMENT_H
#define UTC_EXPERIMENT_H

#include "compare/stats/total.h"

struct experiment {
    uint32_t runs[SIDES], frames, events;
    bool paired;
    /* Asked event by event. NAN is no sample. */
    double (*sample)(void *context, enum side side, uint32_t run, uint32_t frame, uint32_t event);
    void *context;
    bool in_turns;
    double alpha_share; /* 0 is all of it */

    struct finding *findings; /* one for each event, and then the GPU time, which is their sum */
    const struct finding *gpu_time;
    struct design design;
    bool may_be_the_machine;
    struct total total;
    struct sensitivity sensitivity;
    double *run_frames[SIDES];
};

/* With the default criteria. */
void experiment_run(struct experiment *experiment);
void experiment_finish(struct experiment *experiment);

static inline bool is_flagged(const struct finding *finding)
{
    return verdict_is_change(finding->verdict);
}

/* Whether anything is helped or hurt, the headline included. */
static inline bool flags_anything(const struct experiment *experiment)
{
    const size_t *verdicts = experiment->total.verdicts;
    return verdicts[VERDICT_HELPED] || verdicts[VERDICT_HURT] || is_flagged(experiment->gpu_time);
}

#endif
