/* Which files in some folders are read while a run is alive. The kernel does not say by whom. */
#ifndef UTC_GATHER_READINGS_H
#define UTC_GATHER_READINGS_H

#include "common/array.h"

/* A zeroed one watches nothing. */
struct readings {
    int events;
    struct strings folders; /* the watch numbered N is on item N - 1 */
};

/* Watches the tops and the folders below them, the nearest first and up to a limit. It leaves out
 * hidden ones, links and those to avoid. All are real paths. */
void readings_init(struct readings *readings, const struct strings *tops,
                   const struct strings *avoid);
/* Adds each file that was read since the last call, unless the list has it. Since is in seconds
 * from 1970, and files that have not changed after it are left out. */
void readings_take(struct readings *readings, double since, struct strings *paths);
void readings_finish(struct readings *readings);

#endif
