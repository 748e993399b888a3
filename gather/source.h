/* Turns tracing on in a workload's environment, leaving the user's own layers as they are. */
#ifndef UTC_GATHER_SOURCE_H
#define UTC_GATHER_SOURCE_H

#include "gather/settings.h"

/* The share folder of the build tree or prefix that holds this program. Exits unless the layer is
 * there too. The caller frees it. */
NEVER_NULL char *source_find_layer(void);

/* Pattern is the trace's path, with %p for the process id. */
void source_enable_layer(struct strings *environment, const char *share, const char *pattern);
void source_enable_mesa(struct strings *environment, const char *pattern);

/* How many frames to keep for --stop-after. Where UTC_FRAMES closes sooner it is left open
 * instead, as only a later frame shows that the last one is whole. */
uint64_t source_frames_to_keep(struct strings *environment, const struct measuring *measuring);

#endif
