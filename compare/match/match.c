#include "compare/match/match.h"

#include <string.h>

#include "common/map.h"
#include "compare/match/join.h"
#include "compare/match/overlap.h"
#include "compare/match/swaps.h"
#include "compare/match/tracks.h"
#include "compare/match/whole_frames.h"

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

static const char *keep_name(struct strings *names, const char *name)
{
    array_each (kept, names) {
        if (strcmp(*kept, name) == 0)
            return *kept;
    }
    strings_add(names, name);
    return *array_last(names);
}

static bool is_reshaped(const struct track *track)
{
    const struct exemplar *a = &track->exemplars[SIDE_A], *b = &track->exemplars[SIDE_B];
    if (!a->frame || !b->frame)
        return false;
    struct shape in_a = frame_shape(a->frame, a->position),
                 in_b = frame_shape(b->frame, b->position);
    unsigned parts = (BY_FORM | BY_WORK) & ~track->varying_parts;
    return shape_key(&in_a, parts) != shape_key(&in_b, parts);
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
                          .kind = keep_name(&matching->names, kind->name),
                          .start_event = keep_name(&matching->names, kind->start_event),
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
            .index = exemplar->index,
            .params = trace_span_params(exemplar->frame->run_trace->trace,
                                        frame_span(exemplar->frame, exemplar->position)),
            .samples = {.runs = input->run_count[side],
                        .run_start = xcalloc(input->run_count[side] + 1, sizeof(uint32_t))}};
    }
    return event;
}

/* Turns tracks into a list of events with their samples. */
struct collector {
    struct events *list;
    bool events_only;
    uint32_t *places; /* for each track; MAP_NONE for one with no timed span */
    size_t unplaced[SIDES];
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
        reshaped += is_reshaped(*track);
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
                collector->unplaced[frame->side] +=
                    store && span->state == SPAN_TIMED &&
                    (!collector->events_only || kind_of(frame, i)->is_event);
                continue;
            }
            struct samples *samples = &collector->list->items[place].sides[frame->side].samples;
            if (!samples->runs)
                continue;
            if (store)
                samples->ns[samples->len++] = (double)span->duration_ns;
            else
                samples->run_start[frame->run + 1]++;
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

static bool is_numbered(const struct match_options *options)
{
    return options->numbering && options->method <= MATCH_INDEX;
}

static void collect(struct matching *matching, const struct match_input *input,
                    struct tracks *tracks, struct frames *frames, const struct join *join,
                    struct events *list)
{
    struct collector collector = {list, .events_only = list == &matching->events};
    make_events(&collector, matching, input, tracks);
    visit_samples(&collector, frames, false);
    array_each (event, list) {
        for (int side = 0; side < SIDES; side++) {
            struct samples *samples = &event->sides[side].samples;
            for (uint32_t run = 0; run < samples->runs; run++)
                samples->run_start[run + 1] += samples->run_start[run];
            if (samples->runs)
                samples->ns =
                    xreallocarray(NULL, samples->run_start[samples->runs], sizeof(double));
        }
    }
    visit_samples(&collector, frames, true);
    if (may_nest(list))
        find_nesting(&collector, frames);
    bool numbered = is_numbered(&input->options);
    join_assign(
        join, &(struct join_target){frames, collector.places, list, collector.events_only,
                                    .by_frame = collector.events_only ||
                                                (numbered && matching->model == FRAMES_REPLAY),
                                    .by_index = numbered || input->options.method == MATCH_INDEX});

    for (int side = 0; side < SIDES; side++) {
        size_t *unplaced = &matching->tallies[side].unplaced_spans;
        *unplaced = collector.unplaced[side] > *unplaced ? collector.unplaced[side] : *unplaced;
    }
    if (input->options.method == MATCH_AUTO && tracks->aligned)
        matching->matched_by = MATCH_SHAPE;
    array_each (frame, &frames->list)
        frame->tracks = NULL;
    free(collector.places);
    tracks_finish(tracks);
}

static void choose_frames(struct matching *matching, const struct match_input *input,
                          struct frames *frames)
{
    const struct match_options *options = &input->options;
    overlap_line_up(frames, !options->numbering && !options->keep_warmup);
    matching->model = frames_infer_model(frames, options->loops_merged);
    matching->frameless = frames->frameless;
    if (options->numbering) {
        options->numbering->leave_out(frames, matching->model);
        return;
    }
    if (!options->keep_warmup)
        frames_trim(frames, matching->model, input->in_turns, matching->tallies);
    matching->stretched = !overlap_keep_shared(frames, input->in_turns, matching->tallies);
    if (matching->stretched && matching->model == FRAMES_REPLAY &&
        options->loops_merged == LOOPS_INFERRED)
        matching->model = FRAMES_LIVE;
}

void matching_init(struct matching *matching, const struct match_input *input)
{
    const struct numbering *numbering = input->options.numbering;
    enum match_method method = (enum match_method)input->options.method;
    *matching = (struct matching){.matched_by = method == MATCH_AUTO ? MATCH_INDEX : method};
    struct frames frames;
    frames_init(&frames, input, matching->tallies);
    choose_frames(matching, input, &frames);
    struct join join;
    join_init(&join, matching, input, &frames);

    bool numbered = is_numbered(&input->options);
    matching->events_apart = matching->model == FRAMES_REPLAY && !numbered;
    if (matching->events_apart) {
        struct tracks tracks = {0};
        if (method == MATCH_INDEX)
            tracks_assign_by_index(&tracks, &frames, FRAMES_REPLAY);
        else
            tracks_assign_replay(&tracks, &frames);
        collect(matching, input, &tracks, &frames, &join, &matching->events);
    }

    struct tracks tracks = {0};
    frames_drop_left_out(&frames);
    whole_frames_collect(matching, &frames);
    if (numbered)
        numbering->number_events(&tracks, &frames, matching->model);
    else if (method == MATCH_INDEX)
        tracks_assign_by_index(&tracks, &frames, FRAMES_REPEATED);
    else
        tracks_assign_passes(&tracks, &frames, matching->model);
    collect(matching, input, &tracks, &frames, &join, &matching->passes);
    if (frames.frameless && !numbering)
        whole_frames_even_repetitions(matching);
    if (method == MATCH_AUTO && !numbering)
        passes_doubt_swaps(&matching->passes);
    join_finish(&join);
    frames_finish(&frames);
}

static void frame_samples_finish(struct frame_samples *frames)
{
    samples_finish(&frames->gpu_time);
    samples_finish(&frames->untimed);
    samples_finish(&frames->frame_time);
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
        for (uint32_t i = 0; i < matching->joined_count[side]; i++) {
            free(matching->joined[side][i].spans);
            free(matching->joined[side][i].frames);
        }
        free(matching->joined[side]);
    }
    strings_finish(&matching->names);
}
