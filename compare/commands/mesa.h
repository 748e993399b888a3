#ifndef UTC_MESA_H
#define UTC_MESA_H

#include "compare/commands/settings.h"

/* Takes the place of analyse for compare --mesa. The result borrows from *script, which starts
 * zeroed and is finished after it. */
const char *analyse_as_mesa(struct result *result, struct result *script,
                            const struct settings *settings);

#endif
