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

/* The answer for one workload, whose passes these are. A trace file has no alias to name. */
const char *describe_profile(const struct result *result, const struct table *ranking,
                             bool of_file);
/* Whether the GPU is what a frame waits for, and which frames took far longer than the others. */
const char *describe_frame_use(const struct workload *workload);
const char *describe_hitches(const struct workload *workload);
/* Follows a pass's name: "is bound by fill. Its time: fill 80% [75, 85], ..." */
const char *describe_bound(const struct bound *bound);
const char *describe_measured(const struct result *result); /* "Measured: 90 frames in 3 runs." */
double profile_mean(const struct workload *workload, enum metric metric);

/* ---- profile_tables.c: each table borrows from the result. ---- */

struct table profile_workloads(const struct result *result);
/* A row for each frame if keys is "frame", for each pass if it is NULL, or else for each value of
 * the keys. A row of a pass begins with a struct change_row, whose finding may be NULL. */
struct table profile_rows(const struct result *result, const char *keys);
/* The passes that GPU time is made of, arranged for people: so many of each workload. For 0, every
 * row, also of labels, draws and the CPU. */
struct table profile_ranking(const struct result *result, uint64_t top);
/* chosen has the rows that the table flags act on. */
void profile_write_json(struct output *output, const struct result *result,
                        const struct table *chosen);

#endif
