#include "compare/stats/run_summaries.h"

#include <float.h>
#include <math.h>

#include "common/array.h"
#include "common/order.h"

/* Each is the mean of a run's sorted samples between two shares. Other load only ever adds time, so
 * on a busy machine the fast frames are the steady ones. */
static const struct {
    const char *name;
    double from, to;
} kinds[SUMMARIES] = {
    [SUMMARY_MEAN] = {"mean", 0, 1},
    [SUMMARY_TRIMMED] = {"trimmed mean", 0.2, 0.8},
    [SUMMARY_FASTER_THREE_QUARTERS] = {"mean of the faster three quarters", 0, 0.75},
    [SUMMARY_FASTER_HALF] = {"mean of the faster half", 0, 0.5},
    [SUMMARY_FASTEST_QUARTER] = {"mean of the fastest quarter", 0, 0.25},
    [SUMMARY_PAIRED_FRAMES] = {"weighted mean of paired frames", 0.2, 0.8},
};

/* A ratio this many times further from the median than the typical one has no weight. The usual
 * choice for one step; on the recordings of turns, 4.5 to 6 do about as well. */
#define UNUSUAL_DISTANCES 5.0

typedef ARRAY(double) scratch;

const char *run_summary_name(enum run_summary summary)
{
    return kinds[summary].name;
}

double *run_summaries_of(const struct run_summaries *summaries, enum run_summary summary,
                         size_t row, enum side side)
{
    return summaries->ns[summary] + row * (summaries->runs[SIDE_A] + summaries->runs[SIDE_B]) +
           (side == SIDE_B ? summaries->runs[SIDE_A] : 0);
}

static void summarise_side(struct run_summaries *summaries, size_t row, enum side side,
                           const struct samples *samples, scratch *sorted)
{
    for (uint32_t run = 0; run < samples->runs; run++) {
        sorted->len = 0;
        for (uint32_t i = samples->run_start[run]; i < samples->run_start[run + 1]; i++)
            array_add(sorted, samples->ns[i]);
        sort_doubles(sorted->items, sorted->len);
        for (enum run_summary summary = 0; summary < SUMMARIES; summary++)
            run_summaries_of(summaries, summary, row, side)[run] =
                sorted_mean(sorted->items, sorted->len, kinds[summary].from, kinds[summary].to);
        summaries->all_alike &= sorted->len <= 2;
    }
}

static double ratio_of(double a, double b)
{
    return fmax(b, SHORTEST_NS) / fmax(a, SHORTEST_NS);
}

/* Symmetric in the two ratios, as the logarithm is, and cheaper. */
static double ratio_distance(double one, double other)
{
    return fabs(one - other) / (one + other);
}

/* Frame i of one run is set against frame i of its partner, and both count less the more unusual
 * their ratio is (Tukey's biweight, in one step). A disturbance that hit only one of them then
 * counts for nothing. Runs with unequal numbers of samples keep their trimmed means. */
static void pair_frames(struct run_summaries *summaries, size_t row, const struct event *event,
                        scratch *values)
{
    const struct samples *of_a = &event->sides[SIDE_A].samples,
                         *of_b = &event->sides[SIDE_B].samples;
    for (uint32_t run = 0; run < of_a->runs; run++) {
        uint32_t len = samples_run_len(of_a, run);
        if (!len || len != samples_run_len(of_b, run))
            continue;
        const double *a = of_a->ns + of_a->run_start[run], *b = of_b->ns + of_b->run_start[run];
        values->len = 0;
        for (uint32_t i = 0; i < len; i++)
            array_add(values, ratio_of(a[i], b[i]));
        double usual = median_in_place(values->items, len);
        array_each (value, values)
            *value = ratio_distance(*value, usual);
        double limit = fmax(UNUSUAL_DISTANCES * median_in_place(values->items, len), DBL_EPSILON);

        double sums[SIDES] = {0}, weights = 0;
        for (uint32_t i = 0; i < len; i++) {
            double distance = ratio_distance(ratio_of(a[i], b[i]), usual) / limit;
            double weight = pow(fmax(1 - distance * distance, 0), 2);
            sums[SIDE_A] += weight * a[i];
            sums[SIDE_B] += weight * b[i];
            weights += weight;
        }
        for (enum side side = SIDE_A; side < SIDES; side++)
            run_summaries_of(summaries, SUMMARY_PAIRED_FRAMES, row, side)[run] =
                sums[side] / weights;
    }
}

static void allocate(struct run_summaries *summaries)
{
    for (size_t i = 0; i < SUMMARIES; i++)
        summaries->ns[i] = xcalloc(
            summaries->count, (summaries->runs[SIDE_A] + summaries->runs[SIDE_B]) * sizeof(double));
}

static void summarise(struct run_summaries *summaries, size_t row, const struct event *event,
                      scratch *values)
{
    for (enum side side = SIDE_A; side < SIDES; side++)
        summarise_side(summaries, row, side, &event->sides[side].samples, values);
    if (summaries->paired)
        pair_frames(summaries, row, event, values);
}

void run_summaries_init(struct run_summaries *summaries, const struct test *tests, size_t count)
{
    *summaries = (struct run_summaries){count, .paired = tests->design.evidence == EVIDENCE_PAIRED,
                                        .all_alike = true};
    for (int side = 0; side < SIDES; side++)
        summaries->runs[side] = tests->finding->event.sides[side].samples.runs;
    allocate(summaries);
    scratch values = {0};
    for (size_t row = 0; row < count; row++)
        summarise(summaries, row, &tests[row].finding->event, &values);
    array_finish(&values);
}

/* What the summary takes off the gaps in each run, A's and then B's, beyond what it takes off in
 * A's average run. Unlike a pass, they may be zero in most frames, so they cannot be scaled back.
 */
static double *excess_of_gaps(const struct run_summaries *whole, enum run_summary summary,
                              const struct event *gaps)
{
    struct run_summaries own = *whole;
    scratch values = {0};
    allocate(&own);
    if (gaps)
        summarise(&own, 0, gaps, &values);
    uint32_t runs = own.runs[SIDE_A] + own.runs[SIDE_B];
    double *excess = xcalloc(runs, sizeof(*excess)), usual = 0, used = 0;
    for (uint32_t run = 0; run < runs; run++) {
        excess[run] = own.ns[SUMMARY_MEAN][run] - own.ns[summary][run];
        if (run < own.runs[SIDE_A] && !isnan(excess[run]))
            usual += (excess[run] - usual) / ++used;
    }
    for (uint32_t run = 0; run < runs; run++)
        excess[run] = isnan(excess[run]) ? 0 : excess[run] - usual;
    array_finish(&values);
    run_summaries_finish(&own);
    return excess;
}

void run_summaries_compose(struct run_summaries *summaries, enum run_summary summary,
                           const struct findings *parts, const struct event *gaps)
{
    double *scales = xcalloc(parts->len, sizeof(*scales));
    for (size_t i = 0; i < parts->len; i++)
        scales[i] = finding_run_scale(parts->items[i]);
    double *excesses = excess_of_gaps(summaries, summary, gaps), *excess = excesses;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < summaries->runs[side]; run++) {
            double measured = 0, steady = 0,
                   whole = run_summaries_of(summaries, SUMMARY_MEAN, 0, side)[run];
            for (size_t i = 0; i < parts->len; i++) {
                const struct finding *part = parts->items[i];
                const struct samples *samples = &part->event.sides[side].samples;
                double count = samples_run_len(samples, run) / part->run_frames[side][run];
                measured += count > 0 ? count * samples_run_mean(samples, run) : 0;
                steady += count > 0 ? count * scales[i] * part->run_ns[side][run] : 0;
            }
            /* Parts that overlap add up to more than the whole, and so does what is taken off them.
             */
            run_summaries_of(summaries, summary, 0, side)[run] =
                whole - (measured - steady) * whole / fmax(measured, whole) - *excess++;
        }
    }
    summaries->all_alike = false;
    free(excesses);
    free(scales);
}

void run_summaries_tabulate(const struct run_summaries *summaries, enum run_summary summary,
                            struct log_table *table)
{
    log_table_init(table, summaries->count, summaries->runs, summaries->paired);
    for (size_t row = 0; row < summaries->count; row++)
        log_table_set_row(table, row,
                          (double *const[]){run_summaries_of(summaries, summary, row, SIDE_A),
                                            run_summaries_of(summaries, summary, row, SIDE_B)});
}

void run_summaries_finish(struct run_summaries *summaries)
{
    for (size_t i = 0; i < SUMMARIES; i++)
        free(summaries->ns[i]);
}
