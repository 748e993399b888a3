/* --watch: gathers and compares again whenever an edited shader, the driver or the program changes.
 */
#ifndef UTC_GATHER_WATCH_H
#define UTC_GATHER_WATCH_H

#include "gather/experiment/request.h"

/* A signal ends it. It returns an exit status only if there is nothing to watch. */
int watch_run(const struct request *request);

#endif
