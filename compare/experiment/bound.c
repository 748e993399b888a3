/*
 * Each loop gives a pass's undisturbed time in each step, and so the share of each cost: what one
 * step adds to the step before it. Clears and stores, which remain when nothing is drawn, count as
 * fill. A pass is bound by a cost if a paired t test over the loops shows it to be above every
 * other.
 */
#include "compare/experiment/bound.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "common/experiment_steps.h"
#include "common/order.h"
#include "compare/stats/estimate.h"

#define ALPHA 0.05

static const char *const step_names[WHY_STEPS] = {WHY_STEP_NAMES};

const char *cost_name(enum cost cost)
{
    static const char *const names[COSTS] = {"geometry", "fill", "shading", "textures", "untold"};
    return names[cost];
}

/* The shares of the costs in one loop. */
struct loop {
    double shares[COSTS];
};

typedef ARRAY(struct loop) loop_list;

/* Other work on the machine only ever adds time, so this is the lower quartile of the frames. */
static double undisturbed_time(const struct matching *matching, const struct event *pass,
                               enum why_step step, uint32_t run)
{
    for (uint32_t i = 0; i < pass->variant_count; i++) {
        const struct samples *samples = &pass->variants[i][SIDE_A];
        uint32_t count = run < samples->runs ? samples_run_len(samples, run) : 0;
        if (!count || strcmp(matching->variants.items[i], step_names[step]) != 0)
            continue;
        double *copy = xmemdup(samples->ns + samples->run_start[run], count * sizeof(*copy));
        median_in_place(copy, count); /* which sorts them */
        double quartile = sorted_quantile(copy, count, 0.25);
        free(copy);
        return quartile;
    }
    return NAN;
}

/* Adds nothing if the loop lacks a step that counts. `told` is what gather found of the pass. */
static void add_loop(loop_list *loops, const struct matching *matching, const struct event *pass,
                     json_t *told, uint32_t run)
{
    bool has_textures = !json_is_false(json_object_get(told, "textures"));
    double all = undisturbed_time(matching, pass, STEP_ALL, run), times[WHY_STEPS];
    for (enum why_step step = 0; step < STEP_ALL; step++) {
        bool counts = !json_object_get(told, step_names[step]);
        times[step] = step == STEP_CACHED && !has_textures ? 1
                      : counts ? undisturbed_time(matching, pass, step, run) / all
                               : NAN;
        if (counts && !isfinite(times[step]))
            return;
    }
    double geometry = times[STEP_NO_PIXELS] - times[STEP_NO_DRAWS];
    struct loop loop = {{[COST_GEOMETRY] = geometry,
                         [COST_FILL] = times[STEP_NO_SHADING] - geometry,
                         [COST_SHADING] = times[STEP_CACHED] - times[STEP_NO_SHADING],
                         [COST_TEXTURES] = 1 - times[STEP_CACHED]}};
    double rest = 1;
    bool whole = true;
    for (enum cost cost = 0; cost < COST_UNTOLD; cost++) {
        whole &= !isnan(loop.shares[cost]);
        rest -= isnan(loop.shares[cost]) ? 0 : loop.shares[cost];
    }
    loop.shares[COST_UNTOLD] = whole ? NAN : rest;
    array_add(loops, loop);
}

/* The mean share of one cost, less that of another unless that is COSTS. It needs two loops. */
static struct estimate estimate_share(const loop_list *loops, enum cost cost, enum cost less)
{
    double count = (double)loops->len, mean = 0, squares = 0;
    array_each (loop, loops)
        mean += (loop->shares[cost] - (less < COSTS ? loop->shares[less] : 0)) / count;
    array_each (loop, loops)
        squares += pow(loop->shares[cost] - (less < COSTS ? loop->shares[less] : 0) - mean, 2);
    return (struct estimate){
        .value = mean, .error = sqrt(squares / (count - 1) / count), .freedom = count - 1};
}

static bool is_largest(const loop_list *loops, enum cost cost)
{
    bool largest = !isnan(loops->items->shares[cost]);
    for (enum cost other = 0; largest && other < COSTS; other++) {
        struct estimate lead = estimate_share(loops, cost, other);
        largest = other == cost || isnan(lead.value) || lead.value > estimate_reach(lead, ALPHA);
    }
    return largest;
}

static const char *first_obstacle(json_t *told)
{
    const char *reason = NULL;
    for (size_t step = STEP_ALL; !reason && step-- > 0;)
        reason = json_string_value(json_object_get(told, step_names[step]));
    return reason;
}

/* Returns why it is bound by nothing that can be named, or NULL. */
static const char *judge(struct bound *bound, const loop_list *loops, json_t *told)
{
    const char *obstacle = first_obstacle(told);
    if (loops->len < 2)
        return obstacle ? obstacle : "that takes two or more --loops in which it runs";
    bool measured = false;
    for (enum cost cost = 0; cost < COSTS; cost++) {
        struct estimate share = estimate_share(loops, cost, COSTS);
        if (isnan(share.value) || (cost == COST_UNTOLD && !measured))
            continue;
        double reach = estimate_reach(share, ALPHA);
        bound->shares[cost] = (struct cost_share){100 * share.value, 100 * (share.value - reach),
                                                  100 * (share.value + reach)};
        measured = true;
        if (cost != COST_UNTOLD && is_largest(loops, cost))
            bound->by = cost_name(cost);
    }
    return bound->by ? NULL : obstacle ? obstacle : "no part is clearly the largest";
}

static struct bound bound_of(const struct matching *matching, const struct event *pass,
                             json_t *root)
{
    struct bound bound = {0};
    for (enum cost cost = 0; cost < COSTS; cost++)
        bound.shares[cost] = (struct cost_share){NAN, NAN, NAN};
    if (strcmp(pass->kind, "render_pass") != 0)
        return bound;
    const char *shaders = params_get(pass->sides[SIDE_A].params, "shaders");
    json_t *told = shaders ? json_object_get(json_object_get(root, "passes"), shaders) : NULL;
    const char *reason = json_string_value(json_object_get(root, "refused"));
    if (!reason && (!told || pass->varying_parts & BY_SHADERS))
        reason = "it draws nothing, or not always with the same shaders";
    loop_list loops = {0};
    for (uint32_t run = 0; !reason && run < pass->sides[SIDE_A].samples.runs; run++)
        add_loop(&loops, matching, pass, told, run);
    bound.reason = words_copy(reason ? reason : judge(&bound, &loops, told));
    array_finish(&loops);
    return bound;
}

void bounds_init(struct bounds *bounds, const struct matching *matching, const char *trace_path,
                 const struct record *record)
{
    *bounds = (struct bounds){0};
    const char *slash = strrchr(trace_path, '/');
    if (!slash || !record->alias || !record->gather_id || strchr(record->alias, '/'))
        return;
    const char *folder = words("%.*s", (int)(slash - trace_path), trace_path);
    json_t *root = json_load_file(words(WHY_FILE_FORMAT, folder, record->alias), 0, NULL);
    const char *gather_id = json_string_value(json_object_get(root, "gather_id"));
    if (gather_id && strcmp(gather_id, record->gather_id) == 0) {
        array_each (pass, &matching->passes)
            array_add(bounds, bound_of(matching, pass, root));
    }
    json_decref(root);
}

const struct bound *bounds_find(const struct bounds *bounds, uint32_t place)
{
    const struct bound *bound = place < bounds->len ? &bounds->items[place] : NULL;
    return bound && (bound->by || bound->reason) ? bound : NULL;
}
