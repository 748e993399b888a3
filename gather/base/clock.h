#ifndef UTC_GATHER_CLOCK_H
#define UTC_GATHER_CLOCK_H

#include "common/alloc.h"

/* Seconds that never step back. */
double clock_seconds(void);
/* Seconds since 1970 at a time of clock_seconds. */
double clock_to_calendar(double seconds);
/* A time of clock_seconds, as a record spells it. The caller frees this and the next. */
NEVER_NULL char *clock_date(double seconds);
/* Seconds since 1970 at such a date, or 0 if it is none. */
double clock_parse_date(const char *date);
/* Such as "0.42 s" or "1 h 05 min". */
NEVER_NULL char *clock_describe(double seconds);

#endif
