/* Numbers as people read them, the same in every format. */
#ifndef UTC_DESCRIBE_H
#define UTC_DESCRIBE_H

#include "compare/report/table/naming.h"
#include "compare/stats/verdict.h"

/* A short ASCII or UTF-8 text by value, for use within one expression. Empty for NAN. */
struct phrase {
    char text[64];
};

bool interval_says_nothing(double low_percent, double high_percent);

struct phrase describe_duration(double ns);                 /* "410.3 µs" */
struct phrase describe_delta(double ns);                    /* "+41.8 µs" */
struct phrase describe_bytes(double bytes);                 /* "41.8 MiB" */
struct phrase describe_energy(double nanojoules);           /* "41.8 mJ" */
struct phrase describe_count(double count);                 /* "0.25", "120" */
struct phrase describe_amount(double amount);               /* "36864", "0.625" */
struct phrase describe_share(double percent);               /* "38%", "0.012%" */
struct phrase describe_percent(double percent);             /* "+10.2%" */
struct phrase describe_interval(double low, double high);   /* "[+9.1, +11.4]", in percent */
struct phrase describe_change(const struct change *change); /* "+10.2% [+9.1, +11.4]" */
/* "+10.2% hurt", or "+10.2%?" where it is inconclusive. */
struct phrase describe_outcome(const struct finding *finding);
struct phrase describe_pvalue(double pvalue);                       /* "0.052", "1e-09" */
struct phrase describe_confidence(const struct criteria *criteria); /* "95%" */

/* Each finishes the list and returns a new string, or NULL if the list is empty. */
char *describe_list(const char *before, struct strings *list, const char *separator,
                    const char *after);
char *describe_some(struct strings *list, size_t most,
                    const char *separator); /* "a, b and 3 more" */

#endif
