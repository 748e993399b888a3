#ifndef UTC_SWAPS_H
#define UTC_SWAPS_H

#include "compare/match/match.h"

/* Look-alikes pair in order. Where B has the very times that A has, but in another order, they have
 * more likely changed places than speed, so this marks their pairing as a guess. */
void passes_doubt_swaps(struct events *passes);

#endif
