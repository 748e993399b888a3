/* What the samples of A and B show of one quantity. docs/statistics.md has the method. */
#ifndef UTC_FINDING_H
#define UTC_FINDING_H

#include "compare/match/event.h"
#include "compare/stats/ks.h"

enum verdict {
    VERDICT_INCONCLUSIVE,
    VERDICT_SAME,
    VERDICT_HELPED,
    VERDICT_HURT,
    VERDICT_ADDED, /* these two are for a pass that only one side has */
    VERDICT_REMOVED,
    VERDICTS
};

/* From firmest to weakest. */
enum evidence {
    EVIDENCE_PAIRED,     /* interleaved runs */
    EVIDENCE_SEQUENTIAL, /* separate gathers */
    EVIDENCE_FRAMES,     /* too few runs: provisional */
};

const char *verdict_name(enum verdict verdict);
const char *evidence_name(enum evidence evidence);

/* B against A; positive is slower. What the data do not give is NAN. */
struct change {
    double ns[SIDES]; /* A's mean, and that with the change applied */
    double percent;   /* NAN if A took no time and B did */
    double low_percent, high_percent;
    double delta_ns, low_ns, high_ns;
    bool adjusted; /* found with the runs' shared noise removed */
};

/* A duration of 0 counts as this, so that it has a logarithm. */
#define SHORTEST_NS 1.0

/* The interval reaches this far below and above B's time. */
struct change change_from_times(const double ns[SIDES], double below_ns, double above_ns);
/* B's time is made to follow from A's and the ratio. The interval reaches as far to either side. */
struct change change_from_ratio(const double ns[SIDES], double log_ratio, double log_reach);

/* Extends the interval to this ratio. */
void change_include(struct change *change, double log_ratio);

/* A pass, an event or a quantity of a whole workload, judged. The last has only samples in its
 * event.
 */
struct finding {
    struct event event;
    enum verdict verdict;
    enum evidence evidence;
    struct change change;
    struct ks ks;
    bool ks_of_runs;           /* the test on frames was blind, so this one is on run_ns */
    double run_pvalue;         /* between runs, corrected for the whole report; NAN without runs */
    double detectable_percent; /* the change it would find four times in five; may be NAN */
    double mean_ns[SIDES], median_ns[SIDES];
    uint32_t runs[SIDES];  /* those with a sample */
    double *run_ns[SIDES]; /* what stands for each of samples.runs; NAN for an empty one */
    const double *run_frames[SIDES]; /* the workload's: how many frames each run has */
    uint32_t workload_runs[SIDES];
    bool count_changed; /* a frame of B runs it more or less often */
    bool filtered_out;
    bool only_a_parent; /* it was not chosen, and is known only because chosen draws lie in it */
    const struct finding *outer;    /* the one that it lies within, or NULL */
    const struct pass_facts *facts; /* the workload's; NULL unless it was inspected */
};

static inline bool finding_is_matched(const struct finding *finding)
{
    return finding->event.sides[SIDE_A].present && finding->event.sides[SIDE_B].present;
}

static inline bool verdict_is_change(enum verdict verdict)
{
    return verdict == VERDICT_HELPED || verdict == VERDICT_HURT;
}

/* Its executions in a mean frame of that side. */
double finding_per_frame(const struct finding *finding, enum side side);
/* The mean of a side's run_ns. */
double finding_usual_run(const struct finding *finding, enum side side);
/* What stands for a run need not be its mean. In a sum, this factor gives it the mean's weight. */
double finding_run_scale(const struct finding *finding);
/* What it adds to a frame in B, less what it adds in A. */
double finding_frame_delta(const struct finding *finding);
void finding_finish(struct finding *finding);

/* Borrowed. */
struct findings {
    const struct finding **items;
    size_t len, capacity;
};

#endif
