/* The command line of utc-compare. */
#ifndef UTC_SETTINGS_H
#define UTC_SETTINGS_H

#include "common/options.h"
#include "compare/match/method.h"
#include "compare/report/report.h"
#include "compare/trace/trace.h"

enum command { COMMAND_COMPARE, COMMAND_DETAILS, COMMAND_SUMMARY, COMMAND_TIMELINE };

struct settings {
    struct arguments arguments;
    struct strings results; /* never empty */
    const char *alias_a;
    struct strings aliases_b;
    const char *alias;
    const char *trace_name;
    uint64_t loop;
    struct strings kinds;
    struct trace_selection selection;
    const char *filter;
    enum loops_merged loops_merged;
    int match; /* enum match_method */
    bool paired;
    struct criteria criteria;
    struct report_options report;
};

/* Exits on bad usage. */
void settings_init(struct settings *settings, char **argv);
void settings_finish(struct settings *settings);

#endif
