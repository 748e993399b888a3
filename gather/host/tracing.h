/* Turns tracing on in a workload's environment, above the user's own layers. */
#ifndef UTC_GATHER_TRACING_H
#define UTC_GATHER_TRACING_H

#include <stdint.h>

#include "common/array.h"

/* The layer of the build tree or prefix that holds this program. */
struct tracing_layer {
    char *prefix;
    char *manifest; /* the text of one that is always enabled, wherever it lies */
};

/* Exits unless the layer is there. */
void tracing_layer_init(struct tracing_layer *layer);
void tracing_layer_finish(struct tracing_layer *layer);

/* Where the manifest must lie, below the folder that is given to tracing_enable_layer. */
#define TRACING_MANIFEST "vulkan/implicit_layer.d/VkLayer_utc_trace.json"

/* Pattern is the trace's path, with %p for the process id. Folder must have no colon. */
void tracing_enable_layer(struct strings *environment, const char *folder, const char *pattern);
/* With text, a Mesa that cannot write CSV writes u_trace's text form. */
void tracing_enable_mesa(struct strings *environment, const char *pattern, bool text);
/* Makes a folder visible in Steam's container, which shares only a few by itself. */
void tracing_share_folder(struct strings *environment, const char *folder, bool writable);

/* How many frames to keep for --stop-after. Where UTC_FRAMES closes sooner it is left open
 * instead, as only a later frame shows that the last one is whole. */
uint64_t tracing_frames_to_keep(struct strings *environment, uint64_t stop_after);

#endif
