/* Application text, made fit to be a value in a row. */
#ifndef UTC_LAYER_SAFE_TEXT_H
#define UTC_LAYER_SAFE_TEXT_H

#include <stddef.h>

/*
 * Rows have no quoting, so commas, equals signs, double quotes and control characters are replaced
 * and stray bytes are read as Latin-1. Text that does not fit is cut between characters, and NULL
 * counts as empty. Returns the length.
 */
size_t safe_text(char *out, size_t size, const char *text);

#endif
