#include "compare/history/changes.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A machine can settle at another speed by about this much, and stay there for nights. */
#define MACHINE_SHIFT 0.1
/* Runs that lie this far apart share the machine with other work, which may come or go for good. */
#define BUSY_NOISE 0.1
/* Load slows some passes more than others. So where a pass is judged against the others, they may
 * have moved only this share of its change. */
#define MOST_SHARED (2.0 / 3)
/* Creep must exceed the limit by this, since its two ends are chosen from all the nights. */
#define CREEP_FACTOR 1.5
/* The median of fewer passes would follow a change in one of them. */
enum { FEWEST_PASSES = 5 };

typedef ARRAY(double) value_list;

static double log_of(double ns)
{
    return log(fmax(ns, 1));
}

/* Finishes the list. 0 if it is empty. */
static double take_median(value_list *values)
{
    double median = values->len ? gsl_stats_median(values->items, 1, values->len) : 0;
    array_finish(values);
    return median;
}

struct night night_of(const struct samples *samples, const struct samples *fixed)
{
    value_list means = {0}, logs = {0};
    for (uint32_t run = 0; run < samples->runs; run++) {
        if (!samples_run_len(samples, run))
            continue;
        double mean = *array_push(&means, samples_run_mean(samples, run));
        if (!fixed->len)
            array_add(&logs, log_of(mean));
        else if (run < fixed->runs && samples_run_len(fixed, run))
            array_add(&logs, log_of(mean) - log_of(samples_run_mean(fixed, run)));
    }
    struct night night = {.runs = (uint32_t)means.len};
    night.ns = take_median(&means);
    if (logs.len > 1)
        night.noise = gsl_stats_sd(logs.items, 1, logs.len);
    /* A single run has only its frames to show its noise. */
    for (uint32_t i = 1; night.runs == 1 && i < samples->len; i++)
        night.noise = hypot(night.noise, (log_of(samples->ns[i]) - log_of(samples->ns[i - 1])) /
                                             sqrt(2.0 * (samples->len - 1)));
    if (fixed->len && logs.len)
        night.fixed_ns = night.ns / exp(take_median(&logs));
    array_finish(&logs);
    return night;
}

static double usual_fixed_ns(const struct series *series, uint32_t nights)
{
    value_list times = {0};
    for (uint32_t night = 0; night < nights; night++) {
        if (series->nights[night].fixed_ns > 0)
            array_add(&times, series->nights[night].fixed_ns);
    }
    return take_median(&times);
}

void series_remove_drift(struct series *series, const struct series *other, uint32_t nights)
{
    double usual = usual_fixed_ns(series, nights), others = usual_fixed_ns(other, nights);
    for (uint32_t i = 0; i < nights; i++) {
        struct night *night = &series->nights[i];
        if (night->fixed_ns > 0)
            night->ns *= usual / night->fixed_ns;
        else if (other->nights[i].fixed_ns > 0)
            night->ns *= others / other->nights[i].fixed_ns;
    }
}

/* ---- The steps of one series ---- */

/* The nights on which it ran. */
struct points {
    ARRAY(uint32_t) nights;
    value_list times;  /* in logarithms */
    value_list values; /* those, less any shared part */
    value_list run_noises;
    double noise;  /* of the values, from night to night */
    bool adjusted; /* there is a shared part */
    const struct change_search *search;
    double least_limit;
    ARRAY(struct step) found;
};

static void points_init(struct points *points, const struct series *series, const double *shared,
                        const struct change_search *search)
{
    *points = (struct points){.adjusted = shared != NULL, .search = search};
    for (uint32_t night = 0; night < search->nights; night++) {
        if (!series->nights[night].runs)
            continue;
        double time = log_of(series->nights[night].ns);
        array_add(&points->nights, night);
        array_add(&points->times, time);
        array_add(&points->values, time - (shared ? shared[night] : 0));
        array_add(&points->run_noises, series->nights[night].noise);
    }
    points->noise = curve_noise(points->values.items, points->values.len);
}

static void points_finish(struct points *points)
{
    array_finish(&points->nights);
    array_finish(&points->times);
    array_finish(&points->values);
    array_finish(&points->run_noises);
    array_finish(&points->found);
}

/* Load comes in spells, so the nights next to some also tell of it. */
static double run_noise_near(const struct points *points, struct nights nights, size_t reach)
{
    size_t from = nights.from > reach ? nights.from - reach : 0;
    size_t to = nights.to + reach < points->values.len ? nights.to + reach : points->values.len;
    return gsl_stats_mean(points->run_noises.items + from, 1, to - from);
}

/* How far noise alone could move the level of these nights, by Bonferroni's bound over the whole
 * history. Drift does not average out, so a whole level counts as no steadier than one night, and
 * one of fewer nights as less steady. For no nights, it is the least of any. */
static double limit_at(const struct points *points, struct nights nights)
{
    const struct change_search *search = points->search;
    double chances = (double)search->series * search->nights;
    double deviations = gsl_cdf_ugaussian_Qinv(search->criteria->alpha / 2 / chances);
    double run_noise = 0;
    if (nights.to) {
        run_noise = fmax(run_noise_near(points, nights, 0), run_noise_near(points, nights, 2));
        deviations *= fmax(1, LEVEL_NIGHTS / (double)(nights.to - nights.from));
    }
    double noise = fmax(points->noise, run_noise);
    double limit =
        deviations * (points->adjusted ? points->noise : noise) * (1 + pow(noise / BUSY_NOISE, 2));
    if (!points->adjusted && !search->drift_is_gone)
        limit = fmax(limit, fmin(2 * limit, MACHINE_SHIFT));
    return fmax(limit, log1p(search->criteria->threshold / 100));
}

/* The few that give the level at the start of some nights, and at their end. */
static struct nights first_of(size_t from, size_t to)
{
    return (struct nights){from, to - from > LEVEL_NIGHTS ? from + LEVEL_NIGHTS : to};
}

static struct nights last_of(size_t from, size_t to)
{
    return (struct nights){to - from > LEVEL_NIGHTS ? to - LEVEL_NIGHTS : from, to};
}

/* Whether the levels before and after are more than the limit apart, in that direction. If the
 * series' own times bear that out too, it is a step at first, or creep from there to last. */
static bool test_change(struct points *points, size_t first, size_t last, struct nights before,
                        struct nights after, double sign)
{
    const double *values = points->values.items, *times = points->times.items;
    double level = curve_median(values, before), size = curve_median(values, after) - level;
    double limit = fmax(limit_at(points, before), limit_at(points, after));
    if (sign * size <= limit * (last > first ? CREEP_FACTOR : 1))
        return false;
    /* The running median places a step a night early where an odd night comes just before it. */
    if (first == last && (values[first] - level) / size < 0.5)
        first = ++last;
    double newest =
        curve_median(values, (struct nights){points->values.len - 3, points->values.len});
    double own[SIDES] = {curve_median(times, before), curve_median(times, after)};
    struct step step = {points->nights.items[first],
                        points->nights.items[last],
                        size > 0 ? VERDICT_HURT : VERDICT_HELPED,
                        {exp(own[SIDE_A]), exp(own[SIDE_B])},
                        points->adjusted,
                        .remains = sign * (newest - level) > points->least_limit};
    if (fabs((own[SIDE_B] - own[SIDE_A]) / size - 1) <= MOST_SHARED)
        array_add(&points->found, step);
    return true;
}

/* Tests the largest rise in a stretch that has no step, or with a sign of -1 the largest fall. */
static void test_creep(struct points *points, const double *levels, struct nights stretch,
                       double sign)
{
    size_t lowest = stretch.from, from = lowest, to = lowest;
    for (size_t i = stretch.from; i < stretch.to; i++) {
        lowest = sign * levels[i] < sign * levels[lowest] ? i : lowest;
        if (sign * (levels[i] - levels[lowest]) >= sign * (levels[to] - levels[from])) {
            from = lowest;
            to = i;
        }
    }
    double alpha = points->search->criteria->alpha / 2 / (double)points->search->series;
    if (to - from < FEWEST_SLOPED_NIGHTS ||
        curve_trend_pvalue(points->values.items, (struct nights){from, to + 1}, sign) > alpha)
        return;
    /* It begins where the level leaves the noise around its start for good. */
    size_t first = to;
    while (first > from + 1 && sign * (levels[first - 1] - levels[from]) > points->least_limit / 4)
        first--;
    test_change(points, first, to, first_of(from, to + 1), last_of(from, to + 1), sign);
}

/* A jump between two pieces may be a step, and what lies between steps may be creep. */
static void test_pieces(struct points *points, const double *levels)
{
    size_t stretch_end = points->values.len;
    struct piece *best = curve_partition(levels, stretch_end, points->least_limit);
    for (size_t to = stretch_end; to; to = best[to].from) {
        size_t cut = best[to].from;
        double jump = cut ? best[to].first - best[cut].last : 0;
        if (cut && !(fabs(jump) > points->least_limit &&
                     test_change(points, cut, cut, last_of(best[cut].from, cut), first_of(cut, to),
                                 copysign(1, jump))))
            continue;
        test_creep(points, levels, (struct nights){cut, stretch_end}, 1);
        test_creep(points, levels, (struct nights){cut, stretch_end}, -1);
        stretch_end = cut;
    }
    free(best);
}

static int by_night(const void *left, const void *right)
{
    return ORDER(((const struct step *)left)->night, ((const struct step *)right)->night);
}

static bool has_step_near(const struct series *series, const struct step *step)
{
    array_each (other, &series->steps) {
        if (other->verdict == step->verdict &&
            other->last_night + FEWEST_NIGHTS_A_SIDE > step->night &&
            step->last_night + FEWEST_NIGHTS_A_SIDE > other->night)
            return true;
    }
    return false;
}

static void add_steps(struct series *series, struct points *points)
{
    size_t len = points->values.len;
    if (len < (size_t)2 * FEWEST_NIGHTS_A_SIDE)
        return;
    double *levels = curve_smooth(points->values.items, len), lowest, highest;
    gsl_stats_minmax(&lowest, &highest, levels, 1, len);
    points->least_limit = limit_at(points, (struct nights){0});
    if (highest - lowest > points->least_limit)
        test_pieces(points, levels);
    free(levels);
    array_sort(&points->found, by_night);
    array_each (step, &points->found) {
        if (!has_step_near(series, step))
            array_add(&series->steps, *step);
    }
    series->detectable_percent =
        fmin(series->detectable_percent, 100 * expm1(limit_at(points, last_of(len / 2, len))));
}

/* ---- A workload's series together ---- */

/* Returns its usual time, as a logarithm. */
static double add_own_steps(struct series *series, const struct change_search *search)
{
    struct points points;
    points_init(&points, series, NULL, search);
    series->detectable_percent = NAN;
    add_steps(series, &points);
    double usual = take_median(&points.times);
    points_finish(&points);
    return usual;
}

/* Takes from each night how much slower than usual its median pass was. A few nights say little of
 * one pass's noise, so none counts as quieter than the median pass. */
static void add_adjusted_steps(struct series *const *passes, const double *usual, size_t count,
                               const struct change_search *search)
{
    double *shared = xcalloc(search->nights, sizeof(*shared));
    for (uint32_t night = 0; night < search->nights; night++) {
        value_list values = {0};
        for (size_t i = 0; i < count; i++) {
            if (passes[i]->nights[night].runs)
                array_add(&values, log_of(passes[i]->nights[night].ns) - usual[i]);
        }
        shared[night] = take_median(&values);
    }
    struct points *points = xcalloc(count, sizeof(*points));
    value_list noises = {0};
    for (size_t i = 0; i < count; i++) {
        points_init(&points[i], passes[i], shared, search);
        array_add(&noises, points[i].noise);
    }
    double typical = take_median(&noises);
    for (size_t i = 0; i < count; i++) {
        points[i].noise = fmax(points[i].noise, typical);
        add_steps(passes[i], &points[i]);
        points_finish(&points[i]);
    }
    free(points);
    free(shared);
}

/* A pass that is in every night on one side of some night, and in none on the other. */
static void add_arrival(struct series *pass, const struct series *gpu_time, uint32_t nights)
{
    uint32_t flips = 0, flip = 0, last = 0, lengths[2] = {0};
    double ns = 0;
    for (uint32_t night = 0; night < nights; night++) {
        if (!gpu_time->nights[night].runs)
            continue;
        if (lengths[0] && !pass->nights[night].runs != !pass->nights[last].runs && !flips++) {
            flip = night;
            ns = fmax(pass->nights[night].ns, pass->nights[last].ns);
        }
        lengths[flips > 0]++;
        last = night;
    }
    if (flips != 1 || lengths[0] < FEWEST_NIGHTS_A_SIDE || lengths[1] < FEWEST_NIGHTS_A_SIDE)
        return;
    array_add(&pass->steps,
              pass->nights[flip].runs
                  ? (struct step){flip, flip, VERDICT_ADDED, {NAN, ns}, .remains = true}
                  : (struct step){flip, flip, VERDICT_REMOVED, {ns, NAN}, .remains = true});
}

void changes_find(struct series *gpu_time, struct series *const *passes, size_t count,
                  const struct change_search *search)
{
    add_own_steps(gpu_time, search);
    double *usual = xcalloc(count, sizeof(*usual));
    for (size_t i = 0; i < count; i++)
        usual[i] = add_own_steps(passes[i], search);
    if (count >= FEWEST_PASSES)
        add_adjusted_steps(passes, usual, count, search);
    free(usual);
    for (size_t i = 0; i < count; i++) {
        add_arrival(passes[i], gpu_time, search->nights);
        array_sort(&passes[i]->steps, by_night);
    }
}

void series_finish(struct series *series)
{
    free(series->nights);
    array_finish(&series->steps);
}
