#include "compare/stats/machine.h"

#include <math.h>

#include "common/array.h"
#include "common/order.h"

/* A wild run lies beyond RUN_NOISE_PERCENT and beyond this many median deviations, where the
 * biweight of a heavy-tailed sample ends (Mosteller and Tukey, 1977). */
#define FAR_DEVIATIONS 9
/* It takes so many runs to call one of them wild, and so many to call it rare. */
enum { RUNS_TO_TELL = 5, RUNS_TO_BE_RARE = 10 };

/* The logarithm of each run's mean, less their median. NAN for a run without samples. */
static double *levels_of(const struct samples *own, const struct samples *partners,
                         double *deviation, size_t *count)
{
    double *levels = xcalloc(own->runs, sizeof(*levels));
    ARRAY(double) values = {0};
    for (uint32_t run = 0; run < own->runs; run++) {
        levels[run] =
            log_ratio(partners ? samples_run_mean(partners, run) : 1, samples_run_mean(own, run));
        if (!isnan(levels[run]))
            array_add(&values, levels[run]);
    }
    double usual = median_in_place(values.items, values.len);
    for (uint32_t run = 0; run < own->runs; run++)
        levels[run] -= usual;
    array_each (value, &values)
        *value = fabs(*value - usual);
    *deviation = median_in_place(values.items, values.len);
    *count = values.len;
    array_finish(&values);
    return levels;
}

static struct wild_run wild_run_of(const struct samples *own, const struct samples *other,
                                   enum side side, const struct design *design)
{
    double deviation, ignored;
    size_t count, far_runs = 0;
    double *alone = levels_of(own, NULL, &ignored, &count);
    double *levels =
        levels_of(own, design->evidence == EVIDENCE_PAIRED ? other : NULL, &deviation, &count);
    double far = fmax(FAR_DEVIATIONS * deviation, log1p(RUN_NOISE_PERCENT / 100));
    struct wild_run wild = {0};
    for (uint32_t run = 0; run < own->runs; run++) {
        /* Of a pair that lies far out, the run to blame is the one that moved more. */
        if (!(fabs(levels[run]) > far && alone[run] / levels[run] > 0.5))
            continue;
        wild = (struct wild_run){.run = run, 100 * expm1(alone[run])};
        wild.may_recur = count < RUNS_TO_BE_RARE && (levels[run] > 0) == (side == SIDE_B);
        far_runs++;
    }
    wild.found = far_runs == 1 && count >= RUNS_TO_TELL;
    free(alone);
    free(levels);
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
