/* What gather knows of the programs that replay captures. */
#ifndef UTC_GATHER_REPLAYER_H
#define UTC_GATHER_REPLAYER_H

#include "common/array.h"

#define REPLAYER_EXTENSIONS ".gfxr, .rdc or .trace"

/* The usual launcher for a capture, by its extension, or NULL. */
const char *replayer_launcher(const char *path);
/* Whether the file is a capture, and the command names its usual replayer. */
bool replayer_plays(const struct strings *command, const char *path);

/* Adds the flags that a fair replay needs, unless the command has its own. The replayer is looked
 * for as exec would, from that folder and with that PATH. Offscreen frames end only under the
 * layer.
 */
void replayer_add_flags(struct strings *command, const char *folder, const char *search,
                        bool has_layer);
/* Whether the command names a replayer that will open a window. */
bool replayer_needs_display(const struct strings *command);

#endif
