/* Strings, tuples and lists, taken by position. Strings count characters, not bytes. */
#ifndef UTC_FILTER_SEQUENCE_H
#define UTC_FILTER_SEQUENCE_H

#include "compare/filter/value.h"

/* The characters in the first bytes of a text. */
size_t sequence_characters(const char *text, size_t bytes);
/* Where the next character begins. */
const char *sequence_advance(const char *text);

struct value sequence_index(struct scratch *scratch, struct value sequence, struct value index);
/* Either bound may be None. */
struct value sequence_slice(struct scratch *scratch, struct value sequence, struct value from,
                            struct value to);
/* What Python would iterate over: a string's characters, or the keys of params. */
struct value sequence_items(struct scratch *scratch, struct value sequence);

#endif
