/* What each step of --why alters in one workload, and which passes it has to leave alone. */
#ifndef UTC_GATHER_STEPS_H
#define UTC_GATHER_STEPS_H

#include "common/experiment_steps.h"
#include "gather/experiment/alterations.h"
#include "gather/experiment/survey.h"

struct why_steps {
    const char *refused; /* why nothing may be altered, or NULL */
    struct alterations alterations[WHY_STEPS];
    /* Beside the survey's passes. */
    struct pass_steps {
        const char *missing[WHY_STEPS]; /* why the step does not apply to it, or NULL */
        bool reads_textures;
    } * passes;
};

/* Folder is that of the surveyed workload, which holds its shaders. */
void why_steps_init(struct why_steps *steps, const struct survey *survey, const char *folder);
void why_steps_finish(struct why_steps *steps);

#endif
