/* An alias is one side of a comparison: a driver manifest, variables and a wrapper command. */
#ifndef UTC_GATHER_ALIAS_H
#define UTC_GATHER_ALIAS_H

#include "common/record.h"
#include "gather/settings.h"

struct alias {
    char *name;
    char *icd; /* absolute paths joined by colons, or NULL */
    struct strings variables;
    struct strings wrapper;
    struct strings vars; /* NAME=VALUE, for {NAME} in the command */
    /* It runs the build of an earlier gather, and inherits the variables that this did. */
    bool is_kept;
    struct strings inherited;
    char *sweep;   /* the name of the variable that it has a value of, or NULL */
    bool restored; /* from a record: it has that run's graphics variables and inherits none */
};

/* The flags in the settings are laid over those of the earlier run, if there is one. Declared has
 * all the aliases that a flag may name. Exits on bad usage. */
NEVER_NULL struct alias *alias_create(const char *name, const struct settings *settings,
                                      const struct strings *declared, const struct record *earlier);
void alias_destroy(struct alias *alias);
bool alias_equal(const struct alias *a, const struct alias *b);
/* Adds the flags that make this alias, for a command line. */
void alias_flags(const struct alias *alias, struct strings *words);

/* The PATH that its workloads get, or NULL. */
const char *alias_search_path(const struct alias *alias);
/* Fills an empty environment with what the alias's workloads get, before tracing is turned on. */
void alias_environment(const struct alias *alias, const struct measuring *measuring,
                       struct strings *environment);
/* The part of that which goes into a record, sorted. */
void alias_recorded_environment(const struct alias *alias, const struct measuring *measuring,
                                struct strings *recorded);

#endif
