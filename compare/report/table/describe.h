/* Numbers as people read them, the same in every format. Each is empty for NAN. */
#ifndef UTC_DESCRIBE_H
#define UTC_DESCRIBE_H

#include "compare/report/table/naming.h"
#include "compare/stats/verdict.h"

bool interval_says_nothing(double low_percent, double high_percent);

const char *describe_duration(double ns);                 /* "410.3 µs" */
const char *describe_delta(double ns);                    /* "+41.8 µs" */
const char *describe_count(double count);                 /* "0.25", "120" */
const char *describe_amount(double amount);               /* "36864", "0.625" */
const char *describe_share(double percent);               /* "38%", "0.012%" */
const char *describe_percent(double percent);             /* "+10.2%" */
const char *describe_interval(double low, double high);   /* "[+9.1, +11.4]", in percent */
const char *describe_change(const struct change *change); /* "+10.2% [+9.1, +11.4]" */
/* "+10.2% hurt", or "+10.2%?" where it is inconclusive. */
const char *describe_outcome(const struct finding *finding);

#endif
