/* Names, messages and the text of a report. They are kept until the program ends, so nobody owns or
 * frees them, and text that comes again takes no more memory. NULL stands for nothing to say. Safe
 * on several threads. */
#ifndef UTC_WORDS_H
#define UTC_WORDS_H

#include "common/array.h"

NEVER_NULL PRINTF_LIKE(1, 2) const char *words(const char *format, ...);
/* The first takes a new string, and the second copies any. NULL stays NULL. */
const char *words_take(char *text);
const char *words_copy(const char *text);
/* NULL if the text is. */
const char *words_around(const char *before, const char *text, const char *after);
/* With control and direction characters spelt out: safe on a terminal. NULL stays NULL. */
const char *words_printable(const char *text);
const char *words_quoted(const char *word); /* for a shell, where it needs that */
/* "1 pass", "3 passes" */
NEVER_NULL const char *words_count(size_t count, const char *noun);

/* Joins those of the parts that are neither NULL nor empty. NULL if there are none. */
#define WORDS_OF(separator, ...)                                                                   \
    words_of(separator, (const char *[]){__VA_ARGS__},                                             \
             sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))
const char *words_of(const char *separator, const char *const *parts, size_t count);

/* NULL adds nothing. */
void words_add(struct strings *list, const char *text);
void words_add_all(struct strings *list, const struct strings *more);
/* Empty if the list is. */
NEVER_NULL const char *words_list(const struct strings *list, const char *separator);
/* Each finishes the list, and gives NULL if it is empty. */
const char *words_join(struct strings *list, const char *separator);
const char *words_some(struct strings *list, size_t most,
                       const char *separator); /* "a and 3 more" */

#endif
