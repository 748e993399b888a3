#include "compare/analysis/frequency.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/order.h"
#include "compare/stats/log_table.h"

/* Counts differ if they do so by this share, at this level. With too few runs for a test, it takes
 * the larger share. */
#define LEAST_SHARE 0.02
#define LEVEL 1e-4
#define LEAST_SHARE_UNTESTED 0.25
/* Executions differ much in cost if the slowest tenth begins this far above the fastest. */
#define UNEVEN_COST 1.5

static double pvalue_of_counts(const struct finding *pass)
{
    double *counts[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const struct samples *samples = &pass->event.sides[side].samples;
        counts[side] = xcalloc(samples->runs, sizeof(double));
        /* In millionths, since the table takes whatever is below 1 for 1. */
        for (uint32_t run = 0; run < samples->runs; run++) {
            double frames = pass->run_frames[side][run];
            counts[side][run] =
                frames > 0 ? 1e6 * (samples_run_len(samples, run) + 0.5) / frames : NAN;
        }
    }
    struct log_table table;
    log_table_init(&table, 1, pass->workload_runs, false);
    log_table_set_row(&table, 0, counts);
    double pvalue = estimate_pvalue(contrast_estimate(log_table_contrast(&table, table.cells)));
    log_table_finish(&table);
    free(counts[SIDE_A]);
    free(counts[SIDE_B]);
    return pvalue;
}

static bool costs_unevenly(const struct samples *samples)
{
    double *sorted = xmemdup(samples->ns, samples->len * sizeof(*sorted));
    sort_doubles(sorted, samples->len);
    bool uneven = sorted_quantile(sorted, samples->len, 0.9) >
                  UNEVEN_COST * sorted_quantile(sorted, samples->len, 0.1);
    free(sorted);
    return uneven;
}

void frequency_check(struct finding *pass, enum evidence evidence)
{
    double share = fabs(log(finding_per_frame(pass, SIDE_B) / finding_per_frame(pass, SIDE_A)));
    if (!isfinite(share) || share < LEAST_SHARE)
        return;
    pass->count_changed =
        evidence == EVIDENCE_FRAMES ? share > LEAST_SHARE_UNTESTED : pvalue_of_counts(pass) < LEVEL;
    pass->event.guessed |=
        pass->count_changed && (costs_unevenly(&pass->event.sides[SIDE_A].samples) ||
                                costs_unevenly(&pass->event.sides[SIDE_B].samples));
}
