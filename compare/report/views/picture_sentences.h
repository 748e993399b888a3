/* The verdicts on pictures, in words. Each function gives the caller a new string, or NULL where
 * there is nothing to say. It holds application text as it came. */
#ifndef UTC_PICTURE_SENTENCES_H
#define UTC_PICTURE_SENTENCES_H

#include "compare/analysis/pictures.h"

/* "different (12% of pixels)" */
NEVER_NULL char *describe_judgement(const struct judgement *judgement);
/* "largest gap in alpha at 3,4: 1 → 0.5", or a buffer's first and worst element. */
char *describe_gaps(const struct shot *shot);
/* "different (12% of pixels) first in pass #3, post/bloom, in frame 4" */
char *describe_workload_picture(const struct workload *workload,
                                const struct picture_summary *pictures);
/* "game: different (12% of pixels) ...", for one that broke the gate. It is safe on a terminal. */
NEVER_NULL char *describe_picture_breach(const struct workload *workload);
/* That, or for several workloads "different in a; identical in b, c". */
char *describe_pictures(const struct comparison *comparison);

#endif
