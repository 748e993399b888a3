/* The report on one alias: where its time goes. Its result has one comparison, with no side B. */
#ifndef UTC_PROFILE_VIEW_H
#define UTC_PROFILE_VIEW_H

#include "compare/analysis/profile.h"
#include "compare/report/formats/output.h"
#include "compare/report/views/tables.h"

static inline bool result_is_profile(const struct result *result)
{
    return !result->comparisons.items->alias_b;
}

/* The answer, and what stands with it. */
void profile_write_answer(struct output *output, const struct result *result);
void profile_write_passes(struct output *output, const struct result *result);
/* "Measured: ...". The caller frees it. */
NEVER_NULL char *profile_describe_evidence(const struct result *result);
/* chosen has the rows that the table flags act on. */
void profile_write_json(struct output *output, const struct result *result,
                        const struct table *chosen);

/* ---- profile_tables.c: each fills a table that borrows from the result. ---- */

void profile_workloads(struct table *table, const struct result *result);
/* A row for each frame if keys is "frame", for each pass if it is NULL, or else for each value of
 * the keys. A row of a pass begins with a struct change_row, whose finding may be NULL. */
void profile_rows(struct table *table, const struct result *result, const char *keys);
/* The passes that GPU time is made of, arranged for people: so many of each workload. For 0, every
 * row, also of labels, draws and the CPU. */
void profile_ranking(struct table *table, const struct result *result, uint64_t top);

/* Whether the GPU is what a frame waits for, and which frames took far longer than the others. */
void profile_list_facts(struct strings *sentences, const struct workload *workload);

#endif
