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
/* The median of fewer passes would follow a change in one of them. */
enum { FEWEST_PASSES = 5 };

typedef ARRAY(double) value_list;

static double log_of(double ns)
{
    return log(fmax(ns, 1));
}

/* Reorders the values, and empties the list. 0 if it is empty. */
static double take_median(value_list *values)
{
    double median = values->len ? gsl_stats_median(values->items, 1, values->len) : 0;
    values->len = 0;
    return median;
}

static double median_run(const struct samples *samples)
{
    value_list means = {0};
    for (uint32_t run = 0; run < samples->runs; run++) {
        if (samples_run_len(samples, run))
            array_add(&means, samples_run_mean(samples, run));
    }
    double median = take_median(&means);
    array_finish(&means);
    return median;
}

struct night night_of(const struct samples *samples, const struct samples *fixed)
{
    struct night night = {.ns = median_run(samples)};
    value_list logs = {0};
    for (uint32_t run = 0; run < samples->runs; run++) {
        night.runs += samples_run_len(samples, run) > 0;
        if (samples_run_len(samples, run) && !fixed->len)
            array_add(&logs, log_of(samples_run_mean(samples, run)));
        else if (samples_run_len(samples, run) && run < fixed->runs && samples_run_len(fixed, run))
            array_add(&logs, log_of(samples_run_mean(samples, run)) -
                                 log_of(samples_run_mean(fixed, run)));
    }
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
    double usual = take_median(&times);
    array_finish(&times);
    return usual;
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

/* The nights on which one series ran. */
struct points {
    ARRAY(uint32_t) nights;
    value_list times;  /* in logarithms */
    value_list values; /* those, less any shared part */
    value_list run_noises;
    double noise;  /* of the values, from night to night */
    bool adjusted; /* there is a shared part */
    const struct change_search *search;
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
    points->noise = values_noise(points->values.items, points->values.len);
}

static void points_finish(struct points *points)
{
    array_finish(&points->nights);
    array_finish(&points->times);
    array_finish(&points->values);
    array_finish(&points->run_noises);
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
 * one of fewer nights as less steady. */
static double limit_at(const void *context, struct nights nights)
{
    const struct points *points = context;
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

/* Adds the changes that the series' own times bear out. */
static void add_steps(struct series *series, const struct points *points)
{
    const struct change_search *search = points->search;
    struct curve curve = {points->values.items, points->values.len, limit_at, points,
                          search->criteria->alpha / 2 / (double)search->series};
    if (curve.len < (size_t)2 * FEWEST_NIGHTS_A_SIDE)
        return;
    struct shifts shifts = {0};
    curve_find_shifts(&curve, &shifts);
    array_each (shift, &shifts) {
        double before = values_median(points->times.items, shift->before);
        double after = values_median(points->times.items, shift->after);
        if (fabs((after - before) / shift->size - 1) > MOST_SHARED)
            continue;
        struct step step = {points->nights.items[shift->first],
                            points->nights.items[shift->last],
                            shift->size > 0 ? VERDICT_HURT : VERDICT_HELPED,
                            {exp(before), exp(after)},
                            points->adjusted,
                            shift->remains};
        if (!has_step_near(series, &step))
            array_add(&series->steps, step);
    }
    series->detectable_percent =
        fmin(series->detectable_percent,
             100 * expm1(limit_at(points, nights_last((struct nights){curve.len / 2, curve.len}))));
    array_finish(&shifts);
}

static void add_own_steps(struct series *series, const struct change_search *search)
{
    struct points points;
    points_init(&points, series, NULL, search);
    series->detectable_percent = NAN;
    add_steps(series, &points);
    points_finish(&points);
}

/* For each night, how much slower than usual its median pass was. */
static double *find_shared(struct series *const *passes, size_t count,
                           const struct change_search *search)
{
    uint32_t nights = search->nights;
    double *shared = xcalloc(nights, sizeof(*shared)), *usual = xcalloc(count, sizeof(*usual));
    value_list values = {0};
    for (size_t i = 0; i < count; i++) {
        struct points points;
        points_init(&points, passes[i], NULL, search);
        usual[i] = take_median(&points.times);
        points_finish(&points);
    }
    for (uint32_t night = 0; night < nights; night++) {
        for (size_t i = 0; i < count; i++) {
            if (passes[i]->nights[night].runs)
                array_add(&values, log_of(passes[i]->nights[night].ns) - usual[i]);
        }
        shared[night] = take_median(&values);
    }
    array_finish(&values);
    free(usual);
    return shared;
}

/* A few nights say little of one pass's noise, so none counts as quieter than the median pass. */
static void add_adjusted_steps(struct series *const *passes, size_t count,
                               const struct change_search *search)
{
    double *shared = find_shared(passes, count, search);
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
    array_finish(&noises);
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
                  ? (struct step){flip, flip, VERDICT_ADDED, {NAN, ns}, false, true}
                  : (struct step){flip, flip, VERDICT_REMOVED, {ns, NAN}, false, true});
}

static int by_night(const void *left, const void *right)
{
    return ORDER(((const struct step *)left)->night, ((const struct step *)right)->night);
}

void changes_find(struct series *gpu_time, struct series *const *passes, size_t count,
                  const struct change_search *search)
{
    add_own_steps(gpu_time, search);
    for (size_t i = 0; i < count; i++)
        add_own_steps(passes[i], search);
    if (count >= FEWEST_PASSES)
        add_adjusted_steps(passes, count, search);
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
