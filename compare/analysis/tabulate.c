/* From the runs of one workload to its table, with what there is to say of its frames. */
#include <math.h>

#include "compare/analysis/workload.h"

/* GPU time is in doubt if more than this share of the frames lost some of it. */
#define MOST_LOST_SHARE 0.1

static void add_runs(struct match_input *input, const struct run_pairs *pairs, enum side side)
{
    const struct inspected_alias *inspected = pairs->aliases[side]->inspected;
    for (uint32_t i = 0; i < pairs->runs[side].len; i++) {
        const struct loaded_run *run = pairs->runs[side].items[i];
        array_add(&input->runs, (struct match_run){&run->trace, side, i, NULL});
        array_each (variant, &run->variants)
            array_add(&input->runs, (struct match_run){&variant->trace, side, i, variant->name});
    }
    for (uint32_t i = 0; inspected && i < inspected->runs; i++)
        array_add(&input->runs, (struct match_run){&inspected->traces[i], side, i, MATCH_UNTIMED});
}

static void note_frames(struct workload *workload, const struct matching *matching,
                        const struct analysis_options *options)
{
    static const char *const readings[] = {
        [FRAMES_REPEATED] = "true: one frame repeats, so each frame is a sample",
        [FRAMES_REPLAY] = "false: a replay, so each frame is compared with the same frame of the "
                          "other runs",
        [FRAMES_LIVE] = "true: a live program whose frames vary, so like frames are samples of "
                        "each other",
    };
    if (options->match.loops_merged == LOOPS_INFERRED)
        workload_note(workload, NOTE_INFO, "Inferred --loops-merged %s.",
                      readings[matching->model]);
    const size_t *a = matching->frame_counts[SIDE_A], *b = matching->frame_counts[SIDE_B];
    workload_count(workload, NOTE_INFO, "Left out", a[OMITTED_WARMUP] + b[OMITTED_WARMUP],
                   "warm-up frame", "; --frames 0: keeps them.");
    workload_count(workload, NOTE_INFO, "Left out", a[OMITTED_LAST] + b[OMITTED_LAST], "last frame",
                   " unlike any other, as when a run is cut short.");
    workload_count(
        workload, NOTE_WARNING,
        "The runs differ in length, so only the stretch that they share is compared: left out",
        a[OMITTED_UNSHARED] + b[OMITTED_UNSHARED], "frame", ".");
    if (matching->unshared.by_the_clock)
        workload_note(
            workload, NOTE_INFO,
            "The runs last equally long in different numbers of frames, so whole runs are "
            "compared.");
    if (matching->from_bare)
        workload_note(workload, NOTE_INFO,
                      "GPU time and frame time are from the runs that time whole batches alone.");
    workload_count(workload, NOTE_INFO, "Left out", matching->replayer_spans, "span",
                   " of RenderDoc's own preview passes.");
    workload_count(workload, NOTE_WARNING, "Left out", matching->unplaced_spans, "span",
                   " that could belong to more than one event, in frames with rows or passes "
                   "missing.");
}

/* What is not in the table must not be called the same. */
static void add_caveats(struct workload *workload, const struct matching *matching,
                        const struct match_input *input)
{
    const char *remedy = "Give both sides as many frames, with --stop-after or --frames.";
    if (matching->unshared.other_work)
        workload_add_caveat(workload, DOUBT_GPU_TIME | DOUBT_FRAME_TIME,
                            "The frames that only the longer runs have hold passes that were not "
                            "compared. %s",
                            remedy);
    else if (matching->unshared.percent > workload->design.margin)
        workload_add_caveat(
            workload, DOUBT_ALL,
            "The frames that only the longer runs have are left out, and would make "
            "the candidate %.0f%% slower. %s",
            matching->unshared.percent, remedy);
    const struct warmup_cost *cost = &matching->warmup_cost;
    double margin = workload->design.margin, kept = cost->kept_percent, whole = cost->whole_percent;
    if (whole - kept > margin && (whole > margin || (kept < -margin && whole > kept / 2)))
        workload_add_caveat(
            workload, DOUBT_GPU_TIME | DOUBT_FRAME_TIME,
            "The frames left out as warm-up cost the candidate more, and would make its change "
            "%+.0f%%. Count them with --frames 0:, or skip them with --frames 1: or later.",
            whole);
    double lost = fmax(matching->frames[SIDE_A].lost_share, matching->frames[SIDE_B].lost_share);
    if (lost > MOST_LOST_SHARE)
        workload_add_caveat(workload, DOUBT_GPU_TIME,
                            "Some GPU work is damaged or unmeasured in %.0f%% of the frames.",
                            100 * lost);
    bool capped = false, untimed = false;
    array_each (run, &input->runs) {
        capped |= !run->variant && run->trace->capped;
        untimed |= !run->variant && run->trace->has_untimed_queue;
    }
    if (capped)
        workload_add_caveat(workload, DOUBT_FRAME_TIME,
                            "Frame time is capped by the display, so a change in it may not show.");
    if (untimed)
        workload_add_caveat(
            workload, DOUBT_NOTHING,
            "Some work ran on a queue that cannot be timed, and is not in GPU time.");
}

void tabulate(struct matching *matching, struct workload *workload, const struct run_pairs *pairs,

              const struct analysis_options *options)
{
    struct match_input input = {.workload = workload->name,
                                .options = options->match,
                                .in_turns = workload->design.in_turns,
                                .places_spans = !pairs->aliases[SIDE_B]->alias};
    add_runs(&input, pairs, SIDE_A);
    add_runs(&input, pairs, SIDE_B);
    matching_init(matching, &input);
    note_frames(workload, matching, options);
    add_caveats(workload, matching, &input);
    overlap_describe(workload, matching, pairs);
    array_finish(&input.runs);
}
