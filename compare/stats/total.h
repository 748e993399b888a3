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

/* Each makes a finding that is ready to be decided. The first is of one workload, and has its
 * design. The second fills in the one that it is given. */
void finding_sum_per_frame(struct finding *sum, const struct findings *parts,
                           const struct criteria *criteria);
void finding_geometric_mean(struct finding *mean, struct design *design,
                            const struct findings *parts, const struct criteria *criteria);

#endif
