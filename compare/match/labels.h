/* Some labels hold an address or a frame's number, and so identify nothing as they stand. */
#ifndef UTC_LABELS_H
#define UTC_LABELS_H

#include "compare/match/frames.h"

/* Finds the labels that differ only in their numbers, and each belong to one run or one frame. */
void labels_find_counters(struct map *counters, const struct indexed_trace *traces, size_t count);
/* The trace's shapes get those labels without their numbers. */
void labels_drop_counters(struct indexed_trace *run_trace, const struct map *counters);

#endif
