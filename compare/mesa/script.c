#include "compare/mesa/script.h"

#include <math.h>
#include <string.h>

#include "compare/analysis/loaded_run.h"

/* The spans that have one number, on both sides. */
struct numbered {
    uint64_t order; /* in which the script meets them */
    struct event event;
    size_t room[SIDES]; /* for samples */
};

struct numbering {
    struct workload *workload;
    bool merges;
    ARRAY(struct numbered) events;
    struct map places;
    size_t pairs;
};

/* Those that only B has come last. */
static void add_span(struct numbering *numbering, const struct match_run *run,
                     const struct span *span, uint32_t index, uint64_t order)
{
    struct workload *workload = numbering->workload;
    const struct trace_kind *kind = &run->trace->kinds.items[span->kind];
    const struct trace_frame *frame = &run->trace->frames.items[span->frame];
    uint64_t key = hash_bytes(hash_number(order >> 32, index), kind->name, strlen(kind->name));
    uint32_t *place = map_slot(&numbering->places, key);
    if (*place == MAP_NONE) {
        *place = (uint32_t)numbering->events.len;
        array_add(&numbering->events,
                  (struct numbered){run->side == SIDE_A ? order : UINT64_C(1) << 63 | *place,
                                    .event = {workload->name, kind->name, kind->start_event,
                                              frame->number, frame->context, key, MAP_NONE,
                                              .of_event_kind = true}});
    }
    struct numbered *numbered = &numbering->events.items[*place];
    struct event_side *side = &numbered->event.sides[run->side];
    if (!side->present) {
        struct params *params = trace_span_params(run->trace, span);
        *side = (struct event_side){true, index, params, .shape = shape_of(params)};
        samples_init(&side->samples, workload->sides[run->side].runs, 0);
        numbering->pairs += numbered->event.sides[!run->side].present;
    }
    if (side->samples.len == numbered->room[run->side])
        side->samples.ns = array_grow(side->samples.ns, &numbered->room[run->side],
                                      side->samples.len + 1, sizeof(double));
    samples_add(&side->samples, run->number, (double)span->duration_ns);
}

/* The script merges all frames but frame 0 and the last. */
static bool is_merged(const struct trace *trace, size_t frame)
{
    bool starts_at_zero = trace->frames.items[0].number == 0;
    bool outer = (frame == 0 && starts_at_zero) || frame + 1 == trace->frames.len;
    return !outer || trace->frames.len <= 1u + starts_at_zero;
}

/* How many devices of the trace have a lower number, since the numbers differ between runs. */
static uint64_t rank_of_device(const struct trace *trace, uint32_t context)
{
    struct map lower = {0};
    for (size_t i = 0; context && i < trace->frames.len; i++) {
        if (trace->frames.items[i].context < context)
            *map_slot(&lower, hash_number(0, trace->frames.items[i].context)) = 0;
    }
    uint64_t rank = lower.len;
    map_finish(&lower);
    return rank;
}

/* The last frame comes first. Unless frames are merged, the numbers run on from one to the next,
 * and so would the error that a hole makes in them. Returns how many frames it took. */
static uint32_t number_run(struct numbering *numbering, const struct match_run *run)
{
    const struct trace *trace = run->trace;
    const bool merges = numbering->merges;
    struct frame_order frames;
    struct map ranks = {0};
    frame_order_init(&frames, trace);
    uint32_t first = 0, taken = 0;
    for (size_t f = trace->frames.len; f-- > 0 && (merges || !trace->frames.items[f].holed);) {
        const struct trace_frame *frame = &trace->frames.items[f];
        if (merges && (frame->holed || !is_merged(trace, f)))
            continue;
        uint32_t *rank = map_slot(&ranks, hash_number(0, frame->context));
        if (*rank == MAP_NONE)
            *rank = merges ? (uint32_t)rank_of_device(trace, frame->context) : 0;
        uint32_t len = frames.starts[f + 1] - frames.starts[f];
        for (uint32_t i = 0; i < len; i++) {
            const struct span *span = &trace->spans.items[frames.order[frames.starts[f] + i]];
            if (span->state == SPAN_TIMED)
                add_span(numbering, run, span, first + span->index,
                         (uint64_t)*rank << 32 | (first + i));
        }
        first += merges ? 0 : len;
        taken++;
    }
    map_finish(&ranks);
    frame_order_finish(&frames);
    return taken;
}

/* For three samples a side SciPy gives 0.09999999999999999, which the script accepts. */
static bool shows_a_change(const struct finding *finding, double threshold)
{
    const double *ns = finding->mean_ns;
    bool rounds_down = finding->event.sides[SIDE_A].samples.len == 3;
    return finding->ks.statistic > KS_APART &&
           finding->ks.pvalue < KS_LEVEL + (rounds_down ? KS_ROUNDING : -KS_ROUNDING) &&
           fabs(ns[SIDE_B] - ns[SIDE_A]) > threshold / 100 * ns[SIDE_A];
}

static int in_order(const void *left, const void *right)
{
    const struct numbered *a = left, *b = right;
    return a->order != b->order ? ORDER(a->order, b->order)
                                : ORDER(a->event.sides[SIDE_A].index, b->event.sides[SIDE_A].index);
}

/* The figures are utc's, and the script's rule takes the place of its test. */
static void judge(struct numbering *numbering, const struct criteria *criteria)
{
    struct workload *workload = numbering->workload;
    const struct workload_side *sides = workload->sides;
    workload->design = (struct design){EVIDENCE_FRAMES,
                                       {sides[SIDE_A].runs, sides[SIDE_B].runs},
                                       .alpha_share = 1,
                                       .margin = criteria->margin};
    array_sort(&numbering->events, in_order);
    array_each (numbered, &numbering->events) {
        for (int side = 0; side < SIDES; side++) {
            if (numbered->event.sides[side].present)
                samples_close(&numbered->event.sides[side].samples);
        }
        array_add(
            &workload->all_passes,
            (struct finding){numbered->event, .design = &workload->design,
                             .run_frames = {sides[SIDE_A].run_frames, sides[SIDE_B].run_frames}});
    }
    findings_measure(workload->all_passes.items, workload->all_passes.len, FAMILY_PASSES, criteria);
    array_each (finding, &workload->all_passes) {
        finding->test.pvalue = shows_a_change(finding, criteria->threshold) ? 0 : 1;
        finding->event.guessed = false;
    }
}

static void compare_runs(struct workload *workload, const struct match_input *input,
                         const struct analysis_options *options)
{
    /* The script must be told, and we infer it as for our own table. */
    enum loops_merged told = options->match.loops_merged;
    workload->frame_model = told == LOOPS_INFERRED ? match_infer_model(input)
                            : told == LOOPS_MERGED ? FRAMES_REPEATED
                                                   : FRAMES_REPLAY;
    struct numbering numbering = {workload, .merges = workload->frame_model != FRAMES_REPLAY};
    array_each (run, &input->runs) {
        struct workload_side *side = &workload->sides[run->side];
        if (run->number == 0) {
            side->runs = numbering.merges ? 1 : side->runs;
            side->run_frames = xcalloc(side->runs, sizeof(double));
        }
        if (run->number < side->runs)
            side->frames += (size_t)(side->run_frames[run->number] = number_run(&numbering, run));
    }
    if (numbering.pairs) {
        judge(&numbering, &options->criteria);
        workload_count(
            workload, NOTE_WARNING,
            "The sides did different work, so equal numbers may be different events. Left out",
            numbering.events.len - numbering.pairs, "event", " that one side alone has.");
    } else {
        workload->error = "no event has a number that the other side has too";
        array_each (numbered, &numbering.events)
            event_finish(&numbered->event);
    }
    array_finish(&numbering.events);
    map_finish(&numbering.places);
}

void script_measure(struct workload *workload, const struct alias_runs *a,
                    const struct alias_runs *b, const struct analysis_options *options)
{
    workload->matched_by = "index";
    struct match_input input = {0};
    for (enum side side = SIDE_A; side < SIDES && !workload->error; side++) {
        const struct alias_runs *runs = side == SIDE_A ? a : b;
        array_each (run, runs) {
            if (!run->trace.error && run->trace.spans.len)
                array_add(&input.runs, (struct match_run){&run->trace, side,
                                                          workload->sides[side].runs++, NULL});
        }
        if (!workload->sides[side].runs)
            workload->error = runs->len && runs->items->trace.error
                                  ? runs->items->trace.error
                                  : words("no trace under alias %s has the event", runs->alias);
    }
    if (!workload->error)
        compare_runs(workload, &input, options);
    array_finish(&input.runs);
}
