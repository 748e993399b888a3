/* An alias is one side of a comparison: a driver manifest, variables and a wrapper command. */
#ifndef UTC_GATHER_ALIAS_H
#define UTC_GATHER_ALIAS_H

#include "gather/settings.h"

struct alias {
    const char *name; /* the settings' */
    char *icd;        /* absolute paths joined by colons, or NULL */
    struct strings variables;
    struct strings wrapper;
};

struct aliases {
    struct alias *items;
    size_t len, capacity;
};

/* Exits on bad usage. */
void aliases_init(struct aliases *aliases, const struct settings *settings);
void aliases_finish(struct aliases *aliases);

/* Fills an empty environment with what the alias's workloads get, before tracing is turned on. */
void alias_environment(const struct alias *alias, const struct measuring *measuring,
                       struct strings *environment);
/* The part of that which goes into a record, sorted. */
void alias_recorded_environment(const struct alias *alias, const struct measuring *measuring,
                                struct strings *recorded);

#endif
