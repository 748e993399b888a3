#include "compare/stats/steps.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "common/order.h"

/* tests/unit/test_steps.c holds these to the recorded noise. */

/* A step is this many standard deviations at least. Drift does not average out, so more nights do
 * not lower it. */
#define LEAST_DEVIATIONS 4.0
/* With too few runs their noise is guessed from their frames, and the limit is raised by this. */
#define FEW_RUNS_FACTOR 1.5
/* The same for a step that is judged on fewer nights than there are, as it has many more chances.
 */
#define SHORT_WINDOW_FACTOR 1.5
/* Runs that lie this far apart shared the machine with other work, which may come or go for good.
 * The limit is doubled here, and grows with the square. */
#define LOADED_NOISE 0.1
/* A machine that is otherwise quiet can settle at another speed, by nearly this much. A smaller
 * step must be twice as clear. */
#define MACHINE_SHIFT 0.09
/* Load slows some passes more than others. So a pass that is judged against the others must move
 * this many times as far as they did. */
#define BEYOND_SHARED 1.5
/* The standard deviation of normal noise, in median absolute deviations. */
#define DEVIATIONS_PER_MAD 1.4826

/* The nights compared on either side. The short window finds steps that lie close together. */
enum { LONG_WINDOW = 12, SHORT_WINDOW = 5 };
/* The median of fewer passes would follow a change in one of them. */
enum { FEWEST_PASSES = 5 };

typedef ARRAY(double) value_list;

static size_t at_most(size_t count, size_t most)
{
    return count < most ? count : most;
}

static double log_of(double ns)
{
    return log(fmax(ns, SHORTEST_NS));
}

/* A few steps do not raise it. 0 without any neighbours. */
static double noise_between_neighbours(const double *values, size_t count)
{
    value_list gaps = {0};
    for (size_t i = 1; i < count; i++)
        array_add(&gaps, fabs(values[i] - values[i - 1]));
    double gap = gaps.len ? median_in_place(gaps.items, gaps.len) : 0;
    array_finish(&gaps);
    return gap * DEVIATIONS_PER_MAD / M_SQRT2;
}

struct night night_of(const struct samples *samples)
{
    value_list values = {0};
    for (uint32_t run = 0; run < samples->runs; run++) {
        if (samples_run_len(samples, run))
            array_add(&values, samples_run_mean(samples, run));
    }
    struct night night = {(uint32_t)values.len, .ns = median_in_place(values.items, values.len)};
    array_each (ns, &values)
        night.noise +=
            night.runs > 1 ? pow(log_of(*ns) - log_of(night.ns), 2) / (night.runs - 1) : 0;
    double of_frames = 0;
    for (uint32_t i = 1; night.runs < FEWEST_RUNS && i < samples->len; i++)
        of_frames +=
            pow(log_of(samples->ns[i]) - log_of(samples->ns[i - 1]), 2) / 2 / (samples->len - 1);
    night.noise = sqrt(fmax(night.noise, of_frames));
    array_finish(&values);
    return night;
}

/* ---- One series ---- */

/* The nights on which something ran, in logarithms. */
struct curve {
    const struct night *nights;
    size_t len;
    uint32_t *places; /* into nights */
    double *own;      /* its time */
    double *values;   /* that, less what all passes share if it is adjusted */
    double *run_noise;
    bool adjusted;
    double usual_noise;
    double least; /* the threshold */
};

/* shared is NULL, or has a value for each night. */
static void curve_init(struct curve *curve, const struct series *series, const double *shared,
                       uint32_t nights, const struct criteria *criteria)
{
    *curve = (struct curve){series->nights,
                            .places = xcalloc(nights, sizeof(uint32_t)),
                            .own = xcalloc(nights, sizeof(double)),
                            .values = xcalloc(nights, sizeof(double)),
                            .run_noise = xcalloc(nights, sizeof(double)),
                            .adjusted = shared != NULL,
                            .least = criteria->threshold};
    for (uint32_t night = 0; night < nights; night++) {
        if (!series->nights[night].runs)
            continue;
        size_t i = curve->len++;
        curve->places[i] = night;
        curve->own[i] = log_of(series->nights[night].ns);
        curve->values[i] = curve->own[i] - (shared ? shared[night] : 0);
        curve->run_noise[i] = series->nights[night].noise;
    }
    curve->usual_noise = noise_between_neighbours(curve->values, curve->len);
}

static void curve_finish(struct curve *curve)
{
    free(curve->places);
    free(curve->own);
    free(curve->values);
    free(curve->run_noise);
}

static double window_median(const double *values, size_t count)
{
    double copy[LONG_WINDOW];
    memcpy(copy, values, count * sizeof(*copy));
    return median_in_place(copy, count);
}

/* Where there are nights to spare, the oddest is left out. */
static double window_noise(const struct curve *curve, size_t first, size_t count, double median)
{
    double squares = 0, oddest = 0;
    for (size_t i = first; i < first + count; i++) {
        squares += pow(curve->values[i] - median, 2);
        oddest = fmax(oddest, pow(curve->values[i] - median, 2));
    }
    double variance =
        count > 3 ? (squares - oddest) / (double)(count - 2) : squares / (double)(count - 1);
    return sqrt(fmax(variance, 0));
}

/* The noise that runs share is no part of an adjusted curve's, but it still tells of load. */
static double with_runs(const struct curve *curve, double noise, double run_noise)
{
    return curve->adjusted ? noise : fmax(noise, run_noise);
}

static double least_step(const struct curve *curve, size_t at, double noise, double run_noise)
{
    double factor = curve->nights[curve->places[at]].runs < FEWEST_RUNS ? FEW_RUNS_FACTOR : 1;
    double least = factor * LEAST_DEVIATIONS * with_runs(curve, noise, run_noise) *
                   (1 + pow(fmax(noise, run_noise) / LOADED_NOISE, 2));
    return curve->adjusted ? least : fmax(least, fmin(2 * least, MACHINE_SHIFT));
}

/* How many standard errors the step at this place is, between so many nights before it and
 * from it on; or 0 if there is none. */
static double weigh_step(const struct curve *curve, size_t at, size_t before, size_t after,
                         struct step *step)
{
    const double *values = curve->values;
    double old = window_median(values + at - before, before),
           new = window_median(values + at, after);
    double size = new - old;
    if (size == 0 || 100 * fabs(expm1(size)) <= curve->least ||
        (values[at - 1] - old) / size > 0.5 || (values[at] - old) / size < 0.5 ||
        (values[at + 1] - old) / size < 0.5)
        return 0;

    double noise = fmax(curve->usual_noise, fmax(window_noise(curve, at - before, before, old),
                                                 window_noise(curve, at, after, new)));
    double run_noise = fmax(window_median(curve->run_noise + at - before, before),
                            window_median(curve->run_noise + at, after));
    bool shortened = (before < LONG_WINDOW && at >= LONG_WINDOW) ||
                     (after < LONG_WINDOW && at + LONG_WINDOW <= curve->len);
    double factor = shortened ? SHORT_WINDOW_FACTOR : 1;
    double own_old = window_median(curve->own + at - before, before);
    double own_size = window_median(curve->own + at, after) - own_old;
    if (fabs(size) < factor * least_step(curve, at, noise, run_noise) ||
        fabs(size) < BEYOND_SHARED * fabs(own_size - size))
        return 0;

    *step = (struct step){
        curve->places[at], size > 0 ? VERDICT_HURT : VERDICT_HELPED,
        change_from_times((const double[]){exp(own_old), exp(own_old + size)}, NAN, NAN)};
    step->change.adjusted = curve->adjusted;
    double error =
        with_runs(curve, noise, run_noise) * sqrt(1 / (double)before + 1 / (double)after);
    return fabs(size) / fmax(error, DBL_EPSILON);
}

/* Most places are ruled out by this, without any median of a window. */
static bool could_step(const struct curve *curve, size_t at)
{
    const double *values = curve->values + at;
    return (values[0] - values[-1]) * (values[1] - values[-1]) > 0;
}

/* Returns the place of the clearest step within a stretch, or 0. */
static size_t find_clearest(const struct curve *curve, size_t from, size_t to,
                            struct step *clearest)
{
    static const size_t windows[][2] = {
        {LONG_WINDOW, LONG_WINDOW}, {LONG_WINDOW, SHORT_WINDOW}, {SHORT_WINDOW, LONG_WINDOW}};
    size_t place = 0;
    double best = 0;
    for (size_t at = from + FEWEST_NIGHTS_A_SIDE; at + FEWEST_NIGHTS_A_SIDE <= to; at++) {
        for (size_t i = 0; i < COUNT_OF(windows) && could_step(curve, at); i++) {
            struct step step = {0};
            double weight = weigh_step(curve, at, at_most(at - from, windows[i][0]),
                                       at_most(to - at, windows[i][1]), &step);
            if (weight > best) {
                best = weight;
                place = at;
                *clearest = step;
            }
        }
    }
    return place;
}

static bool has_step_near(const struct series *series, uint32_t night)
{
    array_each (step, &series->steps) {
        if (step->night + FEWEST_NIGHTS_A_SIDE > night &&
            night + FEWEST_NIGHTS_A_SIDE > step->night)
            return true;
    }
    return false;
}

static int by_night(const void *left, const void *right)
{
    return ORDER(((const struct step *)left)->night, ((const struct step *)right)->night);
}

/* Each step splits its stretch in two, which are searched in turn. */
static void add_steps(struct series *series, const struct curve *curve)
{
    struct stretch {
        size_t from, to;
    };
    ARRAY(struct stretch) stretches = {0};
    array_add(&stretches, (struct stretch){0, curve->len});
    while (stretches.len) {
        struct stretch stretch = stretches.items[--stretches.len];
        struct step step = {0};
        size_t at = find_clearest(curve, stretch.from, stretch.to, &step);
        if (!at)
            continue;
        if (!has_step_near(series, step.night))
            array_add(&series->steps, step);
        array_add(&stretches, (struct stretch){stretch.from, at});
        array_add(&stretches, (struct stretch){at, stretch.to});
    }
    array_finish(&stretches);
    array_sort(&series->steps, by_night);

    if (curve->len < (size_t)2 * FEWEST_NIGHTS_A_SIDE)
        return;
    size_t recent = at_most(curve->len, LONG_WINDOW);
    double run_noise = window_median(curve->run_noise + curve->len - recent, recent);
    series->detectable_percent =
        fmin(series->detectable_percent,
             fmax(100 * expm1(least_step(curve, curve->len - 1, curve->usual_noise, run_noise)),
                  curve->least));
}

static void add_plain_steps(struct series *series, uint32_t nights, const struct criteria *criteria)
{
    struct curve curve;
    curve_init(&curve, series, NULL, nights, criteria);
    series->detectable_percent = NAN;
    add_steps(series, &curve);
    curve_finish(&curve);
}

/* ---- The passes of a workload ---- */

/* For each night, how much slower than usual its median pass was. */
static double *find_shared(struct series *const *passes, size_t count, uint32_t nights)
{
    double *shared = xcalloc(nights, sizeof(*shared)), *usual = xcalloc(count, sizeof(*usual));
    value_list values = {0};
    for (size_t i = 0; i < count; i++, values.len = 0) {
        for (uint32_t night = 0; night < nights; night++) {
            if (passes[i]->nights[night].runs)
                array_add(&values, log_of(passes[i]->nights[night].ns));
        }
        usual[i] = median_in_place(values.items, values.len);
    }
    for (uint32_t night = 0; night < nights; night++, values.len = 0) {
        for (size_t i = 0; i < count; i++) {
            if (passes[i]->nights[night].runs)
                array_add(&values, log_of(passes[i]->nights[night].ns) - usual[i]);
        }
        shared[night] = values.len >= FEWEST_PASSES ? median_in_place(values.items, values.len) : 0;
    }
    array_finish(&values);
    free(usual);
    return shared;
}

/* A short history says little of one pass's noise, so none counts as quieter than the median. */
static void add_adjusted_steps(struct series *const *passes, size_t count, uint32_t nights,
                               const struct criteria *criteria)
{
    double *shared = find_shared(passes, count, nights), *noises = xcalloc(count, sizeof(*noises));
    struct curve curve;
    for (size_t i = 0; i < count; i++) {
        curve_init(&curve, passes[i], shared, nights, criteria);
        noises[i] = curve.usual_noise;
        curve_finish(&curve);
    }
    double typical = median_in_place(noises, count);
    for (size_t i = 0; i < count; i++) {
        curve_init(&curve, passes[i], shared, nights, criteria);
        curve.usual_noise = fmax(curve.usual_noise, typical);
        add_steps(passes[i], &curve);
        curve_finish(&curve);
    }
    free(noises);
    free(shared);
}

/* A pass that is in every night on one side of some night, and in none on the other. */
static void add_arrival(struct series *pass, const struct series *gpu_time, uint32_t nights)
{
    uint32_t flips = 0, flip = 0, last = 0, lengths[2] = {0};
    for (uint32_t night = 0; night < nights; night++) {
        if (!gpu_time->nights[night].runs)
            continue;
        if (lengths[0] && !pass->nights[night].runs != !pass->nights[last].runs && !flips++)
            flip = night;
        lengths[flips > 0]++;
        last = night;
    }
    if (flips != 1 || lengths[0] < FEWEST_NIGHTS_A_SIDE || lengths[1] < FEWEST_NIGHTS_A_SIDE)
        return;
    bool added = pass->nights[flip].runs > 0;
    uint32_t nearest = flip;
    while (!pass->nights[nearest].runs)
        nearest--;
    double ns = pass->nights[nearest].ns;
    array_add(&pass->steps,
              (struct step){flip, added ? VERDICT_ADDED : VERDICT_REMOVED,
                            change_from_times((const double[]){added ? NAN : ns, added ? ns : NAN},
                                              NAN, NAN)});
    array_sort(&pass->steps, by_night);
}

void steps_find(struct series *gpu_time, struct series *const *passes, size_t count,
                uint32_t nights, const struct criteria *criteria)
{
    add_plain_steps(gpu_time, nights, criteria);
    for (size_t i = 0; i < count; i++)
        add_plain_steps(passes[i], nights, criteria);
    if (count >= FEWEST_PASSES)
        add_adjusted_steps(passes, count, nights, criteria);
    for (size_t i = 0; i < count; i++)
        add_arrival(passes[i], gpu_time, nights);
}

void series_finish(struct series *series)
{
    free(series->nights);
    array_finish(&series->steps);
}
