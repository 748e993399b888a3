/* One table describes a program's flags. It feeds the parser, --help, the manual and completion. */
#ifndef UTC_OPTIONS_H
#define UTC_OPTIONS_H

#include <stdint.h>

#include "common/array.h"

/* What a flag stores at its offset in the program's settings. */
enum option_type {
    OPTION_END,
    OPTION_HEADING,  /* no flag: help is the title of the rows below */
    OPTION_FLAG,     /* bool */
    OPTION_STRING,   /* const char *, pointing into argv */
    OPTION_LIST,     /* struct strings, one item each time the flag is given */
    OPTION_COUNT,    /* uint64_t from min to max */
    OPTION_NUMBER,   /* double from min to max */
    OPTION_CHOICE,   /* int: the argument for which choice() gives the value */
    OPTION_CALLBACK, /* whatever parse() makes of it */
};

/* What happens when a flag that holds one value is given another. */
enum option_repeat {
    REPEAT_WARNS,   /* the later one is used */
    REPEAT_ALLOWED, /* parse() adds it, or scripts override their own defaults with it */
    REPEAT_REFUSED, /* it chooses what to read, so the user is likely to expect both */
};

struct option_row {
    enum option_type type;
    const char *name;  /* without the dashes */
    const char *value; /* its name in help; FILE, DIR and COMMAND complete as such */
    size_t offset;
    const char *help;
    const char *also; /* a second long name */
    char letter;
    uint8_t repeat;                   /* enum option_repeat */
    unsigned commands;                /* bit i: taken by program.commands[i]; 0: by all */
    double min, max;                  /* max 0: no upper limit */
    const char *(*choice)(int which); /* NULL after the last */
    /* Returns NULL, or what was expected instead ("FIRST:LAST, such as 10:50"). */
    const char *(*parse)(void *field, const char *value);
};

/* Lists of these end with a NULL name. */
struct option_entry {
    const char *name, *help;
};

struct program {
    const char *name;
    const char *summary;
    const char *description;             /* for the man page, a paragraph a line; optional */
    const struct option_entry *usage;    /* forms of the command line */
    const struct option_entry *commands; /* the first is the default */
    const struct option_row *options;    /* ends with OPTION_END */
    const struct option_entry *examples;
    const struct option_entry *statuses;  /* exit statuses */
    const struct option_entry *variables; /* of the environment; optional */
};

struct given_flag {
    const struct option_row *option;
    const char *value; /* points into argv; empty for an OPTION_FLAG */
};

struct arguments {
    unsigned command;               /* index into program.commands */
    struct strings operands;        /* words that are not flags, before any "--" */
    char **rest;                    /* argv after "--"; NULL if there was none */
    struct strings given;           /* names of the flags that were given */
    ARRAY(struct given_flag) flags; /* each time that one was given, in order */
};

/* Handles --help, --version and --generate, and exits on bad usage. Settings hold their defaults
 * already. */
void arguments_parse(struct arguments *arguments, const struct program *program, char **argv,
                     void *settings);
void arguments_finish(struct arguments *arguments);

/* A program's rows, and then those that every program has. */
const struct option_row *option_next(const struct option_row *option);
/* NOLINTBEGIN(bugprone-macro-parentheses): option is a declarator */
#define options_each(option, program)                                                              \
    for (const struct option_row *option = (program)->options; option; option = option_next(option))
/* NOLINTEND(bugprone-macro-parentheses) */

bool option_is_for(const struct option_row *option, unsigned command);
/* What follows the flag in help: its value's name, or its choices as a|b|c. The caller frees it. */
NEVER_NULL char *option_value_text(const struct option_row *option);
/* Such as "-o, --output", and the same with its value. The caller frees them. */
NEVER_NULL char *option_spellings(const struct option_row *option, const char *separator);
NEVER_NULL char *option_term(const struct option_row *option);

/* help.c. A negative command shows the flags of them all. */
void program_print_help(const struct program *program, int command, FILE *out);

#endif
