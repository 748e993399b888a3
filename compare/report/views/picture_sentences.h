/* The verdicts on pictures, in words; NULL where there is nothing to say. */
#ifndef UTC_PICTURE_SENTENCES_H
#define UTC_PICTURE_SENTENCES_H

#include "compare/analysis/pictures.h"

NEVER_NULL const char *describe_shot(const struct shot *shot); /* "attachment 1, frame 3" */
const char *shot_path(const struct shot *shot, enum side side);
/* "different (12% of pixels)" */
NEVER_NULL const char *describe_judgement(const struct judgement *judgement);
/* "largest gap in alpha at 3,4: 1 → 0.5", or a buffer's first and worst element. */
const char *describe_gaps(const struct shot *shot);
/* "different (12% of pixels) first in pass #3, post/bloom, in frame 4" */
const char *describe_workload_picture(const struct workload *workload);
/* That, or for several workloads "different in a; identical in b, c". */
const char *describe_pictures(const struct comparison *comparison);
/* "game: different (12% of pixels) ...", for one that broke the gate. It is safe on a terminal. */
NEVER_NULL const char *describe_picture_breach(const struct workload *workload);

#endif
