/* The command line of utc-compare. */
#ifndef UTC_SETTINGS_H
#define UTC_SETTINGS_H

#include "common/options.h"
#include "compare/analysis/analysis.h"
#include "compare/report/table/report_options.h"

enum command {
    COMMAND_COMPARE,
    COMMAND_DETAILS,
    COMMAND_SUMMARY,
    COMMAND_TIMELINE,
    COMMAND_HISTORY,
    COMMAND_EXPLAIN,
    COMMAND_SHADERS
};

struct settings {
    struct arguments arguments;
    struct analysis_options analysis; /* the other commands take their input from this too */
    char *pass;                       /* the one to explain; NULL for the one that lost most */
    const char *sources;              /* the folder to write shaders to, or NULL */
    uint64_t loop;
    struct strings kinds;
    struct report_options report;
};

/* Exits on bad usage. */
void settings_init(struct settings *settings, char **argv);
void settings_finish(struct settings *settings);

#endif
