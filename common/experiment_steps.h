/*
 * The steps of --why, from the least work to all of it. Each is a variant run, in the folder of
 * that name. What a step adds to the time of the one before it is the cost of one part of the work.
 */
#ifndef UTC_EXPERIMENT_STEPS_H
#define UTC_EXPERIMENT_STEPS_H

enum why_step { STEP_NO_DRAWS, STEP_NO_PIXELS, STEP_NO_SHADING, STEP_CACHED, STEP_ALL, WHY_STEPS };
#define WHY_STEP_NAMES "why-no-draws", "why-no-pixels", "why-no-shading", "why-cached", "why-all"

/*
 * WORKLOAD/why-all/ALIAS.json says which steps count for which passes. It has the "gather_id" of
 * the runs that it explains, and "passes": an object with the shaders= of each pass as a key. There
 * each step that does not count has its name as a key, with the reason as its value. A pass that
 * reads no texture has "textures": false. "refused" is the reason if no step was run at all.
 */
#define WHY_FILE_FORMAT "%s/why-all/%s.json"

#endif
