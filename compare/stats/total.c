#include "compare/stats/total.h"

#include <math.h>

#include "common/array.h"
#include "common/map.h"
#include "compare/stats/log_table.h"

/* Events without an interval may hold this share of the time before the total loses its own. */
#define MOST_UNKNOWN_SHARE 0.05

/* The findings of a workload share their runs, and so their noise: they are added up run by run. */
struct part {
    uint32_t runs[SIDES];
    bool paired;
    double a_ns;
    double *run_ns[SIDES]; /* NAN until some finding has that run */
};

/* Workloads run apart, so their variances add. */
struct sum {
    enum summing summing;
    ARRAY(struct part) parts;
    struct map places;
    double ns[SIDES];
    double variance, freedom_weight; /* Satterthwaite's two sums */
    double drift_ns;                 /* may hit all workloads alike, so it adds up in full */
    double below_ns, above_ns;       /* so may what frames cannot show */
    double unknown_ns;
};

static struct part *part_of(struct sum *sum, const struct finding *finding)
{
    uint32_t *place =
        map_slot(&sum->places, hash_number(0, (uintptr_t)finding->run_frames[SIDE_A]));
    if (*place == MAP_NONE) {
        *place = (uint32_t)sum->parts.len;
        struct part part = {.paired = finding->evidence == EVIDENCE_PAIRED};
        for (int side = 0; side < SIDES; side++) {
            part.runs[side] = finding->workload_runs[side];
            part.run_ns[side] = xcalloc(part.runs[side], sizeof(double));
            for (uint32_t run = 0; run < part.runs[side]; run++)
                part.run_ns[side][run] = finding->run_frames[side][run] > 0 ? 0 : NAN;
        }
        array_add(&sum->parts, part);
    }
    return &sum->parts.items[*place];
}

static double executions(const struct sum *sum, const struct finding *finding, enum side side)
{
    return sum->summing == SUM_PER_FRAME ? finding_per_frame(finding, side) : 1;
}

/* Each once, a run that lacks the finding gets its usual time, so that every run sums the same
 * ones.
 */
static void add_runs(struct sum *sum, const struct finding *finding)
{
    struct part *part = part_of(sum, finding);
    double usual[SIDES] = {finding_usual_run(finding, SIDE_A), finding_usual_run(finding, SIDE_B)};
    double scale = finding_run_scale(finding);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct samples *samples = &finding->event.sides[side].samples;
        for (uint32_t run = 0; run < samples->runs; run++) {
            double count = sum->summing == SUM_PER_FRAME
                               ? samples_run_len(samples, run) / finding->run_frames[side][run]
                               : 1;
            double ns = finding->run_ns[side][run];
            part->run_ns[side][run] += count * scale * (isnan(ns) ? usual[side] : ns);
        }
    }
    part->a_ns +=
        finding->runs[SIDE_A] ? executions(sum, finding, SIDE_A) * finding->mean_ns[SIDE_A] : 0;
}

static void add_finding(struct sum *sum, const struct finding *finding)
{
    const struct change *change = &finding->change;
    bool by_runs = finding->evidence != EVIDENCE_FRAMES;
    if (by_runs && (sum->summing == SUM_PER_FRAME || !isnan(change->low_ns))) {
        add_runs(sum, finding);
        return;
    }
    double ns[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        ns[side] = finding->runs[side] ? executions(sum, finding, side) * change->ns[side] : 0;
        sum->ns[side] += ns[side];
    }
    if (!isnan(change->low_ns)) {
        sum->below_ns += executions(sum, finding, SIDE_B) * (change->delta_ns - change->low_ns);
        sum->above_ns += executions(sum, finding, SIDE_B) * (change->high_ns - change->delta_ns);
    } else if (finding_is_matched(finding)) {
        sum->unknown_ns += ns[SIDE_A] + ns[SIDE_B];
    }
}

static void add_part(struct sum *sum, struct part *part)
{
    struct log_table table;
    log_table_init(&table, 1, part->runs, part->paired);
    log_table_set_row(&table, 0, part->run_ns);
    struct contrast contrast = log_table_contrast(&table, table.cells);
    log_table_finish(&table);

    double b_ns = fmax(part->a_ns, SHORTEST_NS) * exp(contrast.value);
    b_ns = part->a_ns == 0 && contrast.value == 0 ? 0 : b_ns;
    double variance = b_ns * b_ns * contrast.variance * contrast.scale;
    sum->ns[SIDE_A] += part->a_ns;
    sum->ns[SIDE_B] += b_ns;
    sum->variance += variance;
    sum->freedom_weight += variance * variance / contrast.freedom;
    sum->drift_ns += part->paired ? 0 : b_ns * sqrt(contrast.variance);
    free(part->run_ns[SIDE_A]);
    free(part->run_ns[SIDE_B]);
}

static bool lies_within(const struct finding *finding, const struct map *others)
{
    for (const struct finding *outer = finding->outer; outer; outer = outer->outer) {
        if (map_get(others, hash_number(0, (uintptr_t)outer)) != MAP_NONE)
            return true;
    }
    return false;
}

static struct sum add_up(const struct findings *findings, enum summing summing)
{
    struct sum sum = {.summing = summing};
    struct map members = {0};
    bool nested = false;
    array_each (finding, findings)
        nested |= (*finding)->outer != NULL;
    for (size_t i = 0; nested && i < findings->len; i++)
        *map_slot(&members, hash_number(0, (uintptr_t)findings->items[i])) = 0;
    array_each (finding, findings) {
        if (!lies_within(*finding, &members))
            add_finding(&sum, *finding);
    }
    array_each (part, &sum.parts)
        add_part(&sum, part);
    array_finish(&sum.parts);
    map_finish(&sum.places);
    map_finish(&members);
    return sum;
}

/* Without the rounding error of the division, one workload would lose a degree of freedom. */
static double joint_freedom(double variance, double freedom_weight)
{
    return variance * variance / freedom_weight + 1e-9;
}

static struct estimate estimate_of(const struct sum *sum)
{
    double b_ns = fmax(sum->ns[SIDE_B], SHORTEST_NS);
    return (struct estimate){log(b_ns / fmax(sum->ns[SIDE_A], SHORTEST_NS)),
                             sqrt(sum->variance) / b_ns,
                             joint_freedom(sum->variance, sum->freedom_weight)};
}

static struct change change_of(const struct sum *sum, const struct criteria *criteria)
{
    double b_ns = sum->ns[SIDE_B], reach = 0;
    if (sum->unknown_ns > MOST_UNKNOWN_SHARE * (sum->ns[SIDE_A] + b_ns))
        return change_from_times(sum->ns, NAN, NAN);
    if (sum->variance > 0) {
        struct estimate estimate = estimate_of(sum);
        estimate.error = hypot(estimate.error, sum->drift_ns / b_ns);
        reach = fmax(estimate_reach(estimate, criteria->alpha), DRIFT_LIMIT * sum->drift_ns / b_ns);
    }
    return change_from_times(sum->ns, sum->below_ns - b_ns * expm1(-reach),
                             sum->above_ns + b_ns * expm1(reach));
}

struct total total_of(const struct findings *findings, enum summing summing,
                      const struct criteria *criteria)
{
    struct total total = {.events = findings->len};
    array_each (finding, findings) {
        total.verdicts[(*finding)->verdict]++;
        if ((*finding)->evidence > total.evidence)
            total.evidence = (*finding)->evidence;
    }
    struct sum sum = add_up(findings, summing);
    total.change = findings->len ? change_of(&sum, criteria) : change_from_times(sum.ns, NAN, NAN);
    return total;
}

static void begin_test(struct test *test)
{
    test->pvalue = 1;
    test->estimate = (struct estimate){NAN, NAN, NAN};
    test->finding->evidence = test->design.evidence;
    test->finding->run_pvalue = test->finding->detectable_percent = NAN;
    for (int side = 0; side < SIDES; side++)
        test->finding->event.sides[side].present = true;
}

void test_sum_per_frame(struct test *test, const struct findings *findings,
                        const struct criteria *criteria)
{
    struct sum sum = add_up(findings, SUM_PER_FRAME);
    begin_test(test);
    if (sum.variance > 0) {
        test_estimate(test, sum.ns, estimate_of(&sum), sum.drift_ns / sum.ns[SIDE_B], criteria);
    } else {
        test->claim = test->finding->change = change_of(&sum, criteria);
        test->frames_differ = change_is_beyond_run_noise(&test->claim);
    }
}

void test_geometric_mean(struct test *test, const struct test *const *parts, size_t count,
                         const struct criteria *criteria)
{
    double value = 0, variance = 0, freedom_weight = 0, drift = 0, log_a = 0,
           share = 1 / (double)count;
    for (size_t i = 0; i < count; i++) {
        const struct test *part = parts[i];
        const double *ns = part->finding->change.ns;
        double own = pow(share * part->estimate.error, 2);
        log_a += share * log(fmax(ns[SIDE_A], SHORTEST_NS));
        value += share * log(fmax(ns[SIDE_B], SHORTEST_NS) / fmax(ns[SIDE_A], SHORTEST_NS));
        variance += own;
        freedom_weight += own * own / part->estimate.freedom;
        drift += share * part->drift;
        test->design.alpha_share = fmin(test->design.alpha_share, part->design.alpha_share);
        if (part->design.evidence > test->design.evidence)
            test->design.evidence = part->design.evidence;
    }
    begin_test(test);
    struct estimate estimate = {value, sqrt(variance),
                                variance > 0 ? joint_freedom(variance, freedom_weight) : 1};
    test_estimate(test, (const double[]){exp(log_a), exp(log_a + value)}, estimate, drift,
                  criteria);
    for (size_t i = 0; i < count; i++)
        test->frames_differ |= parts[i]->frames_differ && parts[i]->claim.delta_ns * value > 0 &&
                               test->claim.low_ns * test->claim.high_ns > 0;
}
