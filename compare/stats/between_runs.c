/* The evidence between runs: which summary stands for a run, and what each finding's runs show. */
#include <math.h>
#include <string.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/stats/moderate.h"
#include "compare/stats/run_summaries.h"
#include "compare/stats/shared_noise.h"

/* docs/statistics.md gives the reason for each of these, and the test that fails without it. */

/* Another summary displaces the first only if it is steadier by this many standard errors. */
#define STEADIER_ERRORS 2.0
/* With few degrees of freedom the lowest of several variances is far too low, so it also takes this
 * divided by their number. */
#define STEADIER_WHEN_FEW 10.0

/* The mean takes over from that summary where the gap between the two changes at this level; in
 * separate gathers, also by this many times the gap's noise from run to run. */
#define GAP_LEVEL 0.002
#define SHARED_GAP_LIMIT 4.0
/* At this level, a pass's own gap that would overturn its verdict leaves it without one. */
#define DOUBT_LEVEL 0.05

/* The shared noise stays in if the typical pass changed at this level. */
#define SHIFT_LEVEL 0.01
/* As DRIFT_LIMIT, for what is left of a pass's noise once the shared part is out. */
#define OWN_DRIFT_LIMIT 2.5
/* The plain change must be this share of the relative one. */
#define BORNE_OUT 0.4
/* A crowd is this share of the passes, and at least so many, that stand out the same way by this
 * many standard errors. Each of them must then pass the plain test at this level. */
#define CROWD_SHARE (1 / 6.0)
enum { FEWEST_IN_CROWD = 3 };
#define STANDS_OUT 3.0
#define CROWD_LEVEL 0.02

/* A table's rows, with and without the noise that they share. */
struct model {
    enum run_summary summary;
    struct log_table table;
    struct contrast *plain;
    struct contrast *relative; /* NULL if there are too few rows to tell what they share */
    struct shared_noise shared;
    double noise,
        freedom; /* the mean log variance of the sharper of the two, and what it rests on */
};

static struct contrast *contrast_rows(struct model *model, bool relative)
{
    const struct log_table *table = &model->table;
    struct contrast *contrasts = xcalloc(table->rows, sizeof(*contrasts));
    double *cells = xcalloc(table->columns, sizeof(*cells));
    for (size_t row = 0; row < table->rows; row++) {
        memcpy(cells, log_table_row(table, row), table->columns * sizeof(*cells));
        if (relative)
            shared_noise_remove(&model->shared, table, cells);
        contrasts[row] = log_table_contrast(table, cells);
    }
    free(cells);
    model->noise = fmin(model->noise, contrasts_noise(contrasts, table->rows, &model->freedom));
    return contrasts;
}

/* The model has its table. */
static void model_fit(struct model *model)
{
    model->noise = INFINITY;
    model->plain = contrast_rows(model, false);
    shared_noise_init(&model->shared, &model->table, model->plain);
    if (model->shared.known)
        model->relative = contrast_rows(model, true);
}

static void model_init(struct model *model, const struct run_summaries *summaries,
                       enum run_summary summary)
{
    *model = (struct model){.summary = summary};
    run_summaries_tabulate(summaries, summary, &model->table);
    model_fit(model);
}

static void model_finish(struct model *model)
{
    log_table_finish(&model->table);
    free(model->plain);
    free(model->relative);
    shared_noise_finish(&model->shared);
}

/* Chosen by the noise between runs, which says nothing of the difference between the sides. */
static void choose_model(struct model *best, const struct run_summaries *summaries,
                         enum run_summary wanted)
{
    enum run_summary first = wanted != SUMMARIES ? wanted : SUMMARY_MEAN;
    model_init(best, summaries, summaries->all_alike ? SUMMARY_MEAN : first);
    double to_beat =
        best->noise - STEADIER_ERRORS * sqrt(2 / best->freedom) - STEADIER_WHEN_FEW / best->freedom;
    for (enum run_summary summary = 0; summary < SUMMARIES; summary++) {
        if (summary == first || wanted != SUMMARIES || summaries->all_alike ||
            (summary == SUMMARY_PAIRED_FRAMES && !summaries->paired))
            continue;
        struct model model;
        model_init(&model, summaries, summary);
        if (model.noise < to_beat) {
            model_finish(best);
            *best = model;
            to_beat = model.noise;
        } else {
            model_finish(&model);
        }
    }
}

void test_estimate(struct test *test, const double ns[SIDES], struct estimate estimate,
                   double drift, const struct criteria *criteria)
{
    struct estimate drifting = {estimate.value, hypot(estimate.error, drift), estimate.freedom};
    double reach = estimate_reach(drifting, criteria->alpha * test->design.alpha_share);
    test->estimate = estimate;
    test->drift = drift;
    test->floor = DRIFT_LIMIT * drift;
    test->claim = test->finding->change = change_from_ratio(ns, estimate.value, reach);
    test->pvalue = fabs(estimate.value) > fmax(reach, test->floor) ? estimate_pvalue(estimate) : 1;
}

/* One workload's findings under test. */
struct study {
    struct run_summaries summaries;
    struct model model;
    struct model gaps;   /* between the mean and the model's summary, unless that is the mean */
    bool relative;       /* whether the shared noise may be taken out */
    bool crowded[2];     /* many rows stand out as faster, or as slower */
    double *pair_levels; /* the logarithm of how slow each pair of runs was as a whole */
    const struct criteria *criteria;
};

static double drift_of(const struct study *study, struct contrast contrast)
{
    const struct shared_noise *shared = &study->model.shared;
    return study->summaries.paired
               ? 0
               : sqrt(fmax(shared->known ? shared->shift.variance : 0, contrast.variance));
}

/* When most rows moved together, removing what they share would blame those that stood still. */
static bool most_rows_moved(const struct study *study)
{
    const struct contrast *shift = &study->model.shared.shift;
    if (study->summaries.paired)
        return estimate_pvalue(contrast_estimate(*shift)) < SHIFT_LEVEL;
    return fabs(shift->value) > DRIFT_LIMIT * sqrt(shift->variance);
}

/* The shift of the typical row is itself an estimate, so its doubt adds to every row's error. */
static void prepare_relative(struct study *study)
{
    struct model *model = &study->model;
    size_t rows = model->table.rows, standing_out[2] = {0};
    contrasts_moderate(model->relative, rows);
    for (struct contrast *row = model->relative; row < model->relative + rows; row++) {
        row->scale += model->shared.doubt * model->shared.doubt / row->variance;
        standing_out[row->value > 0] +=
            fabs(row->value) > STANDS_OUT * contrast_estimate(*row).error;
    }
    for (size_t way = 0; way < 2; way++)
        study->crowded[way] = standing_out[way] >= FEWEST_IN_CROWD &&
                              (double)standing_out[way] >= CROWD_SHARE * (double)rows;
}

/* A row also stands out when all the others moved. So its plain change must bear it out, and where
 * a crowd stands out, which makes that likelier, be significant by itself. */
static void test_relatively(struct test *test, const struct study *study, size_t row)
{
    const struct model *model = &study->model;
    bool paired = study->summaries.paired;
    struct estimate relative = contrast_estimate(model->relative[row]), plain = test->estimate;
    double reach = estimate_reach(relative, study->criteria->alpha * test->design.alpha_share);
    bool borne_out = plain.value / relative.value >= BORNE_OUT &&
                     (!study->crowded[relative.value > 0] || estimate_pvalue(plain) < CROWD_LEVEL);
    test->estimate = relative;
    test->floor = paired ? 0 : OWN_DRIFT_LIMIT * sqrt(model->relative[row].variance);
    test->claim = change_from_ratio(test->claim.ns, relative.value, reach);
    test->claim.adjusted = true;
    test->pvalue = borne_out && fabs(relative.value) > fmax(reach, test->floor)
                       ? estimate_pvalue(relative)
                       : 1;
}

enum mean_stand { MEAN_AGREES, MEAN_DOUBTS, MEAN_OVERRULES };

/* A steadier summary stands in for the mean only while the two tell the same story. They part when
 * a minority of frames changes, as with a new hitch. Other load parts them too, but in every pass
 * alike. */
static enum mean_stand ask_the_mean(const struct study *study, size_t row)
{
    const struct model *gaps = &study->gaps;
    if (!gaps->plain)
        return MEAN_AGREES;
    struct contrast whole = gaps->plain[row], own = gaps->relative ? gaps->relative[row] : whole;
    double least = log1p(study->criteria->threshold / 100), drift = study->summaries.paired ? 0 : 1;
    if (fabs(whole.value) > fmax(least, drift * SHARED_GAP_LIMIT * sqrt(whole.variance)) &&
        estimate_pvalue(contrast_estimate(whole)) < GAP_LEVEL)
        return MEAN_OVERRULES;

    /* Its own gap matters if it reverses the change, or makes it three times as large. */
    double steady = study->model.plain[row].value, pvalue = estimate_pvalue(contrast_estimate(own));
    double overturning = fmax(least, (own.value * steady < 0 ? 1 : 2) * fabs(steady));
    if (fabs(own.value) <= fmax(overturning, drift * sqrt(own.variance)))
        return MEAN_AGREES;
    return pvalue < GAP_LEVEL ? MEAN_OVERRULES : pvalue < DOUBT_LEVEL ? MEAN_DOUBTS : MEAN_AGREES;
}

static void find_gaps(struct study *study)
{
    struct log_table *table = &study->gaps.table;
    run_summaries_tabulate(&study->summaries, SUMMARY_MEAN, table);
    for (size_t i = 0; i < table->rows * table->columns; i++)
        table->cells[i] -= study->model.table.cells[i];
    model_fit(&study->gaps);
}

/* The mean of each pair's logarithms, over the rows that every run has. */
static void find_pair_levels(struct study *study)
{
    const struct run_summaries *summaries = &study->summaries;
    uint32_t runs = summaries->runs[SIDE_A];
    study->pair_levels = xcalloc(runs, sizeof(double));
    double *counts = xcalloc(runs, sizeof(*counts)), *logs = xcalloc(runs, sizeof(*logs));
    for (size_t row = 0; row < summaries->count; row++) {
        const double *a = run_summaries_of(summaries, study->model.summary, row, SIDE_A);
        const double *b = run_summaries_of(summaries, study->model.summary, row, SIDE_B);
        double sum = 0, used = 0;
        for (uint32_t run = 0; run < runs; run++) {
            logs[run] = log((a[run] + SHORTEST_NS) * (b[run] + SHORTEST_NS)) / 2;
            sum += isnan(logs[run]) ? 0 : logs[run];
            used += !isnan(logs[run]);
        }
        for (uint32_t run = 0; run < runs; run++) {
            if (!isnan(logs[run]))
                study->pair_levels[run] +=
                    (logs[run] - sum / used - study->pair_levels[run]) / ++counts[run];
        }
    }
    free(counts);
    free(logs);
}

/* The KS test on the runs, less the noise that the test between them leaves out. */
static struct ks ks_of_runs(struct study *study, const struct test *test)
{
    const struct log_table *table = &study->model.table;
    if (study->summaries.paired && !study->pair_levels)
        find_pair_levels(study);
    ARRAY(double) values[SIDES] = {{0}};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < study->summaries.runs[side]; run++) {
            double noise = study->pair_levels ? study->pair_levels[run] : 0;
            if (test->claim.adjusted) {
                double shared =
                    study->model.shared.cells[(side == SIDE_B ? table->first_of_b : 0) + run];
                noise += !study->summaries.paired ? shared
                         : side == SIDE_B         ? shared / 2
                                                  : -shared / 2;
            }
            double value = log(test->finding->run_ns[side][run] + SHORTEST_NS) - noise;
            if (!isnan(value))
                array_add(&values[side], value);
        }
        sort_doubles(values[side].items, values[side].len);
    }
    struct ks ks =
        ks_test(values[SIDE_A].items, values[SIDE_A].len, values[SIDE_B].items, values[SIDE_B].len);
    array_finish(&values[SIDE_A]);
    array_finish(&values[SIDE_B]);
    return ks;
}

/* A pass's distributions must differ too. The test on frames is blind to a rare hitch, and to a
 * small change in a pass whose frames differ much, and then the runs are tested instead. */
static void require_ks(struct study *study, struct test *test)
{
    struct finding *finding = test->finding;
    if (test->pvalue >= study->criteria->alpha || finding->ks.pvalue < KS_LEVEL + KS_ROUNDING)
        return;
    struct ks ks = ks_of_runs(study, test);
    finding->ks_of_runs = ks.pvalue < KS_LEVEL + KS_ROUNDING;
    if (finding->ks_of_runs)
        finding->ks = ks;
    else
        test->pvalue = 1;
}

/* Either may be right, so nothing is claimed and the interval covers both. */
static void leave_open(struct test *test, struct contrast mean, const struct study *study)
{
    double reach =
        estimate_reach(contrast_estimate(mean), study->criteria->alpha * test->design.alpha_share);
    change_include(&test->finding->change, mean.value - reach);
    change_include(&test->finding->change, mean.value + reach);
    test->pvalue = 1;
}

/* Pairing the frames trims a hitch away, and other load can hide the gap that it leaves. So a mean
 * beyond the margin rules out both "same" and a change the other way. Where the gather can stop on
 * that "same", the mean of GPU time must be shown to be within the margin, by a one-sided test. */
static void heed_the_mean(struct test *test, struct contrast mean, const struct study *study)
{
    const struct design *design = &test->design;
    struct change *change = &test->finding->change;
    bool may_stop = design->alpha_share < 1;
    if (!design->in_turns && !may_stop)
        return;
    double margin = log1p(design->margin / 100), reach = 0;
    if (may_stop && test->family == FAMILY_GPU_TIME)
        reach = estimate_reach(contrast_estimate(mean), 2 * study->criteria->alpha);
    if (fabs(mean.value) + reach > margin && change->low_percent >= -design->margin &&
        change->high_percent <= design->margin) {
        change_include(change, mean.value - reach);
        change_include(change, mean.value + reach);
    }
    if (fabs(mean.value) > margin && mean.value * test->claim.delta_ns < 0)
        test->pvalue = 1;
}

static void test_row(struct study *study, struct test *test, size_t row,
                     const struct log_table *means)
{
    struct finding *finding = test->finding;
    const struct model *model = &study->model;
    if (isnan(model->plain[row].value))
        return;
    enum mean_stand stand = ask_the_mean(study, row);
    struct contrast mean = log_table_contrast(means, log_table_row(means, row));
    struct contrast plain = stand == MEAN_OVERRULES ? mean : model->plain[row];
    for (enum side side = SIDE_A; side < SIDES && stand != MEAN_OVERRULES; side++)
        memcpy(finding->run_ns[side],
               run_summaries_of(&study->summaries, model->summary, row, side),
               study->summaries.runs[side] * sizeof(double));

    test_estimate(test, finding->mean_ns, contrast_estimate(plain), drift_of(study, plain),
                  study->criteria);
    if (stand == MEAN_DOUBTS)
        leave_open(test, mean, study);
    else if (stand == MEAN_AGREES && study->relative)
        test_relatively(test, study, row);
    if (stand == MEAN_AGREES)
        heed_the_mean(test, mean, study);
    if (finding->event.guessed)
        test->pvalue = 1;
    if (finding->event.kind)
        require_ks(study, test);
}

enum run_summary tests_compare_runs(struct test *tests, size_t count, const struct measuring *how)
{
    struct study study = {.criteria = how->criteria};
    struct log_table means;
    run_summaries_init(&study.summaries, tests, count);
    if (how->parts && how->summary != SUMMARY_MEAN)
        run_summaries_compose(&study.summaries, how->summary, how->parts, how->gaps);
    run_summaries_tabulate(&study.summaries, SUMMARY_MEAN, &means);
    /* In turns, only paired frames cancel the noise that all passes share, which GPU time keeps. */
    bool by_turns = how->summary == SUMMARIES && how->design->in_turns;
    choose_model(&study.model, &study.summaries, by_turns ? SUMMARY_PAIRED_FRAMES : how->summary);
    if (study.model.summary != SUMMARY_MEAN)
        find_gaps(&study);
    study.relative = study.model.relative && !most_rows_moved(&study);
    if (study.relative)
        prepare_relative(&study);
    for (size_t row = 0; row < count; row++)
        test_row(&study, &tests[row], row, &means);

    enum run_summary summary = study.model.summary;
    free(study.pair_levels);
    log_table_finish(&means);
    model_finish(&study.model);
    model_finish(&study.gaps);
    run_summaries_finish(&study.summaries);
    return summary;
}
