#include "compare/mesa/rules.h"

#include "compare/match/tracks.h"

static int last_to_first(const void *left, const void *right)
{
    const struct frame *a = left, *b = right;
    int order = ORDER(a->side, b->side);
    order = order ? order : ORDER(a->run, b->run);
    return order ? order : ORDER(b->source, a->source);
}

/* That script merges the frames of loop 0 alone, less frame 0 and the last. */
static bool mesa_merges(const struct frame *frame)
{
    const struct trace *trace = frame->run_trace->trace;
    bool starts_at_zero = trace->frames.items[0].number == 0;
    bool too_few = trace->frames.len <= 1u + starts_at_zero;
    bool outer = (frame->source == 0 && starts_at_zero) || frame->source + 1 == trace->frames.len;
    return frame->run == 0 && (too_few || !outer);
}

static void leave_out(struct frames *frames, enum frame_model model)
{
    array_each (frame, &frames->list)
        frame->left_out = model != FRAMES_REPLAY && !mesa_merges(frame);
}

static void number_events(struct tracks *tracks, struct frames *frames, enum frame_model model)
{
    struct map known = {0};
    array_sort(&frames->list, last_to_first);
    tracks_leave_out_shifted(tracks, frames, model);
    uint32_t first = 0;
    bool shifted = false;
    array_each (frame, &frames->list) {
        if (frame == frames->list.items || frame->run_trace != frame[-1].run_trace) {
            first = 0;
            shifted = false;
        }
        if (model != FRAMES_REPLAY) {
            if (!frame->tracks)
                tracks_assign_frame(tracks, &known, frame, frame->lane, frame->lane, 0);
            continue;
        }
        /* The numbering runs on across frames, and so would an error in it. */
        shifted |= frame->tracks != NULL;
        if (shifted)
            frame->tracks = tracks_new_assignment(tracks, frame->len);
        else
            tracks_assign_frame(tracks, &known, frame, 0, first, first);
        first += frame->len;
    }
    map_finish(&known);
}

/* For three samples a side SciPy gives 0.09999999999999999, which that script accepts. */
static bool shows_a_change(const struct finding *finding)
{
    bool rounds_down = finding->event.sides[SIDE_A].samples.len == 3;
    return finding->ks.statistic > KS_APART &&
           finding->ks.pvalue < KS_LEVEL + (rounds_down ? KS_ROUNDING : -KS_ROUNDING);
}

void mesa_rules_apply(struct analysis_options *options)
{
    static const struct numbering numbering = {leave_out, number_events};
    options->match.numbering = &numbering;
    options->criteria.frames_rule = shows_a_change;
    options->selection.exact_params = true;
    options->selection.every_pass = options->selection.with_parents = false;
    options->first_run_only = options->match.loops_merged == LOOPS_MERGED;
}
