/* From samples to verdicts, in two steps. Each workload's findings are measured by themselves, on
 * any thread. Those of the whole report are then decided together, since the chance of a false
 * verdict grows with their number. */
#ifndef UTC_VERDICT_H
#define UTC_VERDICT_H

#include "compare/stats/finding.h"

/* Mesa's rule. Exact p-values of 0.1 occur, as with three samples a side, and may round either way.
 */
#define KS_LEVEL 0.10
#define KS_ROUNDING 1e-12
#define KS_APART 0.8

/* Two runs of one program differ by a few percent, and hardly ever by this many. */
#define RUN_NOISE_PERCENT 10.0

/* What is left out of a test counts as noise unless it stands out at this level. */
#define NOISE_LEVEL 0.01

/* With fewer runs a side, run-to-run noise cannot be estimated. */
enum { FEWEST_RUNS = 3 };

struct criteria {
    double alpha;     /* the chance of any false verdict in a report; intervals cover 1 - alpha */
    double threshold; /* percent: a smaller change is never helped or hurt */
    double margin;    /* percent: same means that the interval lies within it */
    bool margin_is_given; /* so it holds also for a gather that ran until another was met */
};

/* ---- measure.c ---- */

/* The evidence that so many runs can give. */
enum evidence evidence_from(const uint32_t runs[SIDES], bool paired);

/* Describes findings that hold only their event, runs and design, and tests each that both sides
 * have. Give it all the passes of one workload, filtered or not, since they tell about each other's
 * noise. */
void findings_measure(struct finding *findings, size_t count, enum family family,
                      const struct criteria *criteria);

/* ---- machine.c: two signs that a difference is the machine's doing ---- */

struct wild_run {
    bool found;
    uint32_t run;
    double percent; /* how much slower it was than its side's usual run */
    /* Without it B looks better, and the runs are too few to show that it does not recur. */
    bool may_recur;
};

/* Finds on each side the one run whose mean is far from those of all its others, as when something
 * else had the machine. Two such runs are how that side behaves, and neither is wild. Nor is a run
 * whose partner was as slow. */
void wild_runs_find(struct wild_run wild[SIDES], const struct samples *a, const struct samples *b,
                    const struct design *design);
/* Between separate gathers, the change of the median pass if most passes moved the same way by more
 * than the margin, in percent. Otherwise 0. */
double passes_moved_together(const struct findings *passes);

/* ---- verdict.c ---- */

struct tested_findings {
    struct finding **items;
    size_t len, capacity;
};

/* Gives verdicts to findings that are corrected together, with this share of alpha. */
void findings_decide(const struct tested_findings *findings, double share,
                     const struct criteria *criteria);

/* What the data could have shown. NAN and 0 where that is not known. */
struct sensitivity {
    double detectable_percent;
    double smaller_percent; /* a smaller change, and the loops it would need */
    uint32_t loops_needed;
};

/* For the median one of some decided findings. */
struct sensitivity sensitivity_of(const struct findings *findings, const struct criteria *criteria);
/* How much worse its plain means allow it to be, in percent, whatever the test has found. */
double finding_worst_percent(const struct finding *finding);
/* About how many loops would show on which side of a limit it lies. 0 if no number would. */
uint32_t finding_loops_to_settle(const struct finding *finding, double limit_percent);
/* Whether it lacks a firm verdict that more loops could give it. */
bool finding_is_open(const struct finding *finding);

#endif
