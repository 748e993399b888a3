/*
 * The frames of one run are not independent, so each run gives one number, its cell, and the error
 * of a change is the scatter of the cells. A finding has two rows of cells. The plain row is of its
 * means. The steady row leaves out unusual frames, and the noise that a run's passes share. The
 * steady row is tested, unless what it left out is not noise, or it is far the blunter.
 */
#include "compare/stats/between_runs.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"

/* In median deviations: where Tukey's biweight ends (Mosteller and Tukey, 1977). */
#define BIWEIGHT_REACH 6
/* Separate gathers drift apart by about the noise of one run, however many runs they have. A change
 * between them must pass Shewhart's limit for that noise. */
#define DRIFT_DEVIATIONS 3
/* Values that agree to the last digit show the clock's resolution, not an absence of noise. */
#define LEAST_DEVIATION 1e-6
/* With fewer passes, one that changed could pass for the typical one. */
enum { FEWEST_TO_SHARE = 6 };

/* A row has a cell for each run of A and then of B. In a pair, A's cell is 0 and B's is measured
 * against A's run. */
struct cell {
    double value; /* a logarithm; NAN for a run without samples */
    double weight;
    double variance; /* that its own frames give it; 0 or NAN if that is not known */
};

typedef ARRAY(double) scratch;

static size_t row_length(const struct design *design)
{
    return (size_t)design->runs[SIDE_A] + design->runs[SIDE_B];
}

static void subtract_row(struct cell *row, const struct cell *other, const struct design *design)
{
    for (size_t i = 0; i < row_length(design); i++)
        row[i].value -= other[i].value;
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
    double variance = 0, least = 0, scale = 0;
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
            double share = cell->weight / weights, pull = share * (cell->value - mean);
            variance += isnan(pull) ? 0 : pull * pull / (1 - share);
            least += design->in_turns && cell->variance > 0 ? share * share * cell->variance : 0;
        }
        estimate.value += side == SIDE_B ? mean : -mean;
        estimate.freedom = fmin(estimate.freedom, count - 1);
        scale += 1 / count;
    }
    /* A few runs can agree better than their frames allow, but only by luck (Knapp and Hartung). */
    estimate.error = fmax(sqrt(fmax(variance, least)), LEAST_DEVIATION);
    if (design->evidence != EVIDENCE_PAIRED)
        estimate.drift = DRIFT_DEVIATIONS * sqrt(variance / scale);
    return estimate;
}

static bool is_noise(const struct cell *row, const struct design *design)
{
    struct estimate estimate = estimate_of_row(row, design);
    return !(fabs(estimate.value) > estimate_reach(estimate, NOISE_LEVEL));
}

/* ---- The plain row ---- */

/* Each cell is how far its run pulls its side's mean, so that the row's mean is the ratio of the
 * two means (the delta method). Returns its estimate. */
static struct estimate fill_plain_row(struct cell *row, const struct event *event,
                                      const struct design *design)
{
    double means[SIDES];
    struct cell *of_b = row + design->runs[SIDE_A];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct samples *samples = &event->sides[side].samples;
        means[side] = samples_mean(samples);
        for (uint32_t run = 0; run < design->runs[side]; run++)
            (side == SIDE_A ? row : of_b)[run] = (struct cell){
                (samples_run_mean(samples, run) - means[side]) / fmax(means[side], SHORTEST_NS),
                .weight = samples_run_len(samples, run)};
    }
    double ratio = log_ratio(means[SIDE_A], means[SIDE_B]);
    for (uint32_t run = 0; run < design->runs[SIDE_B]; run++) {
        of_b[run].value += ratio;
        if (design->evidence == EVIDENCE_PAIRED) {
            of_b[run].value -= row[run].value;
            row[run] = (struct cell){0, .weight = 1};
        }
    }
    struct estimate estimate = estimate_of_row(row, design);
    estimate.value = ratio;
    return estimate;
}

struct estimate estimate_of_means(const struct samples *a, const struct samples *b,
                                  const struct design *design)
{
    struct cell *row = xcalloc(row_length(design), sizeof(*row));
    struct estimate estimate =
        fill_plain_row(row, &(struct event){.sides = {{.samples = *a}, {.samples = *b}}}, design);
    free(row);
    return estimate;
}

/* ---- The steady row ---- */

/* The mean of some values, where each counts less the further it is from their median.
 * Empties the list. */
static struct cell biweight(scratch *values)
{
    size_t count = values->len;
    if (!count)
        return (struct cell){NAN, .variance = NAN};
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
    return (struct cell){sum / weights, .variance = squares / (weights * weights) +
                                                    LEAST_DEVIATION * LEAST_DEVIATION};
}

/* The least time that any run of either side has at each place of its samples. */
static double *find_floors(const struct event *event)
{
    scratch floors = {0};
    for (const struct event_side *side = event->sides; side < event->sides + SIDES; side++) {
        for (uint32_t run = 0; run < side->samples.runs; run++) {
            const double *ns = side->samples.ns + side->samples.run_start[run];
            for (uint32_t i = 0; i < samples_run_len(&side->samples, run); i++) {
                if (i == floors.len)
                    array_add(&floors, INFINITY);
                floors.items[i] = fmin(floors.items[i], fmax(ns[i], SHORTEST_NS));
            }
        }
    }
    return floors.items;
}

/* The logarithms of B over A, for the frames that both runs of a pair have. With floors, each is
 * followed by its load: the product of how far its two frames lie above theirs. */
static void add_frame_ratios(scratch *values, const struct event *event, uint32_t run,
                             const double *floors)
{
    const struct samples *a = &event->sides[SIDE_A].samples, *b = &event->sides[SIDE_B].samples;
    bool numbered = a->frame && b->frame;
    for (uint32_t i = a->run_start[run], k = b->run_start[run];
         i < a->run_start[run + 1] && k < b->run_start[run + 1];) {
        int order = numbered ? ORDER(a->frame[i], b->frame[k]) : 0;
        if (!order)
            array_add(values, log_ratio(a->ns[i], b->ns[k]));
        if (!order && floors)
            array_add(values, fmax(a->ns[i], SHORTEST_NS) / floors[i - a->run_start[run]] *
                                  fmax(b->ns[k], SHORTEST_NS) / floors[k - b->run_start[run]]);
        i += order <= 0;
        k += order >= 0;
    }
}

/* As biweight, for ratios with their loads. Other work on the machine only adds time, so a ratio is
 * wrong by no more than its load exceeds the least one, whichever side is B. The lower quartile of
 * that excess stands for the noise that quiet frames have too. */
static struct cell mean_of_quiet(scratch *values)
{
    size_t count = values->len / 2;
    if (!count)
        return (struct cell){NAN, .variance = NAN};
    array_reserve(values, 3 * count);
    values->len = 0;
    double *pairs = values->items, *weights = pairs + 2 * count, sum = 0, mean = 0, variance = 0;
    for (size_t i = 0; i < count; i++)
        weights[i] = pairs[2 * i + 1];
    sort_doubles(weights, count);
    double least = *weights,
           quiet = sorted_quantile(weights, count, 0.25) - least + LEAST_DEVIATION;
    for (size_t i = 0; i < count; i++) {
        sum += weights[i] = 1 / (pow(quiet, 2) + pow(pairs[2 * i + 1] - least, 2));
        mean += (pairs[2 * i] - mean) * weights[i] / sum;
    }
    for (size_t i = 0; i < count; i++) {
        double share = weights[i] / sum, pull = share * (pairs[2 * i] - mean);
        variance += share < 1 ? pull * pull / (1 - share) : 0;
    }
    return (struct cell){mean, .variance = variance + LEAST_DEVIATION * LEAST_DEVIATION};
}

/* Its cells have no weights yet. A whole frame is so long that other work may spoil
 * most of them, and the median then no longer shows which are usual. */
static void fill_steady_row(struct cell *row, const struct finding *finding, scratch *values)
{
    const struct event *event = &finding->event;
    bool paired = finding->evidence == EVIDENCE_PAIRED;
    double *floors =
        paired && finding->design->in_turns && !event->kind ? find_floors(event) : NULL;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct samples *samples = &event->sides[side].samples;
        for (uint32_t run = 0; run < finding->design->runs[side]; run++) {
            if (paired && side == SIDE_B)
                add_frame_ratios(values, event, run, floors);
            for (uint32_t i = samples->run_start[run]; !paired && i < samples->run_start[run + 1];
                 i++)
                array_add(values, log_ratio(finding->median_ns[SIDE_A], samples->ns[i]));
            *row++ = paired && side == SIDE_A ? (struct cell){0, .variance = NAN}
                     : floors                 ? mean_of_quiet(values)
                                              : biweight(values);
        }
    }
    free(floors);
}

/* In turns, a run whose frames agree tells more than one that other load disturbed. Half the
 * typical variance is added to each, so that no run counts for more than three typical ones. */
static void weigh_row(struct cell *row, const struct design *design, scratch *values)
{
    for (size_t i = 0; i < row_length(design); i++)
        add_if_known(values, row[i].variance);
    double typical = gsl_stats_median(values->items, 1, values->len);
    values->len = 0;
    for (size_t i = 0; i < row_length(design); i++)
        row[i].weight =
            design->in_turns && !isnan(row[i].variance) ? 1 / (row[i].variance + typical / 2) : 1;
}

/* Clocks, temperature and other load move all the passes of a run alike. Each pass's own change is
 * taken off its cells first, so that those which did change cannot drag the rest. */
static void fill_shared_row(struct cell *shared, const struct cell *rows, size_t count,
                            const struct design *design, scratch *values)
{
    size_t length = row_length(design);
    double *changes = xcalloc(count, sizeof(*changes));
    for (size_t i = 0; i < count; i++) {
        changes[i] = estimate_of_row(rows + i * length, design).value;
        add_if_known(values, changes[i]);
    }
    double typical = biweight(values).value;
    for (size_t run = 0; run < length; run++) {
        for (size_t i = 0; i < count; i++)
            add_if_known(values, rows[i * length + run].value -
                                     (run < design->runs[SIDE_A] ? 0 : changes[i] - typical));
        shared[run] = (struct cell){biweight(values).value, .weight = 1};
    }
    free(changes);
}

/* ---- From the rows to a p-value ---- */

/* A pass's distributions must differ too. On frames, the KS test is blind to a rare hitch and to a
 * small change among very unequal frames, and is then made on the runs. The two runs of a pair lie
 * equally far to either side of their middle. */
static bool distributions_differ(struct finding *finding, const struct cell *row)
{
    if (!finding->event.kind || finding->ks.pvalue < KS_LEVEL + KS_ROUNDING)
        return true;
    const uint32_t *runs = finding->design->runs;
    const struct cell *of_b = row + runs[SIDE_A];
    scratch a = {0}, b = {0};
    for (uint32_t run = 0; run < runs[SIDE_A]; run++)
        add_if_known(&a, finding->evidence == EVIDENCE_PAIRED ? -of_b[run].value : row[run].value);
    for (uint32_t run = 0; run < runs[SIDE_B]; run++)
        add_if_known(&b, of_b[run].value);
    sort_doubles(a.items, a.len);
    sort_doubles(b.items, b.len);
    struct ks ks = ks_test(a.items, a.len, b.items, b.len);
    array_finish(&a);
    array_finish(&b);
    finding->ks_of_runs = ks.pvalue < KS_LEVEL + KS_ROUNDING;
    finding->ks = finding->ks_of_runs ? ks : finding->ks;
    return finding->ks_of_runs;
}

/* The test has its steady estimate, less shared if that is given. A pass also stands out when all
 * the others moved, so it must then pass at alone_level without them. work has room for two rows.
 */
static void test_finding(struct finding *finding, struct cell *steady, const struct cell *shared,
                         struct cell *work, double alone_level, double alpha)
{
    const struct design *design = finding->design;
    struct test *test = &finding->test;
    test->means = fill_plain_row(work, &finding->event, design);
    struct cell *left_out = work + row_length(design);
    memcpy(left_out, work, row_length(design) * sizeof(*work));
    subtract_row(left_out, steady, design);
    /* Frames that fall into two groups, as with a stall in every other one, have no usual ratio.
     * Their steady row is then far blunter than the plain one. */
    bool is_steady = is_noise(left_out, design) && test->tested.error <= 2 * test->means.error;
    test->tested = is_steady ? test->tested : test->means;
    test->adjusted = is_steady && shared;
    test->pvalue = estimate_pvalue(test->tested);
    if (test->pvalue >= alpha)
        return;

    bool stands_alone = true;
    if (test->adjusted) {
        struct estimate alone = estimate_of_row(steady, design);
        alone.drift = 0;
        stands_alone = alone.value * test->tested.value > 0 && estimate_pvalue(alone) < alone_level;
        subtract_row(steady, shared, design);
    }
    if (!stands_alone || !distributions_differ(finding, is_steady ? steady : work))
        test->pvalue = 1;
}

void findings_test_runs(const struct tested_findings *findings, double alpha)
{
    const struct design *design = findings->items[0]->design;
    size_t length = row_length(design), count = findings->len;
    struct cell *rows = xcalloc(count + 3, length * sizeof(*rows));
    struct cell *shared = rows + count * length, *work = shared + length;
    struct estimate *estimates = xcalloc(count, sizeof(*estimates));
    scratch values = {0};
    for (size_t i = 0; i < count; i++) {
        fill_steady_row(rows + i * length, findings->items[i], &values);
        weigh_row(rows + i * length, design, &values);
    }
    fill_shared_row(shared, rows, count, design, &values);
    bool adjusts = count >= FEWEST_TO_SHARE && is_noise(shared, design);
    for (size_t i = 0; i < count; i++) {
        memcpy(work, rows + i * length, length * sizeof(*work));
        if (adjusts)
            subtract_row(work, shared, design);
        estimates[i] = estimate_of_row(work, design);
    }
    /* Passes that still share their noise have nothing new to tell each other about it. */
    if (adjusts)
        estimates_moderate(estimates, count);
    /* Where many passes stand out, it may well be the others that moved. */
    size_t standing_out = 0;
    for (size_t i = 0; i < count; i++)
        standing_out += fabs(estimates[i].value) > estimate_reach(estimates[i], NOISE_LEVEL);
    double alone_level = standing_out > 1 + count / FEWEST_TO_SHARE ? NOISE_LEVEL : 2 * alpha;
    for (size_t i = 0; i < count; i++) {
        findings->items[i]->test.tested = estimates[i];
        test_finding(findings->items[i], rows + i * length, adjusts ? shared : NULL, work,
                     alone_level, alpha);
    }
    array_finish(&values);
    free(estimates);
    free(rows);
}

void finding_test_by_parts(struct finding *whole, const struct findings *parts, double alpha)
{
    const struct design *design = whole->design;
    size_t length = row_length(design);
    double sum_ns = 0;
    array_each (part, parts)
        sum_ns += finding_per_frame(*part, SIDE_B) * (*part)->mean_ns[SIDE_B];
    if (!design->in_turns || whole->evidence != EVIDENCE_PAIRED ||
        !(fabs(sum_ns / whole->mean_ns[SIDE_B] - 1) < RUN_NOISE_PERCENT / 100))
        return;

    struct cell *row = xcalloc(3, length * sizeof(*row)), *plain = row + length;
    struct cell *steady = plain + length;
    scratch values = {0};
    fill_plain_row(row, &whole->event, design);
    for (size_t i = 0; i < length; i++)
        row[i].variance = i < design->runs[SIDE_A] || isnan(row[i].value) ? NAN : 0;
    array_each (part, parts) {
        double share =
            finding_per_frame(*part, SIDE_B) * (*part)->mean_ns[SIDE_B] / whole->mean_ns[SIDE_B];
        fill_plain_row(plain, &(*part)->event, design);
        fill_steady_row(steady, *part, &values);
        for (size_t i = design->runs[SIDE_A]; i < length; i++) {
            if (isnan(steady[i].value))
                continue;
            row[i].value += share * (steady[i].value - plain[i].value);
            row[i].variance += share * share * steady[i].variance;
        }
    }
    weigh_row(row, design, &values);
    whole->test.tested = estimate_of_row(row, design);
    test_finding(whole, row, NULL, plain, alpha, alpha);
    array_finish(&values);
    free(row);
}

void finding_test_with(struct finding *finding, const struct finding *second)
{
    struct estimate both = {0}, gap = {0};
    estimate_add(&both, 0.5, finding->test.tested);
    estimate_add(&both, 0.5, second->test.tested);
    estimate_add(&gap, 1, finding->test.tested);
    estimate_add(&gap, -1, second->test.tested);
    /* This is a second chance of a verdict, so its p-value counts twice. */
    if (finding->evidence == EVIDENCE_PAIRED && both.value * finding->test.tested.value > 0 &&
        fabs(gap.value) <= estimate_reach(gap, NOISE_LEVEL))
        finding->test.pvalue = fmin(finding->test.pvalue, 2 * estimate_pvalue(both));
}
