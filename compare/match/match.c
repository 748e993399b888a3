#include "compare/match/match.h"

#include <string.h>

#include "common/results.h"
#include "compare/match/passes.h"

const char *match_method_name(int method)
{
    static const char *const names[] = {[MATCH_AUTO] = "auto",
                                        [MATCH_INDEX] = "index",
                                        [MATCH_SHAPE] = "shape",
                                        [MATCH_LABEL] = "label",
                                        NULL};
    return names[method];
}

/* Says where each span of these runs lies. */
static void join_passes(struct joined_run *joined[SIDES], uint32_t counts[SIDES],
                        const struct sheet *sheet, const struct frames *frames)
{
    for (enum side side = SIDE_A; side < SIDES; side++)
        joined[side] = xcalloc(counts[side] = frames->run_count[side], sizeof(*joined[side]));
    array_each (run, &frames->runs) {
        const struct trace *trace = run->trace;
        struct joined_run *own = &joined[run->side][run->number];
        *own = (struct joined_run){xcalloc(trace->spans.len, sizeof(*own->spans)),
                                   xcalloc(trace->frames.len, sizeof(*own->frames))};
        for (size_t i = 0; i < trace->spans.len; i++)
            own->spans[i].pass = own->spans[i].event = MAP_NONE;
        array_each (frame, &run->frames) {
            own->frames[frame->source - trace->frames.items] =
                (struct joined_frame){true, !frame->omitted, frame->lane,
                                      frame->lane == frames->main_lane ? run->offset : 0};
            for (uint32_t i = 0; i < frame->len && (frames->guide || !frame->omitted); i++)
                own->spans[frame->spans[i]] =
                    (struct joined_span){sheet_row(sheet, frame, i), MAP_NONE, true};
        }
    }
}

static void end_choosing(struct frames *frames, bool in_turns, struct unshared *unshared,
                         struct warmup_cost *warmup_cost)
{
    if (frames->run_count[SIDE_B] && !frames->frameless)
        *unshared = frames_omit_unshared(frames, in_turns);
    *warmup_cost = frames_weigh_warmup(frames);
}

static void choose_frames(struct matching *matching, struct frames *frames,
                          const struct match_input *input)
{
    const struct match_options *options = &input->options;
    if (!options->keep_warmup)
        frames_line_up(frames);
    matching->model = frames_infer_model(frames, options->loops_merged);
    if (!options->keep_warmup)
        frames_omit_warmup(frames, matching->model);
    end_choosing(frames, input->in_turns, &matching->unshared, &matching->warmup_cost);
    if (matching->unshared.by_the_clock && matching->model == FRAMES_REPLAY &&
        options->loops_merged == LOOPS_INFERRED)
        matching->model = FRAMES_LIVE;

    array_each (frame, &frames->list)
        matching->frame_counts[frame->side][frame->omitted]++;
    matching->frameless = frames->frameless;
    matching->replayer_spans = frames->replayer_spans;
    frames_collect(frames, matching->frames);
}

static void choose_variant_frames(struct matching *matching, struct frames *frames,
                                  const char *name, bool in_turns)
{
    struct unshared unshared = {0};
    struct warmup_cost warmup_cost;
    frames_follow(frames, false);
    end_choosing(frames, in_turns, &unshared, &warmup_cost);
    if (strcmp(name, RESULTS_BARE) == 0 && frames_collect_bare(frames, matching->frames)) {
        matching->from_bare = true;
        matching->unshared.percent = unshared.percent;
        matching->warmup_cost = warmup_cost;
    }
}

/* A frame that the timed runs leave out, such as one that loads a scene, may hold other work that
 * only looks like a pass. So in an untimed run it must be just like a timed frame. */
static void add_untimed(struct patterns *patterns, struct frames *untimed)
{
    frames_follow(untimed, true);
    array_each (frame, &untimed->list) {
        if (frame->omitted && frame->sound)
            frame->pattern = patterns_find(patterns, frame, 0, false);
    }
    patterns_add(patterns, untimed);
}

static void add_events(const struct sheet *passes, struct frames *frames, struct frames *untimed,
                       const struct match_input *input)
{
    struct matching *matching = passes->matching;
    struct sheet events = {matching, .rows = &matching->events};
    replay_split(&events, passes, frames, untimed, input->options.method == MATCH_INDEX);
    sheet_fill(&events, frames, input->workload);
    array_each (frame, &untimed->list) {
        struct joined_run *joined = &matching->joined[frame->side][frame->run->number];
        for (uint32_t i = 0; i < frame->len; i++)
            joined->spans[frame->spans[i]].event = sheet_row(&events, frame, i);
    }
    patterns_finish(&events.patterns);
}

void matching_init(struct matching *matching, const struct match_input *input)
{
    *matching = (struct matching){.matched_by = (enum match_method)input->options.method};
    struct sheet passes = {matching, .rows = &matching->passes};
    struct frames frames, untimed;
    frames_init(&frames, input, NULL, NULL);
    choose_frames(matching, &frames, input);
    patterns_add(&passes.patterns, &frames);
    frames_init(&untimed, input, MATCH_UNTIMED, &frames);
    add_untimed(&passes.patterns, &untimed);

    array_each (run, &input->runs) {
        if (run->variant && strcmp(run->variant, MATCH_UNTIMED) != 0)
            strings_add_once(&matching->variants, run->variant);
    }
    struct frames *variants = xcalloc(matching->variants.len, sizeof(*variants));
    for (size_t i = 0; i < matching->variants.len; i++) {
        frames_init(&variants[i], input, matching->variants.items[i], &frames);
        choose_variant_frames(matching, &variants[i], matching->variants.items[i], input->in_turns);
        patterns_add(&passes.patterns, &variants[i]);
    }

    bool by_index = true;
    if (matching->matched_by == MATCH_INDEX)
        passes_find_by_index(passes.rows, &passes.patterns);
    else
        by_index = passes_find(passes.rows, &passes.patterns, &frames, matching->model);
    if (matching->matched_by == MATCH_AUTO)
        matching->matched_by = by_index ? MATCH_INDEX : MATCH_SHAPE;
    sheet_fill(&passes, &frames, input->workload);
    sheet_drop_strangers(&passes, input->options.method == MATCH_INDEX
                                      ? ~(unsigned)(BY_WORK | BY_TARGET)
                                      : BY_EVERYTHING);
    for (size_t i = 0; i < matching->variants.len; i++) {
        sheet_collect(&passes, &variants[i]);
        frames_finish(&variants[i]);
    }
    join_passes(matching->joined, matching->joined_count, &passes, &untimed);
    if (input->places_spans)
        join_passes(matching->timed, matching->timed_count, &passes, &frames);
    if (matching->model == FRAMES_REPLAY && frames.run_count[SIDE_B])
        add_events(&passes, &frames, &untimed, input);

    patterns_finish(&passes.patterns);
    free(variants);
    frames_finish(&untimed);
    frames_finish(&frames);
}

enum frame_model match_infer_model(const struct match_input *input)
{
    struct frames frames;
    frames_init(&frames, input, NULL, NULL);
    enum frame_model model = frames_infer_model(&frames, input->options.loops_merged);
    frames_finish(&frames);
    return model;
}

static void free_runs(struct joined_run *runs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        free(runs[i].spans);
        free(runs[i].frames);
    }
    free(runs);
}

void matching_finish(struct matching *matching)
{
    array_each (pass, &matching->passes)
        event_finish(pass);
    array_each (event, &matching->events)
        event_finish(event);
    array_finish(&matching->passes);
    array_finish(&matching->events);
    for (int side = 0; side < SIDES; side++) {
        frame_samples_finish(&matching->frames[side]);
        free_runs(matching->joined[side], matching->joined_count[side]);
        free_runs(matching->timed[side], matching->timed_count[side]);
    }
    strings_finish(&matching->variants);
}
