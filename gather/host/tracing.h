/* Turns tracing on in a workload's environment, leaving the user's own layers as they are. */
#ifndef UTC_GATHER_TRACING_H
#define UTC_GATHER_TRACING_H

#include <stdint.h>

#include "common/array.h"

/* The share folder of the build tree or prefix that holds this program. Exits unless the layer is
 * there too. The caller frees it. */
NEVER_NULL char *tracing_find_layer(void);

/* Pattern is the trace's path, with %p for the process id. */
void tracing_enable_layer(struct strings *environment, const char *share, const char *pattern);
void tracing_enable_mesa(struct strings *environment, const char *pattern);

/* How many frames to keep for --stop-after. Where UTC_FRAMES closes sooner it is left open
 * instead, as only a later frame shows that the last one is whole. */
uint64_t tracing_frames_to_keep(struct strings *environment, uint64_t stop_after);

#endif
