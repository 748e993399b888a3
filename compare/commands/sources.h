/* utc-compare shaders --sources: writes the shaders that workloads ran as text to edit. */
#ifndef UTC_SOURCES_H
#define UTC_SOURCES_H

#include "common/array.h"

/* No results folder means ./results, and the workload may be NULL for all. A file that is there
 * already stays as it is. Lists the files on stdout, and exits if there is no shader to write. */
void sources_write(const char *folder, const struct strings *results, const char *workload);

#endif
