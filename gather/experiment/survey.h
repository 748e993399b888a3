/* The passes of one inspecting run, with their pipelines and how much work they did. Passes that
 * have the same shaders are taken as one, since an experiment alters them alike. */
#ifndef UTC_GATHER_SURVEY_H
#define UTC_GATHER_SURVEY_H

#include "common/inspection.h"

struct surveyed_pass {
    char *shaders;
    ARRAY(uint32_t) pipelines; /* into the inspection's; MAP_NONE for one that is not known */
    double runs;
    double counts[COUNTERS]; /* over all its runs; NAN where one lacks the count */
};

struct survey {
    struct inspection inspection;
    ARRAY(struct surveyed_pass) passes;
    /* These two need a run that timed draws and transfers. */
    bool has_indirect_work;
    bool copies_pixels_out; /* of an image or a query, into a buffer */
};

/* Reads the alias's first inspecting run. Exits if that cannot be done. */
void survey_init(struct survey *survey, const char *folder, const char *alias);
/* NULL if it has no such pass. */
const struct surveyed_pass *survey_find(const struct survey *survey, const char *shaders);
void survey_finish(struct survey *survey);

#endif
