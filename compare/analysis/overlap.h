/* What the timestamps around passes did to a workload, as its bare and groups runs show. */
#ifndef UTC_OVERLAP_H
#define UTC_OVERLAP_H

#include "compare/analysis/notes.h"
#include "compare/analysis/result.h"
#include "compare/match/match.h"

/* Says where they made GPU time much longer, and which passes overlap. B's name may be NULL. */
void overlap_describe(struct workload *workload, const struct matching *matching,
                      const struct run_pairs *pairs, const char *const aliases[SIDES],
                      struct notes *notes);

#endif
