#ifndef UTC_VARIANT_SIDES_H
#define UTC_VARIANT_SIDES_H

#include "compare/match/match.h"

/* Moves the samples of a variant's own table into that of the ordinary runs. A pass whose partner
 * there would be a guess gets none. */
void matching_take_variant(struct matching *matching, struct matching *variant, const char *name);

#endif
