/* One function for each command of utc-compare. Each returns the exit status. */
#ifndef UTC_COMMANDS_H
#define UTC_COMMANDS_H

#include "common/diag.h"
#include "compare/commands/settings.h"

int command_compare(const struct settings *settings);
int command_details(const struct settings *settings);
int command_explain(const struct settings *settings);
int command_history(const struct settings *settings);
int command_shaders(const struct settings *settings);
int command_timeline(const struct settings *settings);

/* Prints the warnings, and exits with the error unless that is NULL. */
static inline void command_check(const char *error, const struct strings *warnings)
{
    array_each (warning, warnings)
        diag_warn("%s", *warning);
    if (error)
        diag_fatal("%s", error);
}

#endif
