/* The evidence between runs: which summary stands for a run, and what each event's runs show. */
#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/stats/measure.h"
#include "compare/stats/run_model.h"

/* Each is the mean of a run's sorted samples between two shares. Other load only ever adds time,
 * so on a busy machine the fast frames are the steady ones. */
static const struct summary {
    const char *name;
    double from, to;
} summaries[] = {
    {"trimmed mean", 0.2, 0.8},
    {"mean of the faster three quarters", 0, 0.75},
    {"mean of the faster half", 0, 0.5},
    {"mean of the fastest quarter", 0, 0.25},
};
enum { SUMMARIES = COUNT_OF(summaries) };

/* Each test's share of the chance of a false verdict. */
#define PLAIN_SHARE 0.2
#define MEAN_SHARE 0.1
/* Each event of a crowd has its own chance of passing, though they share most of their noise. */
#define CROWD_SHARE 0.4
/* As DRIFT_LIMIT, for what is left of an event's noise once the shared part is removed. */
#define OWN_DRIFT_LIMIT 2.5

struct study {
    struct finding *findings;
    size_t count;
    uint32_t runs[SIDES];
    bool paired;
    double *run_ns[SUMMARIES]; /* for each event, the runs of A and then of B */
    uint32_t longest_run;
};

static double *run_times(const struct study *study, size_t summary, size_t event, enum side side)
{
    return study->run_ns[summary] + event * (study->runs[SIDE_A] + study->runs[SIDE_B]) +
           (side == SIDE_B ? study->runs[SIDE_A] : 0);
}

static void summarise_runs(struct study *study, size_t event, enum side side)
{
    const struct samples *samples = &study->findings[event].event.sides[side].samples;
    double *copy = xmemdup(samples->ns, samples->len * sizeof(*copy));
    for (uint32_t run = 0; run < samples->runs; run++) {
        double *sorted = copy + samples->run_start[run];
        uint32_t len = samples->run_start[run + 1] - samples->run_start[run];
        sort_doubles(sorted, len);
        for (size_t i = 0; i < SUMMARIES; i++)
            run_times(study, i, event, side)[run] =
                sorted_mean(sorted, len, summaries[i].from, summaries[i].to);
        study->longest_run = len > study->longest_run ? len : study->longest_run;
    }
    free(copy);
}

static void adopt_summary(const struct study *study, size_t summary)
{
    for (size_t event = 0; event < study->count; event++) {
        for (enum side side = SIDE_A; side < SIDES; side++)
            memcpy(study->findings[event].run_ns[side], run_times(study, summary, event, side),
                   study->runs[side] * sizeof(double));
    }
}

static void model_findings(struct run_model *model, const struct study *study)
{
    struct log_table table;
    log_table_init(&table, study->count, study->runs, study->paired);
    for (size_t event = 0; event < study->count; event++)
        log_table_set_row(&table, event, study->findings[event].run_ns);
    run_model_init(model, &table);
    log_table_finish(&table);
}

/* Chosen by the noise within each alias, which says nothing of their difference. Another summary
 * displaces the first only by more than chance explains. */
static size_t choose_summary(struct run_model *best, const struct study *study)
{
    size_t chosen = 0;
    adopt_summary(study, 0);
    model_findings(best, study);
    double to_beat = best->noise - 0.1 - 4 / sqrt(best->freedom) - 6 / best->freedom;
    for (size_t summary = 1; summary < SUMMARIES && study->longest_run > 2; summary++) {
        struct run_model model;
        adopt_summary(study, summary);
        model_findings(&model, study);
        if (model.noise < to_beat) {
            run_model_finish(best);
            *best = model;
            to_beat = model.noise;
            chosen = summary;
        } else {
            run_model_finish(&model);
        }
    }
    adopt_summary(study, chosen);
    return chosen;
}

/* The geometric mean of A's runs; of those with a partner, if enough have one. */
static double typical_ns(const struct finding *finding, enum side side, bool paired_only)
{
    double sum = 0, count = 0, longest = 0;
    for (uint32_t run = 0; run < finding->event.sides[side].samples.runs; run++) {
        double ns = finding->run_ns[side][run];
        if (isnan(ns) || (paired_only && isnan(finding->run_ns[!side][run])))
            continue;
        sum += log(fmax(ns, SHORTEST_NS));
        longest = fmax(longest, ns);
        count++;
    }
    return longest > 0 ? exp(sum / count) : 0;
}

static double drift_of(const struct study *study, const struct run_model *model, size_t event)
{
    if (study->paired)
        return 0;
    double shared = model->shared.known ? model->shared.shift.variance : 0;
    return sqrt(fmax(shared, model->plain[event].variance));
}

/* When most events moved together, removing what they share would blame those that stood still. */
static bool most_events_moved(const struct study *study, const struct run_model *model,
                              double alpha)
{
    const struct contrast *shift = &model->shared.shift;
    if (study->paired)
        return estimate_pvalue(contrast_estimate(*shift)) < PLAIN_SHARE * alpha;
    return fabs(shift->value) > DRIFT_LIMIT * sqrt(shift->variance);
}

static void offer(struct run_test *test, double pvalue, struct change change)
{
    if (pvalue < test->pvalue) {
        test->pvalue = pvalue;
        test->claim = change;
    }
}

/* Tests a contrast as it stands, and returns its change. */
static struct change test_plainly(struct run_test *test, const double ns[SIDES],
                                  struct contrast contrast, double drift, double share,
                                  double alpha)
{
    struct estimate estimate = contrast_estimate(contrast);
    double reach = estimate_reach(estimate_with_drift(estimate, drift), alpha);
    struct change change = change_from_ratio(ns, estimate.value, reach);
    if (fabs(estimate.value) > fmax(reach, DRIFT_LIMIT * drift))
        offer(test, estimate_pvalue(estimate) / share, change);
    return change;
}

struct models {
    struct run_model chosen, mean;
    bool use_relative, use_mean;
    bool crowded[2]; /* many events stand out as faster, or as slower */
};

/* Then it is as likely that the others moved the opposite way. */
static void find_crowds(struct models *models, size_t count)
{
    size_t standing_out[2] = {0};
    for (size_t event = 0; event < count; event++) {
        struct estimate estimate = contrast_estimate(models->chosen.relative[event]);
        standing_out[estimate.value > 0] += fabs(estimate.value) > 3 * estimate.error;
    }
    for (size_t way = 0; way < 2; way++)
        models->crowded[way] = standing_out[way] >= 3 && 6 * standing_out[way] >= count;
}

/* An event also stands out when all the others moved, so the plain change must bear it out, and
 * for one of a crowd be significant itself. Separate gathers are asked a little less, since drift
 * moves their plain change too. */
static void test_relatively(struct run_test *test, const double ns[SIDES],
                            const struct models *models, size_t event, bool paired, double alpha)
{
    const struct run_model *model = &models->chosen;
    struct estimate relative = contrast_estimate(model->relative[event]);
    test->sharpest = relative;
    test->floor = paired ? 0 : OWN_DRIFT_LIMIT * sqrt(model->relative[event].variance);
    double reach = estimate_reach(relative, alpha);
    struct change change = change_from_ratio(ns, relative.value, reach);
    change.adjusted = true;
    bool borne_out = model->plain[event].value / relative.value >= (paired ? 0.5 : 0.4);
    if (borne_out && models->crowded[relative.value > 0])
        borne_out = estimate_pvalue(contrast_estimate(model->plain[event])) < CROWD_SHARE * alpha;
    if (borne_out && fabs(relative.value) > fmax(reach, test->floor))
        offer(test, estimate_pvalue(relative) / test->share, change);
}

/* A change to a minority of frames, such as a new hitch, moves only the mean. */
static void test_mean(struct finding *finding, struct contrast contrast, double drift,
                      const struct criteria *criteria)
{
    struct run_test by_mean = {.pvalue = 1}, *test = &finding->test;
    struct change change =
        test_plainly(&by_mean, finding->mean_ns, contrast, drift, MEAN_SHARE, criteria->alpha);
    test->mean_moved =
        change.low_percent > criteria->margin || change.high_percent < -criteria->margin;
    bool summary_shows_it = finding->change.percent / change.percent > 0.5;
    test->by_mean = test->mean_moved && !summary_shows_it && by_mean.pvalue < test->pvalue;
    if (test->by_mean)
        offer(test, by_mean.pvalue, change);
}

static void test_event(const struct study *study, const struct models *models, size_t event,
                       const struct criteria *criteria)
{
    struct finding *finding = &study->findings[event];
    struct run_test *test = &finding->test;
    struct contrast plain = models->chosen.plain[event];
    bool paired = study->paired && !isnan(plain.value);
    const double ns[SIDES] = {typical_ns(finding, SIDE_A, paired),
                              typical_ns(finding, SIDE_B, paired)};
    *test = (struct run_test){.pvalue = 1, .sharpest = contrast_estimate(plain)};
    if (isnan(plain.value)) {
        finding->change = change_from_times(ns, NAN, NAN);
        return;
    }

    double drift = drift_of(study, &models->chosen, event);
    double left = models->use_mean ? 1 - MEAN_SHARE : 1;
    test->share = models->use_relative ? PLAIN_SHARE : left;
    test->floor = DRIFT_LIMIT * drift;
    finding->change = test_plainly(test, ns, plain, drift, test->share, criteria->alpha);
    if (models->use_relative) {
        test->share = left - PLAIN_SHARE;
        test_relatively(test, ns, models, event, study->paired, criteria->alpha);
    }
    if (models->use_mean)
        test_mean(finding, models->mean.plain[event], drift_of(study, &models->mean, event),
                  criteria);
}

const char *findings_test_runs(struct finding *findings, size_t count,
                               const struct criteria *criteria)
{
    struct study study = {findings, count, .paired = findings->evidence == EVIDENCE_PAIRED};
    for (int side = 0; side < SIDES; side++)
        study.runs[side] = findings->event.sides[side].samples.runs;
    for (size_t i = 0; i < SUMMARIES; i++)
        study.run_ns[i] =
            xcalloc(count, (study.runs[SIDE_A] + study.runs[SIDE_B]) * sizeof(double));
    for (size_t event = 0; event < count; event++) {
        summarise_runs(&study, event, SIDE_A);
        summarise_runs(&study, event, SIDE_B);
    }

    /* Until a summary is adopted, the findings hold the mean of each run. */
    struct models models = {.use_mean = study.longest_run > 2};
    if (models.use_mean)
        model_findings(&models.mean, &study);
    size_t chosen = choose_summary(&models.chosen, &study);
    models.use_relative =
        models.chosen.shared.known && !most_events_moved(&study, &models.chosen, criteria->alpha);
    if (models.use_relative)
        find_crowds(&models, count);
    for (size_t event = 0; event < count; event++)
        test_event(&study, &models, event, criteria);

    run_model_finish(&models.chosen);
    run_model_finish(&models.mean);
    for (size_t i = 0; i < SUMMARIES; i++)
        free(study.run_ns[i]);
    return models.use_mean ? summaries[chosen].name : "mean";
}
