/* Sums of findings. The events of a workload share their runs, and so their noise: they are added
 * up run by run. Workloads run apart, so their variances add. */
#include <math.h>

#include "common/array.h"
#include "common/map.h"
#include "compare/stats/run_model.h"
#include "compare/stats/verdict.h"

/* Events without an interval may hold this share of the time before the total loses its own. */
#define MOST_UNKNOWN_SHARE 0.05

/* The findings of one workload. */
struct part {
    uint32_t runs[SIDES];
    bool paired;
    double a_ns;
    double *run_ns[SIDES];
    bool *ran[SIDES];
};

struct sum {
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
    uint32_t *place = map_slot(&sum->places, hash_number(0, (uintptr_t)finding->event.workload));
    if (*place == MAP_NONE) {
        *place = (uint32_t)sum->parts.len;
        struct part part = {.paired = finding->evidence == EVIDENCE_PAIRED};
        for (int side = 0; side < SIDES; side++) {
            part.runs[side] = finding->event.sides[side].samples.runs;
            part.run_ns[side] = xcalloc(part.runs[side], sizeof(double));
            part.ran[side] = xcalloc(part.runs[side], sizeof(bool));
        }
        array_add(&sum->parts, part);
    }
    return &sum->parts.items[*place];
}

/* What stands for a run in the finding's change. */
static double run_time(const struct finding *finding, int side, uint32_t run)
{
    return finding->test.by_mean ? samples_run_mean(&finding->event.sides[side].samples, run)
                                 : finding->run_ns[side][run];
}

/* A run that lacks the event gets its usual time, so that every run sums the same events. */
static void add_runs(struct part *part, const struct finding *finding)
{
    for (int side = 0; side < SIDES; side++) {
        double usual = 0;
        for (uint32_t run = 0; run < part->runs[side]; run++) {
            double ns = run_time(finding, side, run);
            usual += isnan(ns) ? 0 : ns / finding->runs[side];
        }
        for (uint32_t run = 0; run < part->runs[side]; run++) {
            double ns = run_time(finding, side, run);
            part->run_ns[side][run] += isnan(ns) ? usual : ns;
            part->ran[side][run] |= !isnan(ns);
        }
    }
    part->a_ns += finding->change.ns[SIDE_A];
}

static void add_finding(struct sum *sum, const struct finding *finding)
{
    const struct change *change = &finding->change;
    if (isnan(change->low_ns)) {
        sum->unknown_ns += change->ns[SIDE_A] + change->ns[SIDE_B];
    } else if (finding->evidence == EVIDENCE_FRAMES) {
        sum->below_ns += change->delta_ns - change->low_ns;
        sum->above_ns += change->high_ns - change->delta_ns;
    } else {
        add_runs(part_of(sum, finding), finding);
        return;
    }
    sum->ns[SIDE_A] += change->ns[SIDE_A];
    sum->ns[SIDE_B] += change->ns[SIDE_B];
}

static void add_part(struct sum *sum, struct part *part)
{
    for (int side = 0; side < SIDES; side++) {
        for (uint32_t run = 0; run < part->runs[side]; run++)
            part->run_ns[side][run] = part->ran[side][run] ? part->run_ns[side][run] : NAN;
    }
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
}

static struct change conclude(const struct sum *sum, const struct criteria *criteria)
{
    double b_ns = sum->ns[SIDE_B], reach = 0;
    if (sum->unknown_ns > MOST_UNKNOWN_SHARE * (sum->ns[SIDE_A] + b_ns))
        return change_from_times(sum->ns, NAN, NAN);
    if (sum->variance > 0) {
        struct estimate estimate = {0, sqrt(sum->variance) / b_ns,
                                    sum->variance * sum->variance / sum->freedom_weight + 1e-9};
        double drift = sum->drift_ns / b_ns;
        reach = fmax(estimate_reach(estimate_with_drift(estimate, drift), criteria->alpha),
                     DRIFT_LIMIT * drift);
    }
    return change_from_times(sum->ns, sum->below_ns - b_ns * expm1(-reach),
                             sum->above_ns + b_ns * expm1(reach));
}

struct total total_of(const struct finding *const *findings, size_t count,
                      const struct criteria *criteria)
{
    struct total total = {.events = count};
    struct sum sum = {0};
    for (size_t i = 0; i < count; i++) {
        total.verdicts[findings[i]->verdict]++;
        if (findings[i]->evidence > total.evidence)
            total.evidence = findings[i]->evidence;
        add_finding(&sum, findings[i]);
    }
    array_each (part, &sum.parts) {
        add_part(&sum, part);
        for (int side = 0; side < SIDES; side++) {
            free(part->run_ns[side]);
            free(part->ran[side]);
        }
    }
    total.change = count ? conclude(&sum, criteria) : change_from_times(sum.ns, NAN, NAN);
    array_finish(&sum.parts);
    map_finish(&sum.places);
    return total;
}
