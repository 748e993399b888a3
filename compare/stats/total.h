/* Sums of findings, and the geometric mean of workloads. */
#ifndef UTC_TOTAL_H
#define UTC_TOTAL_H

#include "compare/stats/verdict.h"

struct total {
    struct change change;
    enum evidence evidence; /* the weakest among them */
    size_t events;
    size_t verdicts[VERDICTS];
};

enum summing {
    SUM_EACH_ONCE, /* one execution of each; they are all matched */
    SUM_PER_FRAME, /* each as often as a frame runs it, on whichever sides have it */
};

/* Findings may come from any workloads of one comparison, in any order. One that lies within
 * another of them adds no time. */
struct total total_of(const struct findings *findings, enum summing summing,
                      const struct criteria *criteria);

/* Each fills in a test that has its finding, family and design. */
void test_sum_per_frame(struct test *test, const struct findings *findings,
                        const struct criteria *criteria);
void test_geometric_mean(struct test *test, const struct test *const *parts, size_t count,
                         const struct criteria *criteria);

#endif
