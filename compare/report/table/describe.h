/* The words and numbers that every format shares. Functions that return char * give the caller a
 * new string, which may hold application text as it came: the format makes it safe. */
#ifndef UTC_DESCRIBE_H
#define UTC_DESCRIBE_H

#include "compare/analysis/result.h"
#include "compare/report/table/naming.h"

/* A short ASCII or UTF-8 text by value, for use within one expression. Empty for NAN. */
struct phrase {
    char text[64];
};

struct phrase describe_duration(double ns);               /* "410.3 µs" */
struct phrase describe_delta(double ns);                  /* "+41.8 µs" */
struct phrase describe_bytes(double bytes);               /* "41.8 MiB" */
struct phrase describe_count(double count);               /* "0.25", "120" */
struct phrase describe_percent(double percent);           /* "+10.2%" */
struct phrase describe_interval(double low, double high); /* "[+9.1, +11.4]", in percent */
struct phrase describe_pvalue(double pvalue);             /* "0.052", "1e-09" */
struct phrase describe_confidence(const struct criteria *criteria); /* "95%" */

/* "llvmpipe, Mesa 22.3.6"; empty if nothing is known. */
NEVER_NULL char *describe_provenance(const struct provenance *provenance);

/* "CPU time 1.200 s → 2.400 s, +100.0% [+98.1, +102.0], hurt". It was measured. */
NEVER_NULL char *describe_metric(const struct workload *workload, enum metric metric);
/* "added passes +3.00 ms, the rest -12.0 µs"; NULL if nothing changed. */
char *describe_shares(const struct workload *workload);

/* Whole sentences. */
NEVER_NULL char *describe_answer(const struct result *result, const struct comparison *comparison);
NEVER_NULL char *describe_pass_counts(const struct comparison *comparison, double margin);
const char *describe_evidence(enum evidence evidence);
NEVER_NULL char *describe_margin(const struct criteria *criteria);
/* NULL where it is not known. */
char *describe_sensitivity(const struct comparison *comparison);

#endif
