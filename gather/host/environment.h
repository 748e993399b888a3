/* An environment is a list of NAME=VALUE in which each name occurs once. */
#ifndef UTC_GATHER_ENVIRONMENT_H
#define UTC_GATHER_ENVIRONMENT_H

#include "common/array.h"

/* NULL if the variable is unset or empty. */
const char *environment_get(const struct strings *environment, const char *name);
/* Takes a name, or NAME=VALUE. An empty variable counts. */
bool environment_has(const struct strings *environment, const char *name);
void environment_set(struct strings *environment, const char *name, const char *value);
/* Takes NAME=VALUE. */
void environment_put(struct strings *environment, const char *variable);
void environment_put_all(struct strings *environment, const struct strings *variables);
/* Takes a name, or NAME=VALUE. */
void environment_unset(struct strings *environment, const char *name);

/* Adds this process's variables, with or without those for graphics. */
void environment_inherit(struct strings *environment, bool graphics);
/* Whether NAME=VALUE steers a graphics driver and is fit to be written down. */
bool environment_is_graphics(const char *variable);

/* Whether a name, of a variable, a flag or a file, suggests a secret. */
bool environment_looks_secret(const char *text);

/* Adds this process's variables that a later run of the same build should have again: all but the
 * secrets, those for graphics, which a record has, and those that belong to one login. */
void environment_list_lasting(struct strings *variables);
/* Adds those of an earlier process, and this one's secrets and variables of its login. */
void environment_inherit_lasting(struct strings *environment, const struct strings *lasting);

#endif
