#include "compare/analysis/tabulate.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/overlap.h"

/* GPU time is in doubt if more than this share of the frames lost some of it. */
#define MOST_LOST_SHARE 0.1

static const struct trace no_trace;

static const struct trace **list_no_traces(uint32_t count)
{
    const struct trace **traces = xcalloc(count, sizeof(const struct trace *));
    for (uint32_t run = 0; run < count; run++)
        traces[run] = &no_trace;
    return traces;
}

static struct match_variant *find_variant(struct match_input *input, const char *name)
{
    array_each (variant, &input->variants) {
        if (strcmp(variant->name, name) == 0)
            return variant;
    }
    return array_push(&input->variants,
                      (struct match_variant){name,
                                             {list_no_traces(input->run_count[SIDE_A]),
                                              list_no_traces(input->run_count[SIDE_B])}});
}

/* Returns the new list of the side's traces. */
static const struct trace **add_runs(struct match_input *input, const struct run_pairs *pairs,
                                     enum side side)
{
    const struct trace **traces = list_no_traces(input->run_count[side]);
    for (uint32_t run = 0; run < input->run_count[side]; run++) {
        const struct loaded_run *loaded = pairs->runs[side].items[run];
        if (!loaded)
            continue;
        traces[run] = &loaded->trace;
        array_each (variant, &loaded->variants)
            find_variant(input, variant->name)->runs[side][run] = &variant->trace;
    }
    input->runs[side] = traces;
    return traces;
}

static void note_frames(struct notes *notes, const struct matching *matching,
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
        notes_add(notes, NOTE_INFO, "Inferred --loops-merged %s.", readings[matching->model]);
    const struct match_tally *a = &matching->tallies[SIDE_A], *b = &matching->tallies[SIDE_B];
    notes_count(notes, NOTE_INFO, "Left out", a->warmup_frames + b->warmup_frames, "warm-up frame",
                "; --frames 0: keeps them.");
    notes_count(notes, NOTE_INFO, "Left out", a->last_frames + b->last_frames, "last frame",
                " unlike any other, as when a run is cut short.");
    notes_count(
        notes, NOTE_WARNING,
        "The runs differ in length, so only the stretch that they share is compared: left out",
        a->unshared_frames + b->unshared_frames, "frame", ".");
    if (matching->unshared.by_the_clock)
        notes_add(notes, NOTE_INFO,
                  "The runs last equally long in different numbers of frames, so whole runs are "
                  "compared.");
    if (matching->from_bare)
        notes_add(notes, NOTE_INFO,
                  "GPU time and frame time are from the runs that time whole batches alone.");
    notes_count(notes, NOTE_INFO, "Left out", a->replayer_spans + b->replayer_spans, "span",
                " of RenderDoc's own preview passes.");
    notes_count(notes, NOTE_WARNING, "Left out", a->unplaced_spans + b->unplaced_spans, "span",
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
    for (int side = 0; side < SIDES; side++) {
        for (uint32_t run = 0; run < input->run_count[side]; run++) {
            capped |= input->runs[side][run]->capped;
            untimed |= input->runs[side][run]->has_untimed_queue;
        }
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
              const struct alias_runs *a, const struct alias_runs *b,
              const struct analysis_options *options, struct notes *notes)
{
    const struct inspected_alias *inspected[SIDES] = {a->inspected, b->inspected};
    const struct trace **traces[SIDES], *untimed[SIDES][INSPECTION_RUNS];
    struct match_input input = {
        .workload = workload->name,
        .run_count = {(uint32_t)pairs->runs[SIDE_A].len, (uint32_t)pairs->runs[SIDE_B].len},
        .options = options->match,
        .in_turns = workload->design.in_turns,
        .places_spans = !b->alias};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        traces[side] = add_runs(&input, pairs, side);
        input.untimed[side] = untimed[side];
        input.untimed_count[side] = inspected[side] ? inspected[side]->runs : 0;
        for (uint32_t run = 0; run < input.untimed_count[side]; run++)
            untimed[side][run] = &inspected[side]->traces[run];
    }
    matching_init(matching, &input);
    note_frames(notes, matching, options);
    add_caveats(workload, matching, &input);
    overlap_describe(workload, matching, &input, (const char *[]){a->alias, b->alias}, notes);

    for (int side = 0; side < SIDES; side++) {
        free(traces[side]);
        array_each (variant, &input.variants)
            free(variant->runs[side]);
    }
    array_finish(&input.variants);
}
