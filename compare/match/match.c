#include "compare/match/match.h"

#include <string.h>

#include "common/map.h"
#include "compare/match/join.h"
#include "compare/match/tracks.h"
#include "compare/match/variant_sides.h"

const char *match_method_name(int method)
{
    static const char *const names[] = {[MATCH_AUTO] = "auto",
                                        [MATCH_INDEX] = "index",
                                        [MATCH_SHAPE] = "shape",
                                        [MATCH_LABEL] = "label",
                                        NULL};
    return names[method];
}

static const struct exemplar *leading_exemplar(const struct track *track)
{
    return &track->exemplars[track->exemplars[SIDE_A].frame ? SIDE_A : SIDE_B];
}

static int in_frame_order(const void *left, const void *right)
{
    const struct track *a = *(struct track *const *)left, *b = *(struct track *const *)right;
    int order = ORDER(a->group, b->group);
    order = order ? order : ORDER(leading_exemplar(a)->position, leading_exemplar(b)->position);
    return order ? order : ORDER(a, b);
}

static bool is_reshaped(const struct event *event)
{
    const struct event_side *a = &event->sides[SIDE_A], *b = &event->sides[SIDE_B];
    return a->present && b->present &&
           shape_key(&a->shape, BY_FORM | BY_WORK) != shape_key(&b->shape, BY_FORM | BY_WORK);
}

static const struct trace_kind *kind_of(const struct frame *frame, uint32_t position)
{
    return &frame->run_trace->trace->kinds.items[frame_span(frame, position)->kind];
}

static struct event describe(struct matching *matching, const struct match_input *input,
                             const struct track *track)
{
    const struct exemplar *leader = leading_exemplar(track);
    const struct trace_kind *kind = kind_of(leader->frame, leader->position);
    struct event event = {.workload = input->workload,
                          .kind = event_keep_name(&matching->names, kind->name),
                          .start_event = event_keep_name(&matching->names, kind->start_event),
                          .frame = frame_source(leader->frame)->number,
                          .context = frame_source(leader->frame)->context,
                          .key = hash_bytes(track->key, input->workload, strlen(input->workload)),
                          .outer = MAP_NONE,
                          .varying_parts = track->varying_parts,
                          .naming_parts = track->naming_parts,
                          .of_event_kind = kind->is_event,
                          .guessed = track->guessed};
    for (int side = 0; side < SIDES; side++) {
        const struct exemplar *exemplar = &track->exemplars[side];
        if (!exemplar->frame)
            continue;
        event.sides[side] = (struct event_side){
            .present = true,
            .index = frame_span(exemplar->frame, exemplar->position)->index,
            .shape = frame_shape(exemplar->frame, exemplar->position),
            .params = trace_span_params(exemplar->frame->run_trace->trace,
                                        frame_span(exemplar->frame, exemplar->position)),
            .samples = {.runs = input->run_count[side],
                        .run_start = xcalloc(input->run_count[side] + 1, sizeof(uint32_t))}};
        shape_keep(&event.sides[side].shape, ~(track->varying_parts & (BY_WORK | BY_TARGET)));
    }
    return event;
}

/* Turns tracks into a list of events with their samples. */
struct collector {
    struct events *list;
    bool events_only;
    uint32_t *places; /* for each track; MAP_NONE for one with no timed span */
    struct match_tally *tallies;
};

static void make_events(struct collector *collector, struct matching *matching,
                        const struct match_input *input, const struct tracks *tracks)
{
    ARRAY(struct track *) timed = {0};
    array_each (track, &tracks->list) {
        const struct exemplar *leader = leading_exemplar(track);
        if (leader->frame &&
            (!collector->events_only || kind_of(leader->frame, leader->position)->is_event))
            array_add(&timed, track);
    }
    array_sort(&timed, in_frame_order);

    struct map keys = {0};
    size_t reshaped = 0;
    collector->places = map_none_array(tracks->list.len);
    array_reserve(collector->list, timed.len);
    array_each (track, &timed) {
        collector->places[*track - tracks->list.items] = (uint32_t)collector->list->len;
        struct event *event = array_push(collector->list, describe(matching, input, *track));
        /* A pass that B added can have the key of one that A has. */
        while (!collector->events_only && ++*map_slot(&keys, event->key))
            event->key = hash_number(event->key, 1);
        reshaped += is_reshaped(event);
    }
    /* Without frames, the order of the events is the program's own business. */
    reshaped = matching->frameless && collector->events_only ? 0 : reshaped;
    matching->reshaped = reshaped > matching->reshaped ? reshaped : matching->reshaped;
    map_finish(&keys);
    array_finish(&timed);
}

static uint32_t place_of(const struct collector *collector, const struct frame *frame, uint32_t i)
{
    bool placed =
        frame->tracks && frame->tracks[i] != MAP_NONE && frame_span(frame, i)->state == SPAN_TIMED;
    return placed ? collector->places[frame->tracks[i]] : MAP_NONE;
}

/* Goes over the samples twice: to count them, then to store them in arrays of just that size. */
static void visit_samples(struct collector *collector, const struct frames *frames, bool store)
{
    array_each (frame, &frames->list) {
        for (uint32_t i = 0; frame->tracks && i < frame->len; i++) {
            const struct span *span = frame_span(frame, i);
            uint32_t place = place_of(collector, frame, i);
            if (place == MAP_NONE) {
                collector->tallies[frame->side].unplaced_spans +=
                    store && span->state == SPAN_TIMED && !collector->events_only;
                continue;
            }
            struct samples *samples = &collector->list->items[place].sides[frame->side].samples;
            if (!samples->runs)
                continue;
            if (store) {
                samples->frame[samples->len] = frame->number;
                samples->ns[samples->len++] = (double)span->duration_ns;
            } else {
                samples->run_start[frame->run + 1]++;
            }
        }
    }
}

static bool may_nest(const struct events *list)
{
    array_each (event, list) {
        if (event->kind != list->items->kind || kind_role_of(event->kind) == ROLE_LABEL)
            return true;
    }
    return false;
}

/* Whatever holds an event when it is first seen is its outer one, so none can come to hold itself.
 */
static void find_nesting(struct collector *collector, const struct frames *frames)
{
    bool *seen = xcalloc(collector->list->len, sizeof(*seen));
    ARRAY(uint32_t) open = {0};
    array_each (frame, &frames->list) {
        const struct trace *trace = frame->run_trace->trace;
        open.len = 0;
        for (uint32_t i = 0; i < frame->len; i++) {
            uint32_t place = place_of(collector, frame, i);
            if (place == MAP_NONE)
                continue;
            while (open.len && (!trace_span_holds(trace, frame_span(frame, *array_last(&open)),
                                                  frame_span(frame, i)) ||
                                (kind_of(frame, i)->role == ROLE_PASS &&
                                 kind_of(frame, *array_last(&open))->role <= ROLE_PART)))
                open.len--;
            struct event *event = &collector->list->items[place];
            uint32_t outer = open.len ? place_of(collector, frame, *array_last(&open)) : MAP_NONE;
            event->outer = seen[place] ? event->outer : outer;
            event->outer_varies |= event->outer != outer;
            seen[place] = true;
            array_add(&open, i);
        }
    }
    array_finish(&open);
    free(seen);
}

static void make_room(struct samples *samples)
{
    if (!samples->runs)
        return;
    for (uint32_t run = 0; run < samples->runs; run++)
        samples->run_start[run + 1] += samples->run_start[run];
    samples->ns = xreallocarray(NULL, samples->run_start[samples->runs], sizeof(double));
    samples->frame = xreallocarray(NULL, samples->run_start[samples->runs], sizeof(uint32_t));
}

static void collect(struct matching *matching, const struct match_input *input,
                    const struct tracks *tracks, const struct frames *frames,
                    const struct join *join, struct events *list)
{
    struct collector collector = {list, list == &matching->events, .tallies = matching->tallies};
    make_events(&collector, matching, input, tracks);
    visit_samples(&collector, frames, false);
    array_each (event, list) {
        make_room(&event->sides[SIDE_A].samples);
        make_room(&event->sides[SIDE_B].samples);
    }
    visit_samples(&collector, frames, true);
    if (may_nest(list))
        find_nesting(&collector, frames);
    struct join_target target = {frames, collector.places, list, collector.events_only,
                                 input->options.method == MATCH_INDEX};
    join_assign(join, &target);
    if (input->places_spans && !collector.events_only)
        join_place_timed(matching, &target);
    free(collector.places);
}

/* The frames that are omitted move to the end of the list, beyond its length. */
static void put_omitted_last(struct frames *frames, struct match_tally tallies[SIDES])
{
    ARRAY(struct frame) omitted = {0};
    size_t kept = 0;
    array_each (frame, &frames->list) {
        struct match_tally *tally = &tallies[frame->side];
        tally->frames += frame->omitted == KEPT;
        tally->warmup_frames += frame->omitted == OMITTED_WARMUP;
        tally->last_frames += frame->omitted == OMITTED_LAST;
        tally->unshared_frames += frame->omitted == OMITTED_UNSHARED;
        if (frame->omitted)
            array_add(&omitted, *frame);
        else
            frames->list.items[kept++] = *frame;
    }
    frames->list.len = kept;
    array_each (frame, &omitted)
        frames->list.items[kept++] = *frame;
    array_finish(&omitted);
}

/* The frames are chosen. A replay's events are its passes frame by frame, with the omitted frames.
 */
static void fill(struct matching *matching, const struct match_input *input, struct frames *frames,
                 bool with_events)
{
    enum match_method method = (enum match_method)input->options.method;
    struct tracks passes = {0}, events = {0};
    struct join join;
    size_t all = frames->list.len;
    join_init(&join, matching, input, frames);
    put_omitted_last(frames, matching->tallies);
    frames_collect(frames, matching->frames);
    if (method == MATCH_INDEX)
        tracks_assign_by_index(&passes, frames);
    else
        tracks_assign_passes(&passes, frames, matching->model);
    collect(matching, input, &passes, frames, &join, &matching->passes);
    matching->matched_by = method != MATCH_AUTO ? method
                           : passes.aligned     ? MATCH_SHAPE
                                                : MATCH_INDEX;

    if (with_events) {
        frames->list.len = all;
        tracks_split_by_frame(&events, &passes, frames, method == MATCH_INDEX);
        collect(matching, input, &events, frames, &join, &matching->events);
    }
    tracks_finish(&passes);
    tracks_finish(&events);
    join_finish(&join);
}

static void end_choosing(struct matching *matching, const struct match_input *input,
                         struct frames *frames)
{
    if (input->run_count[SIDE_B] && !frames->frameless)
        matching->unshared = frames_omit_unshared(frames, input->in_turns);
    matching->warmup_cost = frames_weigh_warmup(frames);
}

/* A variant makes a table of its own, from the frames that the ordinary runs chose. */
static void init_variant(struct matching *variant, const struct match_variant *runs,
                         const struct match_input *ordinary, const struct frames *guide)
{
    const struct match_input input = {ordinary->workload,
                                      {runs->runs[SIDE_A], runs->runs[SIDE_B]},
                                      {ordinary->run_count[SIDE_A], ordinary->run_count[SIDE_B]},
                                      ordinary->options,
                                      .in_turns = ordinary->in_turns};
    struct frames frames;
    frames_init(&frames, &input, variant->tallies);
    frames_follow(&frames, guide);
    end_choosing(variant, &input, &frames);
    fill(variant, &input, &frames, false);
    frames_finish(&frames);
}

void matching_init(struct matching *matching, const struct match_input *input)
{
    const struct match_options *options = &input->options;
    *matching = (struct matching){0};
    struct frames frames;
    frames_init(&frames, input, matching->tallies);
    if (!options->keep_warmup)
        frames_line_up(&frames);
    matching->model = frames_infer_model(&frames, options->loops_merged);
    matching->frameless = frames.frameless;
    if (!options->keep_warmup)
        frames_omit_warmup(&frames, matching->model);
    end_choosing(matching, input, &frames);
    if (matching->unshared.by_the_clock && matching->model == FRAMES_REPLAY &&
        options->loops_merged == LOOPS_INFERRED)
        matching->model = FRAMES_LIVE;

    struct matching *variants = xcalloc(input->variants.len, sizeof(*variants));
    for (size_t i = 0; i < input->variants.len; i++) {
        variants[i].model = matching->model;
        init_variant(&variants[i], &input->variants.items[i], input, &frames);
    }
    fill(matching, input, &frames, matching->model == FRAMES_REPLAY && input->run_count[SIDE_B]);
    for (size_t i = 0; i < input->variants.len; i++) {
        matching_take_variant(matching, &variants[i], input->variants.items[i].name);
        matching_finish(&variants[i]);
    }
    free(variants);
    frames_finish(&frames);
}

static void free_runs(struct joined_run *runs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        free(runs[i].spans);
        free(runs[i].frames);
    }
    free(runs);
}

static void frame_samples_finish(struct frame_samples *frames)
{
    samples_finish(&frames->gpu_time);
    samples_finish(&frames->untimed);
    samples_finish(&frames->frame_time);
    samples_finish(&frames->stamped_gpu_time);
    free(frames->run_frames);
}

void matching_finish(struct matching *matching)
{
    struct events *lists[] = {&matching->passes, &matching->events};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        array_each (event, lists[i])
            event_finish(event);
        array_finish(lists[i]);
    }
    for (int side = 0; side < SIDES; side++) {
        frame_samples_finish(&matching->frames[side]);
        array_each (variant, &matching->variants)
            frame_samples_finish(&variant->frames[side]);
        free_runs(matching->joined[side], matching->joined_count[side]);
        free_runs(matching->timed[side], matching->timed_count[side]);
    }
    array_each (variant, &matching->variants)
        free(variant->name);
    array_finish(&matching->variants);
    strings_finish(&matching->names);
}
