/* The timed draws within a pass. */
#ifndef UTC_DRAWS_H
#define UTC_DRAWS_H

#include "compare/analysis/analysis.h"

/* If draws were timed and the result leaves them out, compares them apart, in result.draws, so that
 * they change no verdict on a pass. only is a workload's name, or NULL for all. */
void draws_analyse(struct result *result, const struct analysis_options *options, const char *only);

/* The draws of each pass of one comparison. */
struct draw_index {
    ARRAY(struct findings) lists;
    struct map places;
};

void draw_index_init(struct draw_index *index, const struct result *result,
                     const struct comparison *comparison);
/* In the order of the frame. NULL if it has none. */
const struct findings *draw_index_find(const struct draw_index *index, const struct finding *pass);
void draw_index_finish(struct draw_index *index);

#endif
