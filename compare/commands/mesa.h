#ifndef UTC_MESA_H
#define UTC_MESA_H

#include "compare/commands/settings.h"

/* For compare --mesa: writes the text of Mesa's script, or its table if --csv alone asks for that.
 * Returns whether utc's own comparison is still needed, for a gate or for the pictures. */
bool command_mesa(const struct settings *settings);

#endif
