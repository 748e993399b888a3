/* Commands as lists of words. No shell ever sees them. */
#ifndef UTC_GATHER_WORDS_H
#define UTC_GATHER_WORDS_H

#include "common/array.h"

/* Appends the words of text, by a POSIX shell's rules for quotes and backslashes. Nothing is
 * expanded. Returns false if a quote or a backslash is left open. */
bool words_split(struct strings *words, const char *text);
/* The same for the value of a flag; exits unless it is a command. */
void words_split_flag(struct strings *words, const char *flag, const char *text);

void words_append(struct strings *words, const struct strings *more);
/* A line that a shell reads as these words. The caller frees it. */
NEVER_NULL char *words_quote(const struct strings *words);

#endif
