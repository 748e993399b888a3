/* Third stage: what the samples of matched events show. docs/statistics.md has the method. */
#ifndef UTC_VERDICT_H
#define UTC_VERDICT_H

#include "compare/match/event.h"
#include "compare/stats/estimate.h"

enum verdict { VERDICT_INCONCLUSIVE, VERDICT_SAME, VERDICT_HELPED, VERDICT_HURT, VERDICTS };

/* From firmest to weakest. */
enum evidence {
    EVIDENCE_PAIRED,     /* interleaved runs */
    EVIDENCE_SEQUENTIAL, /* separate gathers */
    EVIDENCE_FRAMES,     /* too few runs: provisional */
};

const char *verdict_name(enum verdict verdict);
const char *evidence_name(enum evidence evidence);

/* Mesa's rule. Exact p-values of 0.1 occur, as with three samples a side, and may round either way.
 */
#define KS_LEVEL 0.10
#define KS_ROUNDING 1e-12
#define KS_APART 0.8

struct finding;

struct criteria {
    double alpha;     /* the chance of any false verdict in a report; intervals cover 1 - alpha */
    double threshold; /* percent: a smaller change is never helped or hurt */
    double margin;    /* percent: same means that the interval lies within it */
    /* If set, this judges the frames of an event in place of our tests, whatever the runs. */
    bool (*frames_rule)(const struct finding *finding);
};

/* B against A; positive is slower. The ends of an interval are NAN where the data give none. */
struct change {
    double ns[SIDES]; /* the typical duration of each side */
    double percent;   /* NAN if A took no time and B did */
    double low_percent, high_percent;
    double delta_ns, low_ns, high_ns;
    bool adjusted; /* found with the runs' shared noise removed, so B's time is not as measured */
};

/* The interval reaches this far below and above B's time. */
struct change change_from_times(const double ns[SIDES], double below_ns, double above_ns);
/* B's time is made to follow from A's and the ratio. The interval reaches as far to either side. */
struct change change_from_ratio(const double ns[SIDES], double log_ratio, double log_reach);

/* What an event's runs show, before the other events of the report are counted. */
struct run_test {
    double pvalue;
    struct change claim;      /* the change to report if that is small enough */
    bool mean_moved;          /* by more than the margin, so the event is not the same */
    bool by_mean;             /* the claim is the mean's; once decided, so is the change */
    struct estimate sharpest; /* of the log ratio, by the most sensitive test */
    double share;             /* that test's share of alpha */
    double floor;             /* the log ratio that it must exceed anyway */
};

/* One matched event, judged. */
struct finding {
    struct event event;
    enum verdict verdict;
    enum evidence evidence;
    struct change change;
    double ks_statistic, ks_pvalue;
    double run_pvalue;         /* between runs, corrected for the whole report; NAN without runs */
    double detectable_percent; /* the change it would find four times in five; may be NAN */
    double mean_ns[SIDES], median_ns[SIDES];
    uint32_t runs[SIDES];  /* those with a sample */
    double *run_ns[SIDES]; /* a summary of each of samples.runs; NAN for an empty one */
    struct run_test test;
};

/* What the data could have shown, for the median event. NAN and 0 where that is not known. */
struct sensitivity {
    double detectable_percent;
    double smaller_percent; /* a smaller change, and the loops it would need */
    uint32_t loops_needed;
};

/* Gives the measured findings of a whole report their verdicts. */
void findings_decide(struct finding *const *findings, size_t count,
                     const struct criteria *criteria);
/* For some of those findings; tests is how many there were in all. */
struct sensitivity sensitivity_of(const struct finding *const *findings, size_t count, size_t tests,
                                  const struct criteria *criteria);

/* The sum of some findings: a workload, a group or the whole report. */
struct total {
    struct change change;
    enum evidence evidence; /* the weakest among them */
    size_t events;
    size_t verdicts[VERDICTS];
};

/* Findings may come from any workloads of one comparison, in any order. */
struct total total_of(const struct finding *const *findings, size_t count,
                      const struct criteria *criteria);

void finding_finish(struct finding *finding);

#endif
