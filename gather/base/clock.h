#ifndef UTC_GATHER_CLOCK_H
#define UTC_GATHER_CLOCK_H

#include "common/alloc.h"

/* Seconds that never step back. */
double clock_seconds(void);
/* Now, as a record spells it. The caller frees both. */
NEVER_NULL char *clock_date(void);
/* Such as "0.42 s" or "1 h 05 min". */
NEVER_NULL char *clock_describe(double seconds);

#endif
