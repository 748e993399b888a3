/* How many columns of a terminal printable text takes, whatever the locale of the program. */
#ifndef UTC_WIDTH_H
#define UTC_WIDTH_H

#include "compare/words.h"

size_t width_of(const char *text);
size_t width_of_part(const char *text, size_t length);
/* Cuts the middle out of text that is wider than width, since the ends of a label path tell the
 * most. width is at least 4. */
const char *width_elide(const char *text, size_t width);

#endif
