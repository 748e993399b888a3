/* What the samples of A and B show of one quantity. docs/statistics.md has the method. */
#ifndef UTC_FINDING_H
#define UTC_FINDING_H

#include "compare/match/event.h"
#include "compare/stats/estimate.h"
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

/* How the runs of one workload were made. When they are paired, run r of A goes with run r of B. */
struct design {
    enum evidence evidence;
    uint32_t runs[SIDES];
    bool in_turns;      /* frame i of a run and of its partner ran back to back */
    double alpha_share; /* below 1 where the gather could have stopped at other loops too */
    double margin;      /* the criteria's, or the one that the gather ran until */
};

/* B against A; positive is slower. What the data do not give is NAN. */
struct change {
    double ns[SIDES]; /* the measured means */
    double percent;   /* NAN if A took no time and B did */
    double low_percent, high_percent;
    double delta_ns, low_ns, high_ns;
    bool adjusted; /* found with the runs' shared noise removed */
};

/* A duration of 0 counts as this, so that it has a logarithm. */
#define SHORTEST_NS 1.0

struct change change_from_times(const double ns[SIDES]); /* with no interval */
/* The interval's ends are logarithms of B over A. */
struct change change_from_ratios(const double ns[SIDES], double low, double high);
double log_ratio(double a_ns, double b_ns);

/* Each family has a share of alpha, which its tests share equally. */
enum family {
    FAMILY_NONE, /* it is not tested, as when only one side has it */
    FAMILY_GPU_TIME,
    FAMILY_PASSES,
    FAMILY_OTHER_TIMES, /* frame time, and what the CPU spent */
    FAMILY_REPLAY_EVENTS,
    FAMILIES
};

/* The working of a verdict, which no report shows. Estimates are logarithms of B over A. */
struct test {
    enum family family;
    bool in_doubt;          /* it may be hurt, but not the same or helped */
    bool adjusted;          /* the noise that passes share is out of the tested estimate */
    struct estimate means;  /* of the plain means, from which nothing is left out */
    struct estimate tested; /* the same, less what was shown to be noise */
    double pvalue;          /* by itself; 1 where no change may be claimed */
    double level;           /* once decided: the p-value that it had to be under */
    double interval_alpha;  /* and the chance that its interval misses the truth */
};

/* Borrowed. */
struct findings {
    const struct finding **items;
    size_t len, capacity;
};

/* A pass, an event or a quantity of a whole workload, judged. The last has only samples in its
 * event. */
struct finding {
    struct event event;
    enum verdict verdict;
    enum evidence evidence;
    struct change change;
    struct ks ks;
    bool ks_of_runs;           /* the test on frames was blind, so this one is on the runs */
    double run_pvalue;         /* between runs, corrected for the whole report; NAN without runs */
    double detectable_percent; /* the change it would find four times in five; may be NAN */
    double mean_ns[SIDES], median_ns[SIDES];
    uint32_t runs[SIDES];            /* those with a sample */
    const double *run_frames[SIDES]; /* the workload's: how many frames each run has */
    const struct design *design;     /* the workload's */
    struct test test;
    bool count_changed; /* a frame of B runs it more or less often */
    bool filtered_out;
    bool only_a_parent; /* it was not chosen, and is known only because chosen draws lie in it */
    const struct finding *outer;    /* the one that it lies within, or NULL */
    const struct pass_facts *facts; /* the workload's; NULL unless it was inspected */
    struct findings draws; /* timed within it, in the order of the frame, if they were asked for */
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
/* What it adds to a mean frame of one side, and that of B less that of A. */
double finding_frame_ns(const struct finding *finding, enum side side);
double finding_frame_delta(const struct finding *finding);
void finding_finish(struct finding *finding);

#endif
