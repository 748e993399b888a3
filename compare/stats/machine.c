/* Two signs that a difference is the machine's doing. */
#include <math.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/stats/verdict.h"

/* It takes so many runs to call one of them wild, and so many to call it rare. */
enum { RUNS_TO_TELL = 5, RUNS_TO_BE_RARE = 10 };

/* Each run's logarithm is NAN if it has no samples. Returns how far one lies from the mean of the
 * others, with the error that their scatter gives that. */
static struct estimate distance_of(const double *levels, uint32_t runs, uint32_t run)
{
    double count = 0, mean = 0, squares = 0;
    for (uint32_t other = 0; other < runs; other++) {
        if (other == run || isnan(levels[other]))
            continue;
        double step = levels[other] - mean;
        mean += step / ++count;
        squares += step * (levels[other] - mean);
    }
    return (struct estimate){levels[run] - mean, sqrt(squares / (count - 1) * (1 + 1 / count)),
                             count - 1, 0};
}

/* Grubbs's test, for a run that also differs by more than runs usually do. Returns runs for none.
 */
static uint32_t find_outlier(const double *levels, uint32_t runs)
{
    for (uint32_t run = 0; run < runs; run++) {
        struct estimate distance = distance_of(levels, runs, run);
        if (fabs(distance.value) > log1p(RUN_NOISE_PERCENT / 100) &&
            estimate_pvalue(distance) * runs < NOISE_LEVEL)
            return run;
    }
    return runs;
}

static struct wild_run wild_run_of(const struct samples *own, const struct samples *other,
                                   enum side side, const struct design *design)
{
    uint32_t runs = own->runs, count = 0;
    double *alone = xcalloc(2 * (size_t)runs, sizeof(*alone)), *levels = alone + runs;
    for (uint32_t run = 0; run < runs; run++) {
        alone[run] = levels[run] = log_ratio(1, samples_run_mean(own, run));
        if (design->evidence == EVIDENCE_PAIRED)
            levels[run] -= log_ratio(1, samples_run_mean(other, run));
        count += isnan(levels[run]) ? 0 : 1;
    }
    struct wild_run wild = {.run = count >= RUNS_TO_TELL ? find_outlier(levels, runs) : runs};
    if (wild.run < runs) {
        double own_part = distance_of(alone, runs, wild.run).value;
        double whole = distance_of(levels, runs, wild.run).value;
        levels[wild.run] = NAN;
        /* Of a pair that lies far out, the run to blame is the one that moved more. */
        wild.found = own_part / whole > 0.5 && find_outlier(levels, runs) == runs;
        wild.percent = 100 * expm1(own_part);
        wild.may_recur = count < RUNS_TO_BE_RARE && (whole > 0) == (side == SIDE_B);
    }
    free(alone);
    return wild;
}

void wild_runs_find(struct wild_run wild[SIDES], const struct samples *a, const struct samples *b,
                    const struct design *design)
{
    wild[SIDE_A] = wild_run_of(a, b, SIDE_A, design);
    wild[SIDE_B] = wild_run_of(b, a, SIDE_B, design);
}

double passes_moved_together(const struct findings *passes)
{
    ARRAY(double) changes = {0};
    size_t moved[2] = {0};
    array_each (item, passes) {
        const struct finding *pass = *item;
        if (pass->evidence != EVIDENCE_SEQUENTIAL || isnan(pass->change.percent))
            continue;
        array_add(&changes, pass->change.percent);
        moved[pass->change.percent > 0] += fabs(pass->change.percent) > pass->design->margin;
    }
    bool most = 2 * moved[0] > changes.len || 2 * moved[1] > changes.len;
    double percent = most ? median_in_place(changes.items, changes.len) : 0;
    array_finish(&changes);
    return percent;
}
