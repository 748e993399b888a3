/* What a profile says in words. */
#include "compare/report/views/profile.h"

#include <math.h>

#include "common/order.h"

/* A hitch takes this many times as long as the median frame. */
#define HITCH 2.0

double profile_mean(const struct workload *workload, enum metric metric)
{
    return samples_mean(&workload->metrics[metric].event.sides[SIDE_A].samples);
}

const char *describe_profile(const struct result *result, const struct table *ranking, bool of_file)
{
    const struct workload *workload = result->comparisons.items->workloads.items;
    const struct change_row *top = ranking->rows.len ? (const void *)*ranking->rows.items : NULL;
    struct column share = table_find(ranking, "share", "--columns");
    const char *largest = NULL;
    if (top && top->finding)
        largest = words("Its largest pass is %s, with %s.", describe_numbered(&top->finding->event),
                        describe_share(cell_read(ranking, &share, &top->row).number));
    const char *time =
        words("%s of GPU time per %s", describe_duration(profile_mean(workload, METRIC_GPU_TIME)),
              workload->frameless ? "run" : "frame");
    return WORDS_OF(" ",
                    of_file ? words("%s takes %s.", result->alias_a, time)
                            : words("%s takes %s under %s.", workload->name, time, result->alias_a),
                    largest);
}

const char *describe_frame_use(const struct workload *workload)
{
    double frame_ns = profile_mean(workload, METRIC_FRAME_TIME),
           gpu_ns = profile_mean(workload, METRIC_GPU_TIME);
    if (!(frame_ns > 0))
        return NULL;
    return words("A frame lasts %s, and the GPU works for %s of it%s.", describe_duration(frame_ns),
                 describe_share(fmin(100, 100 * gpu_ns / frame_ns)),
                 2 * gpu_ns < frame_ns ? ", so most of it goes to the CPU or the display" : "");
}

/* By frame time, or by GPU time where that is all there is. */
const char *describe_hitches(const struct workload *workload)
{
    bool by_frame_time = profile_mean(workload, METRIC_FRAME_TIME) > 0;
    ARRAY(double) times = {0};
    const struct profile_frame *worst = NULL;
    double longest = 0;
    array_each (frame, &workload->profile->frames) {
        double ns = by_frame_time ? frame->frame_time_ns : frame->gpu_time_ns;
        if (!isnan(ns))
            array_add(&times, ns);
        worst = ns > longest ? frame : worst;
        longest = fmax(longest, ns);
    }
    double usual = median_in_place(times.items, times.len);
    size_t frames = times.len, hitches = 0;
    array_each (ns, &times)
        hitches += *ns > HITCH * usual;
    array_finish(&times);
    if (frames < 3 || !worst)
        return NULL;
    if (!hitches)
        return words("No hitches: the longest of %zu frames took %s.", frames,
                     describe_duration(longest));
    return words(
        "Hitches: %zu of %zu frames took over twice the usual %s. The worst is frame %u of "
        "loop %u: %s, with %s of GPU time.",
        hitches, frames, describe_duration(usual), worst->number, worst->loop,
        describe_duration(longest), describe_duration(worst->gpu_time_ns));
}

const char *describe_bound(const struct bound *bound)
{
    const char *parts[COSTS] = {0}, *untold = "";
    for (enum cost cost = 0; cost < COSTS; cost++) {
        const struct cost_share *share = &bound->shares[cost];
        if (isnan(share->percent))
            untold = WORDS_OF(" and ", untold, cost_name(cost));
        else if (share->low != 0 || share->high != 0)
            parts[cost] =
                words("%s %ld%% [%ld, %ld]", cost == COST_UNTOLD ? untold : cost_name(cost),
                      lround(share->percent), lround(share->low), lround(share->high));
    }
    return WORDS_OF(" ",
                    bound->by ? words("is bound by %s.", bound->by)
                              : words("has no known bound: %s.", bound->reason),
                    words_around("Its time: ", words_of(", ", parts, COSTS), "."));
}

const char *describe_measured(const struct result *result)
{
    size_t runs = 0, frames = 0, warmup = 0;
    const char *hint = "";
    array_each (workload, &result->comparisons.items->workloads) {
        runs += workload->sides[SIDE_A].runs;
        frames += workload->sides[SIDE_A].frames;
        warmup += workload->sides[SIDE_A].warmup_frames;
        if (workload->profile && workload->sides[SIDE_A].record.workload &&
            !workload->profile->bounds.len)
            hint = workload->facts ? " utc-gather --why finds what passes are bound by."
                                   : " utc-gather --inspect adds counts and pictures.";
    }
    return words("Measured: %s in %s%s.%s", words_count(frames, "frame"), words_count(runs, "run"),
                 warmup ? ", without warm-up" : "", hint);
}
