#include "compare/match/match.h"

#include <string.h>

#include "common/map.h"
#include "compare/match/tracks.h"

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

/* The amount of work in a live program's frames varies anyway. */
static bool is_reshaped(const struct track *track, enum frame_model model)
{
    const struct exemplar *a = &track->exemplars[SIDE_A], *b = &track->exemplars[SIDE_B];
    if (!a->frame || !b->frame)
        return false;
    struct shape in_a = frame_shape(a->frame, a->position),
                 in_b = frame_shape(b->frame, b->position);
    bool varies = model == FRAMES_LIVE && !(a->frame->recurs && b->frame->recurs);
    unsigned parts = varies ? BY_FORM : BY_FORM | BY_WORK;
    return shape_key(&in_a, parts) != shape_key(&in_b, parts);
}

static struct event describe(struct matching *matching, const struct match_input *input,
                             const struct track *track)
{
    const struct exemplar *leader = leading_exemplar(track);
    const struct trace_kind *kind = &leader->frame->run_trace->trace->kinds
                                         .items[frame_span(leader->frame, leader->position)->kind];
    struct event event = {.workload = input->workload,
                          .kind = keep_name(&matching->names, kind->name),
                          .start_event = keep_name(&matching->names, kind->start_event),
                          .frame = frame_source(leader->frame)->number,
                          .context = frame_source(leader->frame)->context};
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

/* Returns the event of each track; one with no timed span has none. */
static uint32_t *make_events(struct matching *matching, const struct match_input *input,
                             const struct tracks *tracks)
{
    ARRAY(struct track *) timed = {0};
    array_each (track, &tracks->list) {
        if (leading_exemplar(track)->frame)
            array_add(&timed, track);
    }
    array_sort(&timed, in_frame_order);

    uint32_t *events = map_none_array(tracks->list.len);
    array_reserve(&matching->events, timed.len);
    array_each (track, &timed) {
        events[*track - tracks->list.items] = (uint32_t)matching->events.len;
        array_add(&matching->events, describe(matching, input, *track));
        matching->reshaped += is_reshaped(*track, matching->model);
    }
    array_finish(&timed);
    return events;
}

/* Goes over the samples twice: to count them, then to store them in arrays of just that size. */
static void visit_samples(struct matching *matching, const struct frames *frames,
                          const uint32_t *events, bool store)
{
    array_each (frame, &frames->list) {
        struct match_tally *tally = &matching->tallies[frame->side];
        tally->frames += store && frame->tracks;
        for (uint32_t i = 0; frame->tracks && i < frame->len; i++) {
            const struct span *span = frame_span(frame, i);
            if (span->state != SPAN_TIMED)
                continue;
            if (frame->tracks[i] == MAP_NONE) {
                tally->unplaced_spans += store;
                continue;
            }
            struct samples *samples =
                &matching->events.items[events[frame->tracks[i]]].sides[frame->side].samples;
            if (store)
                samples->ns[samples->len++] = (double)span->duration_ns;
            else
                samples->run_start[frame->run + 1]++;
        }
    }
}

static void collect_samples(struct matching *matching, const struct frames *frames,
                            const uint32_t *events)
{
    visit_samples(matching, frames, events, false);
    array_each (event, &matching->events) {
        for (int side = 0; side < SIDES; side++) {
            struct samples *samples = &event->sides[side].samples;
            for (uint32_t run = 0; run < samples->runs; run++)
                samples->run_start[run + 1] += samples->run_start[run];
            if (samples->runs)
                samples->ns =
                    xreallocarray(NULL, samples->run_start[samples->runs], sizeof(double));
        }
    }
    visit_samples(matching, frames, events, true);
}

void matching_init(struct matching *matching, const struct match_input *input)
{
    *matching = (struct matching){.matched_by = MATCH_INDEX};
    struct frames frames;
    struct tracks tracks = {0};
    frames_init(&frames, input, matching->tallies);
    matching->model = frames_infer_model(&frames, input->options.loops_merged);
    if (!input->options.numbering && !input->options.keep_warmup)
        frames_trim(&frames, matching->model, matching->tallies);
    else if (input->options.numbering && input->options.method > MATCH_INDEX)
        input->options.numbering->keep_frames(&frames, matching->model);

    if (input->options.numbering && input->options.method <= MATCH_INDEX)
        input->options.numbering->number_events(&tracks, &frames, matching->model);
    else if (input->options.method == MATCH_INDEX)
        tracks_assign_by_index(&tracks, &frames, matching->model);
    else
        tracks_assign_by_shape(&tracks, &frames, matching->model,
                               (enum match_method)input->options.method);
    if (input->options.method != MATCH_AUTO)
        matching->matched_by = (enum match_method)input->options.method;
    else if (tracks.aligned)
        matching->matched_by = MATCH_SHAPE;
    matching->placed_by_time = tracks.placed_by_time;

    uint32_t *events = make_events(matching, input, &tracks);
    collect_samples(matching, &frames, events);
    free(events);
    tracks_finish(&tracks);
    frames_finish(&frames);
}

void matching_finish(struct matching *matching)
{
    array_each (event, &matching->events)
        event_finish(event);
    array_finish(&matching->events);
    strings_finish(&matching->names);
}
