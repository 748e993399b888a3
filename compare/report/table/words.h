/* The text of a report. It is kept until the program ends, so nobody frees it, and text that comes
 * again takes no more memory. For the main thread only. */
#ifndef UTC_WORDS_H
#define UTC_WORDS_H

#include "common/array.h"

NEVER_NULL PRINTF_LIKE(1, 2) const char *words(const char *format, ...);
/* Takes a new string. NULL stays NULL. */
const char *words_take(char *text);
/* Finishes the list. NULL if it is empty. */
const char *words_join(struct strings *list, const char *separator);

#endif
