#include "compare/analysis/outliers.h"

#include <math.h>

#include "common/order.h"

/* A run is set aside when it lies this many standard deviations from the median run, and differs by
 * this factor. Where more than one run in RUNS_FOR_EACH does, that is how the alias behaves. */
#define FAR_DEVIATIONS 6.0
#define FAR_FACTOR 1.1
enum { RUNS_FOR_EACH = 5 };
/* The standard deviation of normal noise, in median absolute deviations. */
#define DEVIATIONS_PER_MAD 1.4826

static double log_median(const struct samples *samples, uint32_t run)
{
    struct samples own = {samples->ns + samples->run_start[run],
                          .len = samples_run_len(samples, run)};
    return log1p(samples_median(&own));
}

static bool partner_was_as_slow(const struct samples *partners, uint32_t run, double slowness)
{
    return partners && fabs(log_median(partners, run) - log1p(samples_median(partners)) -
                            slowness) < log(FAR_FACTOR);
}

/* partners is NULL unless the runs took turns. */
static struct outliers find_outliers(const struct samples *gpu_time, const struct samples *partners)
{
    double *levels = xcalloc(gpu_time->runs, sizeof(*levels));
    ARRAY(double) values = {0};
    for (uint32_t run = 0; run < gpu_time->runs; run++) {
        if (!isnan(levels[run] = log_median(gpu_time, run)))
            array_add(&values, levels[run]);
    }
    double usual = median_in_place(values.items, values.len);
    array_each (value, &values)
        *value = fabs(*value - usual);
    double deviation = DEVIATIONS_PER_MAD * median_in_place(values.items, values.len);

    struct outliers found = {0};
    for (uint32_t run = 0; run < gpu_time->runs; run++) {
        if (fabs(levels[run] - usual) > fmax(FAR_DEVIATIONS * deviation, log(FAR_FACTOR)) &&
            !partner_was_as_slow(partners, run, levels[run] - usual))
            array_add(&found, (struct outlier){run, 100 * expm1(levels[run] - usual)});
    }
    if (found.len * RUNS_FOR_EACH > values.len)
        found.len = 0;
    array_finish(&values);
    free(levels);
    return found;
}

struct outliers outliers_set_aside(struct matching *matching, enum side side, bool in_turns)
{
    struct frame_samples *frames = &matching->frames[side];
    struct outliers found =
        find_outliers(&frames->gpu_time, in_turns ? &matching->frames[!side].gpu_time : NULL);
    array_each (outlier, &found) {
        samples_empty_run(&frames->gpu_time, outlier->run);
        samples_empty_run(&frames->untimed, outlier->run);
        samples_empty_run(&frames->frame_time, outlier->run);
        frames->run_frames[outlier->run] = 0;
        array_each (pass, &matching->passes)
            samples_empty_run(&pass->sides[side].samples, outlier->run);
        array_each (event, &matching->events)
            samples_empty_run(&event->sides[side].samples, outlier->run);
    }
    return found;
}
