/* How much of the traces can be held. Beyond that the program ends, and names the largest trace: to
 * leave out whichever run came last would change the answer. */
#ifndef UTC_CAPACITY_H
#define UTC_CAPACITY_H

#include "compare/trace/trace.h"

/* Call it now and then as a trace grows. From then on, a failed allocation is reported in the same
 * way. Safe on several threads. */
void capacity_check(const struct trace *trace);

#endif
