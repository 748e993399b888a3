/* Commands as lists of words. No shell ever sees them. */
#ifndef UTC_GATHER_WORDS_H
#define UTC_GATHER_WORDS_H

#include "common/array.h"

/* Appends the words of text, by a POSIX shell's rules for quotes and backslashes. Nothing is
 * expanded. Returns false if a quote or a backslash is left open. */
bool words_split(struct strings *words, const char *text);
/* The same for the value of a flag; exits unless it is a command. */
void words_split_flag(struct strings *words, const char *flag, const char *text);

/* Appends the words with each {NAME} replaced, for each NAME=VALUE in vars. Other braces stay, and
 * so does ${NAME}, which is a shell's. */
void words_substitute(struct strings *words, const struct strings *from,
                      const struct strings *vars);
/* Whether words_substitute would put that NAME=VALUE anywhere. */
bool words_use(const struct strings *words, const char *var);

void words_append(struct strings *words, const struct strings *more);
/* Adds nothing if the value is NULL. */
void words_add_flag(struct strings *words, const char *flag, const char *value);
/* A line that a shell reads as these words. The caller frees it. */
NEVER_NULL char *words_quote(const struct strings *words);

#endif
