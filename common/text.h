/* Text that may come from anywhere. Functions that return char * give the caller a new string. */
#ifndef UTC_TEXT_H
#define UTC_TEXT_H

#include <stdbool.h>
#include <stdint.h>

#include "common/array.h"

/* Decodes one character of a NUL-terminated string. Returns its length, or 0 if it is not UTF-8. */
size_t text_decode(const char *text, uint32_t *code);
/* Writes at most four bytes and returns their number. */
size_t text_encode(char *out, uint32_t code);

/* Valid UTF-8. A stray byte is read as Latin-1, which keeps different names different. */
NEVER_NULL char *text_utf8(const char *text);
/* The same, with control and direction characters spelt out (\x1b): safe on a terminal. */
NEVER_NULL char *text_printable(const char *text);
/* One word for a POSIX shell, quoted only where needed. */
NEVER_NULL char *text_shell_quote(const char *word);
/* With a leading ' where a spreadsheet would take it for a formula. */
NEVER_NULL char *text_for_spreadsheet(const char *text);
/* Two lower-case digits for each byte. */
NEVER_NULL char *text_hex(const void *bytes, size_t count);

/* NULL counts as empty. */
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* Decimal digits only, within range. */
bool text_to_u64(const char *text, uint64_t *value);
/* "s" unless count is 1. */
const char *text_plural(size_t count);

/* The candidate that word is most likely a misspelling of, or NULL. */
const char *text_nearest(const char *word, const struct strings *candidates);

#endif
