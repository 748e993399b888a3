/* The traces that details, summary and timeline read: a file, or runs from the results folder. */
#ifndef UTC_INPUT_H
#define UTC_INPUT_H

#include "compare/commands/settings.h"
#include "compare/filter/filter.h"

struct input_file {
    char *path;
    char *workload; /* for a file named on the command line, its path */
    uint32_t loop;
};

enum input_scope {
    INPUT_ONE_RUN,   /* the only workload or --trace-name; the first run or --loop */
    INPUT_EVERY_RUN, /* every workload and run of the alias, unless those flags say otherwise */
};

struct input {
    ARRAY(struct input_file) files; /* by workload and loop; never empty */
    char *alias;                    /* NULL for a file named on the command line */
    struct trace_selection selection;
    struct filter *filter;   /* NULL if there is none */
    struct strings warnings; /* printed already; for the formats that carry them */
    struct strings events;   /* every start row's name so far */
    size_t traces_with_spans;
    bool kept_any; /* by the filter */
};

/* alias is used in place of --alias, and may be NULL. Exits where the flags name no trace.
 * The selection is that of the settings, and may be changed before reading. */
void input_init(struct input *input, const struct settings *settings, const char *alias,
                enum input_scope scope);
/* Unless the flags chose the events. */
void input_select_every_kind(struct input *input);

/* Prints the trace's warnings. An unreadable file ends the program if it is the only one; among
 * several it is a warning, and false. Finish the trace either way. */
bool input_read(struct input *input, const struct input_file *file, struct trace *trace);
/* Whether a span is timed and passes --filter. params are the span's. */
bool input_keeps(struct input *input, const struct input_file *file, const struct trace *trace,
                 const struct span *span, const struct params *params);
/* After the last span: exits if the event never occurred, or the filter names an unknown key.
 * Prints the filter's warnings. */
void input_check(struct input *input);
void input_finish(struct input *input);

#endif
