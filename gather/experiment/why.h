/* --why: times each render pass with parts of its work taken away. utc-compare does the sums. */
#ifndef UTC_GATHER_WHY_H
#define UTC_GATHER_WHY_H

#include "gather/experiment/request.h"

/* Both return the exit status. The first makes the ordinary gather, unless --why is alone. */
int why_gather_first(const struct request *request);
int why_run(const struct request *request);

#endif
