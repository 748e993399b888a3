/* The inspections in one workload's folder, and the shaders and pictures that they share. */
#ifndef UTC_GATHER_INSPECTIONS_H
#define UTC_GATHER_INSPECTIONS_H

#include "common/inspection.h"

/* Gathers of other aliases may be changing the shared files too. Returns a descriptor to close
 * afterwards, or -1 with errno set if the folder cannot be made. */
int inspections_lock(const char *folder);

/* Whether that run can be read, and has all the files that it refers to. */
bool inspections_is_whole(const char *folder, const char *alias, uint32_t run);

/* Moves an alias's inspecting runs, except those that keep marks, into *earlier, which is made if
 * it is NULL. Their files go with them, and stay here too if other runs refer to them. Exits on
 * failure. */
void inspections_move_aside(const char *folder, const char *alias, const bool keep[INSPECTION_RUNS],
                            char **earlier);

#endif
