/* Some labels hold an address or a frame's number, and so identify nothing as they stand. */
#ifndef UTC_LABELS_H
#define UTC_LABELS_H

#include "compare/match/frames.h"

/* Where the labels that differ only in their numbers each belong to one run or one frame, the
 * traces' shapes get the label without its numbers. */
void labels_drop_counters(struct indexed_trace *traces, size_t count);

#endif
