/* One number for each run of each finding, by every way of summing up a run. */
#ifndef UTC_RUN_SUMMARIES_H
#define UTC_RUN_SUMMARIES_H

#include "compare/stats/log_table.h"

struct run_summaries {
    size_t count;
    uint32_t runs[SIDES];
    bool paired;
    bool all_alike;        /* no run has enough samples for the summaries to differ */
    double *ns[SUMMARIES]; /* for each finding, the runs of A and then of B */
};

void run_summaries_init(struct run_summaries *summaries, const struct test *tests, size_t count);
/* For the summaries of one whole: makes this one its mean, less what that summary takes off its
 * parts and the gaps between them. */
void run_summaries_compose(struct run_summaries *summaries, enum run_summary summary,
                           const struct findings *parts, const struct event *gaps);
/* NAN for a run without samples. */
double *run_summaries_of(const struct run_summaries *summaries, enum run_summary summary,
                         size_t row, enum side side);
void run_summaries_tabulate(const struct run_summaries *summaries, enum run_summary summary,
                            struct log_table *table);
void run_summaries_finish(struct run_summaries *summaries);

#endif
