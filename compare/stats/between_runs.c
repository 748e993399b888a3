/*
 * The frames of one run are not independent, so each run gives one number, its cell, and the error
 * of a change is the scatter of the cells. A finding has two rows of cells. The plain row is of its
 * means. The steady row leaves out unusual frames, and the noise that a run's passes share. The
 * steady row is tested, unless what it left out is not noise.
 */
#include "compare/stats/between_runs.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"

/* Tukey's biweight gives no weight beyond this many median deviations (Mosteller and Tukey, 1977).
 */
#define BIWEIGHT_REACH 6
/* Separate gathers drift apart by about the noise of one run. A change between them must pass
 * Shewhart's limit for that noise. */
#define DRIFT_DEVIATIONS 3
/* What is left out counts as noise unless it differs between the sides at this share of alpha. */
#define NOISE_SHARE 0.2
/* With fewer passes, one that changed could pass for the typical one. */
enum { FEWEST_TO_SHARE = 6 };
/* Values that agree to the last digit show the clock's resolution, not an absence of noise. */
#define LEAST_DEVIATION 1e-6

/* A logarithm for each run of A and then of B; NAN for a run without samples. In a pair, A's cell
 * is 0 and B's is measured against A's run. */
struct cell {
    double value, weight;
};

typedef ARRAY(double) scratch;

static size_t row_length(const struct design *design)
{
    return (size_t)design->runs[SIDE_A] + design->runs[SIDE_B];
}

static void add_if_known(scratch *values, double value)
{
    if (!isnan(value))
        array_add(values, value);
}

/* ---- The test ---- */

/* B's weighted mean less A's, with Welch's error. For pairs, that is the paired t test. The degrees
 * of freedom are the smaller side's, which hold whichever side is noisier. */
static struct estimate estimate_of_row(const struct cell *row, const struct design *design)
{
    struct estimate estimate = {.freedom = INFINITY};
    double variance = 0, scale = 0;
    for (enum side side = SIDE_A; side < SIDES; row += design->runs[side++]) {
        double count = 0, weights = 0, mean = 0;
        for (const struct cell *cell = row; cell < row + design->runs[side]; cell++) {
            if (isnan(cell->value))
                continue;
            count++;
            weights += cell->weight;
            mean += (cell->value - mean) * cell->weight / weights;
        }
        if (count < FEWEST_RUNS)
            return (struct estimate){NAN, NAN, NAN, 0};
        /* The weights are not trusted to give the error: it is MacKinnon and White's HC2. */
        for (const struct cell *cell = row; cell < row + design->runs[side]; cell++) {
            double share = cell->weight / weights;
            variance += isnan(cell->value) ? 0 : pow(share * (cell->value - mean), 2) / (1 - share);
        }
        estimate.value += side == SIDE_B ? mean : -mean;
        estimate.freedom = fmin(estimate.freedom, count - 1);
        scale += 1 / count;
    }
    estimate.error = fmax(sqrt(variance), LEAST_DEVIATION);
    if (design->evidence != EVIDENCE_PAIRED)
        estimate.drift = DRIFT_DEVIATIONS * sqrt(variance / scale);
    return estimate;
}

static bool is_noise(const struct cell *row, const struct design *design, double alpha)
{
    struct estimate estimate = estimate_of_row(row, design);
    return !(fabs(estimate.value) > estimate_reach(estimate, alpha));
}

/* ---- The plain row ---- */

/* Each cell is how far its run pulls its side's mean, so that the row's estimate is exactly the
 * ratio of the two means (the delta method for a clustered mean). */
static void fill_plain_row(struct cell *row, const struct samples *const samples[SIDES],
                           const struct design *design)
{
    double means[SIDES] = {samples_mean(samples[SIDE_A]), samples_mean(samples[SIDE_B])};
    double ratio = log_ratio(means[SIDE_A], means[SIDE_B]);
    struct cell *of_b = row + design->runs[SIDE_A];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < design->runs[side]; run++) {
            double count = samples_run_len(samples[side], run);
            double pull = count ? (samples_run_mean(samples[side], run) - means[side]) /
                                      fmax(means[side], SHORTEST_NS)
                                : NAN;
            (side == SIDE_A ? row : of_b)[run] =
                (struct cell){pull + (side == SIDE_B ? ratio : 0), count};
        }
    }
    for (uint32_t run = 0; design->evidence == EVIDENCE_PAIRED && run < design->runs[SIDE_A];
         run++) {
        of_b[run].value -= row[run].value;
        row[run].value = 0;
    }
}

struct estimate estimate_of_means(const struct samples *a, const struct samples *b,
                                  const struct design *design)
{
    struct cell *row = xcalloc(row_length(design), sizeof(*row));
    fill_plain_row(row, (const struct samples *const[]){a, b}, design);
    struct estimate estimate = estimate_of_row(row, design);
    estimate.value = log_ratio(samples_mean(a), samples_mean(b));
    free(row);
    return estimate;
}

/* ---- The steady row ---- */

/* The mean of some values, where each counts less the further it is from their median, and the
 * variance of that mean. NAN if there are none. Empties the list. */
static double biweight(scratch *values, double *variance)
{
    size_t count = values->len;
    array_reserve(values, 2 * count);
    values->len = 0;
    double *items = values->items, *distances = items + count, sum = 0, squares = 0, weights = 0;
    double median = gsl_stats_median(items, 1, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(items[i] - median);
    double reach = BIWEIGHT_REACH * fmax(gsl_stats_median(distances, 1, count), LEAST_DEVIATION);
    for (size_t i = 0; i < count; i++) {
        double distance = items[i] - median, near = 1 - distance * distance / (reach * reach);
        double weight = near > 0 ? near * near : 0;
        sum += weight * items[i];
        squares += weight * distance * distance;
        weights += weight;
    }
    *variance = squares / (weights * weights) + LEAST_DEVIATION * LEAST_DEVIATION;
    return count ? sum / weights : NAN;
}

static uint32_t frame_of(const struct samples *samples, uint32_t run, uint32_t i)
{
    return samples->frame ? samples->frame[i] : i - samples->run_start[run];
}

/* The logarithms of B over A, for the frames that both runs of a pair have. */
static void add_frame_ratios(scratch *values, const struct event *event, uint32_t run)
{
    const struct samples *a = &event->sides[SIDE_A].samples, *b = &event->sides[SIDE_B].samples;
    for (uint32_t i = a->run_start[run], k = b->run_start[run];
         i < a->run_start[run + 1] && k < b->run_start[run + 1];) {
        uint32_t in_a = frame_of(a, run, i), in_b = frame_of(b, run, k);
        if (in_a == in_b)
            array_add(values, log_ratio(a->ns[i], b->ns[k]));
        i += in_a <= in_b;
        k += in_b <= in_a;
    }
}

/* A run whose frames agree tells more than one that other load disturbed. To its variance is added
 * half that of the typical run, so that no run counts for more than three such runs. */
static void fill_steady_row(struct cell *row, const struct finding *finding, scratch *values)
{
    const struct design *design = finding->design;
    bool paired = design->evidence == EVIDENCE_PAIRED;
    struct cell *cell = row;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct samples *samples = &finding->event.sides[side].samples;
        for (uint32_t run = 0; run < design->runs[side]; run++, cell++) {
            if (paired && side == SIDE_B)
                add_frame_ratios(values, &finding->event, run);
            for (uint32_t i = samples->run_start[run]; !paired && i < samples->run_start[run + 1];
                 i++)
                array_add(values, log_ratio(finding->median_ns[SIDE_A], samples->ns[i]));
            cell->value = biweight(values, &cell->weight);
        }
    }
    for (cell = row; cell < row + row_length(design); cell++)
        add_if_known(values, cell->weight);
    double typical = gsl_stats_median(values->items, 1, values->len);
    values->len = 0;
    for (size_t i = 0; i < row_length(design); i++) {
        row[i].weight = 1 / (row[i].weight + typical / 2);
        if (paired && i < design->runs[SIDE_A])
            row[i] = (struct cell){0, 1};
    }
}

/* Clocks, temperature and other load move all the passes of a run alike. Each pass's own change is
 * taken off its cells first, so that those which did change cannot drag the rest. */
static void fill_shared_row(struct cell *shared, const struct cell *rows, size_t count,
                            const struct design *design, scratch *values)
{
    size_t length = row_length(design);
    double *changes = xcalloc(count, sizeof(*changes)), deviation;
    for (size_t i = 0; i < count; i++)
        add_if_known(values, changes[i] = estimate_of_row(rows + i * length, design).value);
    double typical = biweight(values, &deviation);
    for (size_t run = 0; run < length; run++) {
        for (size_t i = 0; i < count; i++)
            add_if_known(values, rows[i * length + run].value -
                                     (run < design->runs[SIDE_A] ? 0 : changes[i] - typical));
        shared[run] = (struct cell){biweight(values, &deviation), 1};
    }
    free(changes);
}

/* ---- From the rows to a p-value ---- */

static void subtract_row(struct cell *row, const struct cell *other, size_t length)
{
    for (size_t i = 0; i < length; i++)
        row[i].value -= other[i].value;
}

/* The two runs of a pair lie half their ratio to either side of their own middle. */
static struct ks ks_of_runs(const struct cell *row, const struct design *design)
{
    scratch values[SIDES] = {{0}};
    for (size_t i = 0; i < row_length(design); i++) {
        bool of_b = i >= design->runs[SIDE_A], paired = design->evidence == EVIDENCE_PAIRED;
        double value = paired && !of_b ? -row[i + design->runs[SIDE_A]].value : row[i].value;
        add_if_known(&values[of_b], value);
    }
    for (enum side side = SIDE_A; side < SIDES; side++)
        sort_doubles(values[side].items, values[side].len);
    struct ks ks =
        ks_test(values[SIDE_A].items, values[SIDE_A].len, values[SIDE_B].items, values[SIDE_B].len);
    array_finish(&values[SIDE_A]);
    array_finish(&values[SIDE_B]);
    return ks;
}

/* A pass's distributions must differ too. On frames, the KS test is blind to a rare hitch and to a
 * small change among very unequal frames, and is then made on the runs. */
static bool distributions_differ(struct finding *finding, const struct cell *row)
{
    if (!finding->event.kind || finding->ks.pvalue < KS_LEVEL + KS_ROUNDING)
        return true;
    struct ks ks = ks_of_runs(row, finding->design);
    finding->ks_of_runs = ks.pvalue < KS_LEVEL + KS_ROUNDING;
    finding->ks = finding->ks_of_runs ? ks : finding->ks;
    return finding->ks_of_runs;
}

/* A pass also stands out when all the others moved, so its own change must show without them. */
static bool shows_unadjusted(struct estimate whole, double adjusted, double alpha)
{
    whole.drift = 0;
    return whole.value * adjusted > 0 && fabs(whole.value) > estimate_reach(whole, 2 * alpha);
}

/* plain has room for two rows. */
static void test_finding(struct finding *finding, struct cell *steady, const struct cell *shared,
                         struct cell *plain, double alpha)
{
    const struct design *design = finding->design;
    const struct event_side *sides = finding->event.sides;
    struct test *test = &finding->test;
    size_t length = row_length(design);
    fill_plain_row(plain,
                   (const struct samples *const[]){&sides[SIDE_A].samples, &sides[SIDE_B].samples},
                   design);
    test->means = estimate_of_row(plain, design);
    test->means.value = log_ratio(finding->mean_ns[SIDE_A], finding->mean_ns[SIDE_B]);

    struct cell *left_out = memcpy(plain + length, plain, length * sizeof(*plain));
    subtract_row(left_out, steady, length);
    bool is_steady = !isnan(test->tested.error) && is_noise(left_out, design, NOISE_SHARE * alpha);
    if (!is_steady)
        test->tested = test->means;
    test->adjusted = is_steady && shared;
    test->pvalue = estimate_pvalue(test->tested);
    if (test->adjusted && test->pvalue < alpha) {
        if (!shows_unadjusted(estimate_of_row(steady, design), test->tested.value, alpha))
            test->pvalue = 1;
        subtract_row(steady, shared, length);
    }
    if (test->pvalue < alpha && !distributions_differ(finding, is_steady ? steady : plain))
        test->pvalue = 1;
}

void findings_test_runs(struct finding *findings, size_t count, double alpha)
{
    const struct design *design = findings->design;
    size_t length = row_length(design), tested = 0;
    struct cell *rows = xcalloc(count + 3, length * sizeof(*rows));
    struct cell *shared = rows + count * length, *work = shared + length;
    struct finding **of_row = xcalloc(count, sizeof(*of_row));
    struct estimate *estimates = xcalloc(count, sizeof(*estimates));
    scratch values = {0};
    for (struct finding *finding = findings; finding < findings + count; finding++) {
        if (finding->test.family == FAMILY_NONE)
            continue;
        fill_steady_row(rows + tested * length, finding, &values);
        of_row[tested++] = finding;
    }

    fill_shared_row(shared, rows, tested, design, &values);
    bool adjusts = tested >= FEWEST_TO_SHARE && is_noise(shared, design, NOISE_SHARE * alpha);
    for (size_t i = 0; i < tested; i++) {
        memcpy(work, rows + i * length, length * sizeof(*work));
        if (adjusts)
            subtract_row(work, shared, length);
        estimates[i] = estimate_of_row(work, design);
    }
    estimates_moderate(estimates, tested);
    for (size_t i = 0; i < tested; i++) {
        of_row[i]->test.tested = estimates[i];
        test_finding(of_row[i], rows + i * length, adjusts ? shared : NULL, work, alpha);
    }
    array_finish(&values);
    free(estimates);
    free(of_row);
    free(rows);
}
