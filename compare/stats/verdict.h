/* From samples to verdicts, in two steps. Each workload's findings are tested by themselves, on any
 * thread. The tests of the whole report are then decided together, since the chance of a false
 * verdict grows with their number. */
#ifndef UTC_VERDICT_H
#define UTC_VERDICT_H

#include "compare/stats/estimate.h"
#include "compare/stats/finding.h"

/* Mesa's rule. Exact p-values of 0.1 occur, as with three samples a side, and may round either way.
 */
#define KS_LEVEL 0.10
#define KS_ROUNDING 1e-12
#define KS_APART 0.8

/* Separate gathers drift apart by about the noise of a single run, however many runs they have. A
 * change is believed only beyond this many times that noise. */
#define DRIFT_LIMIT 3.0

/* With fewer runs a side, run-to-run noise cannot be estimated. */
enum { FEWEST_RUNS = 3 };

struct criteria {
    double alpha;     /* the chance of any false verdict in a report; intervals cover 1 - alpha */
    double threshold; /* percent: a smaller change is never helped or hurt */
    double margin;    /* percent: same means that the interval lies within it */
    /* If set, this judges the frames of an event in place of our tests, whatever the runs. */
    bool (*frames_rule)(const struct finding *finding);
    bool margin_is_given; /* so it holds also for a gather that ran until another was met */
};

/* How the runs of one workload were made. */
struct design {
    enum evidence evidence;
    bool in_turns; /* frame i of a run and of its partner ran back to back */
    double
        alpha_share; /* below 1 where the gather could have stopped at other numbers of loops too */
    double margin;   /* the criteria's, or the one that the gather ran until */
    bool could_take_turns; /* but did not */
};

/* The evidence that so many runs can give. */
enum evidence evidence_from(const uint32_t runs[SIDES], bool paired);

/* Each family has a share of alpha, which its tests share equally. */
enum family {
    FAMILY_GPU_TIME,
    FAMILY_PASSES,
    FAMILY_OTHER_TIMES, /* frame time, and what the CPU spent */
    FAMILY_REPLAY_EVENTS,
    FAMILIES
};

/* What one finding's samples show, before the rest of the report is counted. */
struct test {
    struct finding *finding;
    enum family family;
    struct design design;
    double pvalue;            /* 1 where the change must not be claimed */
    bool frames_differ;       /* stands in for the p-value where the evidence is frames */
    struct change claim;      /* the change to report if the test is passed */
    struct estimate estimate; /* of the log ratio, as the test takes it */
    double drift; /* what separate gathers add to its error, however many runs they have */
    double floor; /* the log ratio that it must exceed anyway */
    double level; /* once decided: the p-value that it had to be under */
};

struct tests {
    struct test *items;
    size_t len, capacity;
};

/* What stands for a run. */
enum run_summary {
    SUMMARY_MEAN,
    SUMMARY_TRIMMED,
    SUMMARY_FASTER_THREE_QUARTERS,
    SUMMARY_FASTER_HALF,
    SUMMARY_FASTEST_QUARTER,
    SUMMARY_PAIRED_FRAMES,
    SUMMARIES, /* the steadiest, whichever that is */
};

const char *run_summary_name(enum run_summary summary);

/* How to measure some findings of one workload. */
struct measuring {
    enum family family;
    enum run_summary summary;
    const struct design *design;
    const struct criteria *criteria;
    /* For GPU time, the passes that it is made of, measured already. Other load spoils a few passes
     * of every frame, so a steady frame is best put together from theirs. */
    const struct findings *parts;
    const struct event *gaps; /* with parts: what each frame spent between them, or NULL */
};

/* measure.c: describes findings that hold only their event, and adds a test for each that both
 * sides have. Give it all the passes of one workload, filtered or not, since they tell about each
 * other's noise. Returns the summary that it used. Safe on several threads. */
enum run_summary findings_measure(struct tests *tests, struct finding *findings, size_t count,
                                  const struct measuring *how);
/* between_runs.c: the part of that which needs three runs a side. */
enum run_summary tests_compare_runs(struct test *tests, size_t count, const struct measuring *how);
/* Tests an estimate as it stands. ns are the two sides' mean times. */
void test_estimate(struct test *test, const double ns[SIDES], struct estimate estimate,
                   double drift, const struct criteria *criteria);
/* Where the evidence is frames: whether a whole frame's change is more than two runs differ by. */
bool change_is_beyond_run_noise(const struct change *change);

/* Gives the tests of a whole report their verdicts. */
void tests_decide(struct test *tests, size_t count, const struct criteria *criteria);

/* What the data could have shown. NAN and 0 where that is not known. */
struct sensitivity {
    double detectable_percent;
    double smaller_percent; /* a smaller change, and the loops it would need */
    uint32_t loops_needed;
};

/* For the median one of some decided tests. */
struct sensitivity sensitivity_of(const struct test *const *tests, size_t count,
                                  const struct criteria *criteria);

#endif
