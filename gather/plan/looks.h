/* The stopping rule of --until-decided. docs/statistics.md says why it is valid. */
#ifndef UTC_GATHER_LOOKS_H
#define UTC_GATHER_LOOKS_H

#include "common/record.h"

/* The numbers of loops at which a workload may be judged, in order, and then one of 0 loops. They
 * depend on no flag, so a gather that is resumed or made longer goes on by the same rule. */
extern const struct record_look planned_looks[];

/* The loops of the first look that needs more than these, or 0 if there is none. */
uint64_t looks_next(uint64_t loops);
/* States the rule in a record. */
void looks_describe(struct record *record, uint64_t comparisons);

#endif
