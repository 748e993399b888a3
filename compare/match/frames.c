#include "compare/match/frames.h"

#include <math.h>
#include <string.h>

struct shape frame_shape(const struct frame *frame, uint32_t i)
{
    const struct span *span = frame_span(frame, i);
    struct shape shape = frame->run->shapes[span->start_params];
    shape.kind = frame->run->kinds[span->kind];
    shape.partial = span->state != SPAN_TIMED;
    for (int part = 0; part < SHAPE_PARTS; part++)
        shape.parts[part] += frame->run->shapes[span->end_params].parts[part];
    return shape;
}

uint64_t frame_key(const struct frame *frame, uint32_t i, unsigned parts)
{
    struct shape shape = frame_shape(frame, i);
    return shape_key(&shape, parts);
}

static void run_init(struct run *run, const struct match_run *given)
{
    const struct trace *trace = given->trace;
    *run = (struct run){trace,
                        given->side,
                        given->number,
                        .shapes = xcalloc(trace->params.len, sizeof(*run->shapes)),
                        .keys = xcalloc(trace->params.len, sizeof(*run->keys)),
                        .kinds = xcalloc(trace->kinds.len, sizeof(*run->kinds))};
    frame_order_init(&run->order, trace);
    for (size_t i = 0; i < trace->params.len; i++)
        run->shapes[i] = shape_of(trace->params.items[i]);
    for (size_t i = 0; i < trace->kinds.len; i++)
        run->kinds[i] =
            hash_bytes(0, trace->kinds.items[i].name, strlen(trace->kinds.items[i].name));
}

static bool is_preview_pass(const struct frame *frame, uint32_t i)
{
    struct params *params = trace_span_params(frame->run->trace, frame_span(frame, i));
    const char *width = params_get(params, "width"), *height = params_get(params, "height");
    const char *depth = params_get(params, "hasDepth"), *draws = params_get(params, "drawCount");
    bool preview = width && height && strcmp(width, "1280") == 0 && strcmp(height, "720") == 0 &&
                   (!depth || strcmp(depth, "true") != 0) &&
                   (!draws || strcmp(draws, "0") == 0 || strcmp(draws, "1") == 0);
    free(params);
    return preview;
}

/* After each loop, renderdoccmd draws a backdrop and the frame's image into its own window. All
 * from the first of those two passes on is its own. Returns how many spans that was. */
static uint32_t remove_preview(struct frame *frame)
{
    double preview_ns = 0;
    for (uint32_t first = frame->len, found = 0; first-- > 0;) {
        if (strcmp(frame_kind(frame, first)->name, "render_pass") != 0)
            continue;
        if (!is_preview_pass(frame, first))
            break;
        preview_ns += (double)frame_span(frame, first)->duration_ns;
        if (++found == 2) {
            uint32_t removed = frame->len - first;
            frame->len = first;
            frame->busy_ns = first ? fmax(frame->busy_ns - preview_ns, 0) : 0;
            return removed;
        }
    }
    return 0;
}

static uint64_t extend(uint64_t signature, uint64_t key)
{
    uint64_t mixed = (signature + key) * 0x9e3779b97f4a7c15u;
    return mixed ^ mixed >> 29;
}

static void sign(struct frame *frame)
{
    const struct run *run = frame->run;
    /* Hashed, or the lane and the first span's state, both small, would cancel out. */
    frame->signature = frame->event_signature = hash_number(0, frame->lane);
    for (uint32_t i = 0; i < frame->len; i++) {
        const struct span *span = frame_span(frame, i);
        const uint64_t *start = run->shapes[span->start_params].parts;
        const uint64_t *end = run->shapes[span->end_params].parts;
        uint64_t key = run->kinds[span->kind] + run->keys[span->start_params] +
                       run->keys[span->end_params] + span->state;
        frame->signature = extend(frame->signature, key);
        frame->damaged |= span->state == SPAN_DAMAGED;
        if (!frame_kind(frame, i)->is_event)
            continue;
        uint64_t place =
            start[PART_QUEUE] + end[PART_QUEUE] + start[PART_TARGET] + end[PART_TARGET];
        frame->has_events = true;
        frame->event_signature = extend(frame->event_signature, key - place);
        frame->work_signature = extend(frame->work_signature, start[PART_WORK] + end[PART_WORK]);
        frame->events_ns += (double)span->duration_ns;
    }
    frame->sound = !frame->damaged && !frame->source->holed;
}

static int by_context(const void *left, const void *right)
{
    const struct frame *a = left, *b = right;
    int order = ORDER(a->source->context, b->source->context);
    return order ? order : ORDER(a->source, b->source);
}

static void number_frames(const struct frame_slice *frames)
{
    array_sort(frames, by_context);
    array_each (frame, frames) {
        if (frame > frames->items) {
            bool same = frame->source->context == frame[-1].source->context;
            frame->lane = frame[-1].lane + !same;
            frame->position = same ? frame[-1].position + 1 : 0;
            /* The count begins again where a second device has no ctx. */
            uint32_t own = frame->source->number, before = frame[-1].source->number;
            frame->number = same ? frame[-1].number + (own > before ? own - before : 1) : 0;
        }
        sign(frame);
    }
    for (size_t i = frames->len; i-- > 0;) {
        struct frame *frame = &frames->items[i];
        bool last = i + 1 == frames->len || frame[1].lane != frame->lane;
        frame->siblings = last ? frame->position + 1 : frame[1].siblings;
    }
}

/* The list has room for them. by_spans leaves out the time that only batch rows show. */
static void add_frames(struct frames *frames, struct run *run, bool by_spans)
{
    run->frames.items = frames->list.items + frames->list.len;
    for (size_t i = 0; i < run->trace->params.len; i++)
        run->keys[i] = shape_key(&run->shapes[i], BY_EVERYTHING);
    array_each (source, &run->trace->frames) {
        const uint32_t *starts = &run->order.starts[source - run->trace->frames.items];
        double unseen_ns = by_spans ? source->beyond_spans_ns : 0;
        struct frame frame = {run,
                              source,
                              run->order.order + starts[0],
                              starts[1] - starts[0],
                              run->side,
                              .busy_ns = source->busy_ns - unseen_ns,
                              .untimed_ns = fmax(source->untimed_ns - unseen_ns, 0),
                              .pattern = MAP_NONE};
        frames->replayer_spans += run->trace->from_renderdoc ? remove_preview(&frame) : 0;
        if (frame.len || frame.busy_ns > 0)
            run->frames.items[run->frames.len++] = frame;
    }
    frames->list.len += run->frames.len;
    number_frames(&run->frames);
}

/* A part that one side never has, as when an older layer wrote it, cannot tell anything apart. */
static unsigned choose_parts(const struct frames *frames, int method)
{
    unsigned present[SIDES] = {0};
    array_each (run, &frames->runs) {
        for (size_t i = 0; i < run->trace->params.len; i++)
            present[run->side] |= shape_parts(&run->shapes[i]);
    }
    unsigned wanted = method == MATCH_LABEL   ? BY_LABEL
                      : method == MATCH_SHAPE ? BY_EVERYTHING & ~(BY_NAME | BY_TARGET)
                                              : BY_EVERYTHING;
    return wanted & present[SIDE_A] & present[frames->run_count[SIDE_B] ? SIDE_B : SIDE_A];
}

static void find_main_lane(struct frames *frames)
{
    size_t *counts = xcalloc(frames->list.len, sizeof(*counts));
    frames->frameless = true;
    array_each (frame, &frames->list) {
        if (++counts[frame->lane] > counts[frames->main_lane])
            frames->main_lane = frame->lane;
        frames->frameless &= frame->siblings < FEWEST_FRAMES_TO_MERGE;
    }
    free(counts);
    array_each (run, &frames->runs) {
        array_each (frame, &run->frames) {
            if (!frame->position && frame->lane == frames->main_lane)
                run->main = (struct frame_slice){frame, frame->siblings};
        }
    }
}

void frames_init(struct frames *frames, const struct match_input *input, const char *variant,
                 const struct frames *guide)
{
    *frames = (struct frames){.guide = guide};
    size_t most = 0;
    bool by_spans =
        false; /* where one run has no batch rows, none may have its GPU time from them */
    array_each (given, &input->runs) {
        if (strcmp(given->variant ? given->variant : "", variant ? variant : "") != 0)
            continue;
        run_init(array_push(&frames->runs, (struct run){0}), given);
        frames->run_count[given->side] = given->number + 1;
        by_spans |= given->trace->frames.len && !given->trace->has_batch_rows;
        most += given->trace->frames.len;
    }
    /* A variant's samples lie beside the ordinary ones, even where it lacks a run. */
    if (variant && strcmp(variant, MATCH_UNTIMED) != 0)
        memcpy(frames->run_count, guide->run_count, sizeof(frames->run_count));
    frames_drop_counters(frames);
    frames->parts = guide ? guide->parts : choose_parts(frames, input->options.method);
    array_reserve(&frames->list, most);
    array_each (run, &frames->runs) {
        add_frames(frames, run, by_spans);
        for (size_t i = 0; i < run->trace->params.len; i++)
            shape_keep(&run->shapes[i], frames->parts);
    }
    find_main_lane(frames);
}

void frames_finish(struct frames *frames)
{
    array_each (run, &frames->runs) {
        frame_order_finish(&run->order);
        free(run->shapes);
        free(run->keys);
        free(run->kinds);
    }
    array_finish(&frames->runs);
    array_finish(&frames->list);
    map_finish(&frames->counters);
}
