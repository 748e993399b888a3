/* One function for each command of utc-compare. Each returns the exit status. */
#ifndef UTC_COMMANDS_H
#define UTC_COMMANDS_H

#include "compare/commands/settings.h"

int command_compare(const struct settings *settings);
int command_details(const struct settings *settings);
int command_explain(const struct settings *settings);
int command_history(const struct settings *settings);
int command_shaders(const struct settings *settings);
int command_timeline(const struct settings *settings);

#endif
