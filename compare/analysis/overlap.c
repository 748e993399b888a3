#include "compare/analysis/overlap.h"

#include <math.h>
#include <string.h>

#include "common/results.h"
#include "common/vocabulary.h"

/* The largest group of a side stands with the headline, and up to this many more are notes. */
enum { MOST_NOTED_GROUPS = 10 };

/* The passes between two of the program's barriers. */
struct group {
    const struct event *first, *last;
    uint32_t passes;
    double together_ns, apart_ns;
};

struct groups {
    struct group *items;
    size_t len, capacity;
};

static const struct variant_frames *find_variant(const struct matching *matching, const char *name)
{
    array_each (variant, &matching->variants) {
        if (strcmp(variant->name, name) == 0)
            return variant;
    }
    return NULL;
}

static bool is_much_longer(double ns, double than_ns)
{
    return ns > (1 + UTC_MUCH_DISTURBED) * than_ns;
}

/* In a groups run, the last pass of a group has the time of all, and the others have none. */
static void find_overlaps(struct groups *groups, const struct matching *matching, enum side side)
{
    const struct variant_frames *variant = find_variant(matching, UTC_VARIANT_GROUPS);
    struct group group = {0};
    array_each (pass, &matching->passes) {
        double ns = variant && pass->sides[side].present
                        ? samples_mean(&pass->variants[variant - matching->variants.items][side])
                        : NAN;
        if (isnan(ns))
            continue;
        group.first = group.passes++ ? group.first : pass;
        group.last = pass;
        group.together_ns = ns;
        group.apart_ns += samples_mean(&pass->sides[side].samples);
        if (ns > 0 && group.passes > 1 && is_much_longer(group.apart_ns, ns))
            array_add(groups, group);
        if (ns > 0)
            group = (struct group){0};
    }
}

static int by_saving(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    return ORDER(b->apart_ns - b->together_ns, a->apart_ns - a->together_ns);
}

static char *name_pass(const struct event *pass, enum side side)
{
    const struct params *params = pass->sides[side].params;
    const char *name = params_get(params, "label");
    name = name ? name : params_get(params, UTC_PARAM_PIPELINE);
    return name ? xstrdup(name) : xasprintf("%s %u", pass->kind, pass->sides[side].index);
}

static char *describe_group(const struct group *group, enum side side, const char *alias)
{
    char *first = name_pass(group->first, side), *last = name_pass(group->last, side);
    char *sentence = xasprintf(
        "In %s, the %u passes from %s to %s overlap: between the program's barriers they take "
        "%.4g ms together, and %.4g ms one by one.",
        alias, group->passes, first, last, group->together_ns / 1e6, group->apart_ns / 1e6);
    free(first);
    free(last);
    return sentence;
}

static void describe_groups(struct workload *workload, const struct matching *matching,
                            enum side side, const char *alias, struct notes *notes)
{
    struct groups groups = {0};
    find_overlaps(&groups, matching, side);
    if (groups.len)
        qsort(groups.items, groups.len, sizeof(struct group), by_saving);
    for (size_t i = 0; i < groups.len && i <= MOST_NOTED_GROUPS; i++) {
        char *sentence = describe_group(&groups.items[i], side, alias);
        if (i)
            notes_add(notes, NOTE_INFO, "%s", sentence);
        else
            workload_add_caveat(workload, DOUBT_NOTHING, "%s", sentence);
        free(sentence);
    }
    array_finish(&groups);
}

/* The mean GPU time of the ordinary runs over that of the bare ones, in the loops that have both.
 */
static double slowdown_of(const struct matching *matching, const struct variant_frames *bare,
                          enum side side)
{
    const struct frame_samples *frames = &matching->frames[side];
    const struct samples *stamped =
        matching->from_bare ? &frames->stamped_gpu_time : &frames->gpu_time;
    double sums[2] = {0};
    for (uint32_t run = 0; run < stamped->runs; run++) {
        double with = samples_run_mean(stamped, run);
        double without = samples_run_mean(&bare->frames[side].gpu_time, run);
        sums[0] += isnan(with + without) ? 0 : with;
        sums[1] += isnan(with + without) ? 0 : without;
    }
    return sums[1] > 0 ? sums[0] / sums[1] : 1;
}

void overlap_describe(struct workload *workload, const struct matching *matching,
                      const char *const aliases[SIDES], struct notes *notes)
{
    const struct variant_frames *bare = find_variant(matching, RESULTS_BARE);
    struct strings slowed = {0};
    bool is_slowed[SIDES] = {false};
    for (enum side side = SIDE_A; bare && side < SIDES && aliases[side]; side++) {
        double slowdown = slowdown_of(matching, bare, side);
        is_slowed[side] = is_much_longer(slowdown, 1);
        if (is_slowed[side])
            strings_addf(&slowed, "%s by %.0f%%", aliases[side], 100 * (slowdown - 1));
    }
    if (!slowed.len)
        return;

    char *list = strings_join_and_finish(&slowed, " and ");
    if (matching->from_bare)
        workload_add_caveat(workload, DOUBT_NOTHING,
                            "Timing each pass by itself slows %s. GPU time is measured without "
                            "that, so the passes do not add up to it.",
                            list);
    else
        workload_add_caveat(workload, DOUBT_GPU_TIME | DOUBT_FRAME_TIME,
                            "Timing each pass by itself slows %s, and too few runs were made "
                            "without that. Gather the aliases together, with --again.",
                            list);
    free(list);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (is_slowed[side])
            describe_groups(workload, matching, side, aliases[side], notes);
    }
}
