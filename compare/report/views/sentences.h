/* What a report says in words beside its answer. Each function gives the caller a new string, or
 * NULL where there is nothing to say. It holds application text as it came. */
#ifndef UTC_SENTENCES_H
#define UTC_SENTENCES_H

#include "compare/analysis/result.h"

/* "8 passes: 1 hurt, 1 helped, 6 same (within ±2%)" */
NEVER_NULL char *describe_pass_counts(const struct comparison *comparison, double margin);
/* "hurt", "more often", "helped, less often" */
NEVER_NULL char *describe_pass_verdict(const struct finding *pass);
/* The line under a pass: what else is known to differ. Without in_full, what an inspection found
 * is left out for a pass whose time and picture are as they were. */
char *describe_pass_note(const struct finding *pass, bool in_full);
/* "#2 scene/shadow", for a draw within that pass. */
char *describe_parent(const struct finding *draw);

/* "-12.0 µs per frame, from added passes +3.00 ms, the rest -3.01 ms" */
char *describe_shares(const struct workload *workload);
/* The line under a workload: where its change went, and what changed for the CPU. */
char *describe_workload_note(const struct workload *workload);

/* What the runs could detect. Unless in full, it is silent where they did detect a change. */
char *describe_sensitivity(const struct comparison *comparison, bool in_full);
/* What a gather with --until-decided left open. */
char *describe_undecided(const struct comparison *comparison);
/* "Gate (nothing hurt): failed." */
char *describe_gate(const struct result *result, const struct comparison *comparison);

#endif
