/* The words, the tables and the document of a history. Each table borrows from it. */
#ifndef UTC_HISTORY_VIEW_H
#define UTC_HISTORY_VIEW_H

#include "compare/history/history.h"
#include "compare/report/formats/output.h"

/* What a link to its chart has: a pass's key, or for GPU time the name of its workload. */
NEVER_NULL const char *timeline_id(const struct timeline *timeline);
NEVER_NULL const char *describe_timeline(const struct timeline *timeline);
/* "post/bloom of city is hurt, +9.9% (1.016 ms → 1.117 ms)" */
NEVER_NULL const char *describe_lasting_change(const struct history *history,
                                               const struct lasting_change *change);

struct table history_changes(const struct history *history);
/* A row for each workload, pass and folder. */
struct table history_times(const struct history *history);
/* The answer, so many changes of each folder, and so many workloads; 0 stands for all. */
void history_write(struct output *output, const struct history *history, uint64_t most_changes,
                   uint64_t most_workloads);

/* ---- history_json.c ---- */

/* docs/schema/history.schema.json describes it. */
void history_write_json(FILE *out, const struct history *history);

#endif
