/* The files of code that a run's Vulkan processes had loaded, as the layer reports them. */
#ifndef UTC_GATHER_LOADED_H
#define UTC_GATHER_LOADED_H

#include "common/array.h"

/* In the run's spool. The layer adds a dot and its process id. */
#define LOADED_REPORT ".loaded"

struct loaded {
    struct strings programs, libraries; /* their real paths, without utc's own */
    /* There was a report, and its paths mean here what they meant to the process. They do not for
     * one in a container. */
    bool known;
};

void loaded_init(struct loaded *loaded, const char *spool_folder);
void loaded_finish(struct loaded *loaded);

/* Whether the file lies where only the system's package manager writes. */
bool loaded_is_of_system(const char *path);

#endif
