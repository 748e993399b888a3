#include "compare/match/frames.h"

#include <string.h>

#include "compare/map.h"
#include "compare/match/labels.h"

struct shape frame_shape(const struct frame *frame, uint32_t i)
{
    const struct span *span = frame_span(frame, i);
    struct shape shape = frame->view->shapes[span->start_params];
    shape.kind = frame->view->kinds[span->kind];
    for (int part = 0; part < PARTS; part++)
        shape.parts[part] += frame->view->shapes[span->end_params].parts[part];
    return shape;
}

static void view_init(struct run_view *view, const struct trace *trace)
{
    view->trace = trace;
    frame_order_init(&view->order, trace);
    view->shapes = xcalloc(trace->params.len, sizeof(*view->shapes));
    view->keys = xcalloc(trace->params.len, sizeof(*view->keys));
    for (size_t i = 0; i < trace->params.len; i++)
        view->shapes[i] = shape_of(trace->params.items[i]);
    view->kinds = xcalloc(trace->kinds.len, sizeof(*view->kinds));
    for (size_t i = 0; i < trace->kinds.len; i++)
        view->kinds[i] =
            hash_bytes(0, trace->kinds.items[i].name, strlen(trace->kinds.items[i].name));
}

static bool is_preview_pass(const struct frame *frame, uint32_t i)
{
    struct params *params = trace_span_params(frame->view->trace, frame_span(frame, i));
    const char *width = params_get(params, "width"), *height = params_get(params, "height");
    const char *depth = params_get(params, "hasDepth"), *draws = params_get(params, "drawCount");
    bool preview = width && height && strcmp(width, "1280") == 0 && strcmp(height, "720") == 0 &&
                   (!depth || strcmp(depth, "true") != 0) &&
                   (!draws || strcmp(draws, "0") == 0 || strcmp(draws, "1") == 0);
    free(params);
    return preview;
}

/* After each loop, renderdoccmd draws a backdrop and the frame's image into its own window. */
static uint32_t count_preview_passes(const struct frame *frame)
{
    bool previewed = frame->view->trace->from_renderdoc && frame->len >= 2 &&
                     is_preview_pass(frame, frame->len - 1) &&
                     is_preview_pass(frame, frame->len - 2);
    return previewed ? 2 : 0;
}

static void describe(struct frame *frame)
{
    const struct run_view *view = frame->view;
    /* Hashed, or the lane and the first span's state, both small, would cancel out. */
    frame->signature = hash_number(0, frame->lane);
    for (uint32_t i = 0; i < frame->len; i++) {
        const struct span *span = frame_span(frame, i);
        uint64_t key =
            view->kinds[span->kind] + view->keys[span->start_params] + view->keys[span->end_params];
        uint64_t mixed = (frame->signature + key + span->state) * 0x9e3779b97f4a7c15u;
        frame->signature = mixed ^ mixed >> 29;
        frame->total_ns += (double)span->duration_ns;
        frame->damaged |= span->state == SPAN_DAMAGED;
    }
}

static int by_context(const void *left, const void *right)
{
    const struct frame *a = left, *b = right;
    int order = ORDER(frame_source(a)->context, frame_source(b)->context);
    return order ? order : ORDER(a->source, b->source);
}

static void number_frames(struct frame *frames, size_t count)
{
    struct map seen = {0};
    qsort(frames, count, sizeof(*frames), by_context);
    for (size_t i = 0; i < count; i++) {
        struct frame *frame = &frames[i];
        if (i) {
            bool same = frame_source(frame)->context == frame_source(frame - 1)->context;
            frame->lane = frame[-1].lane + !same;
            frame->position = same ? frame[-1].position + 1 : 0;
        }
        /* A number comes round again when a second device, with no ctx, counts from 0. */
        uint64_t number = (uint64_t)frame->lane << 32 | frame_source(frame)->number;
        frame->identity = hash_number(number, ++*map_slot(&seen, number));
        describe(frame);
    }
    for (size_t i = count; i-- > 0;) {
        bool last = i + 1 == count || frames[i + 1].lane != frames[i].lane;
        frames[i].siblings = last ? frames[i].position + 1 : frames[i + 1].siblings;
    }
    map_finish(&seen);
}

static void add_run(struct frames *frames, struct frame frame, struct match_tally *tally, bool mesa)
{
    const struct run_view *view = frame.view;
    size_t first = frames->list.len;
    for (frame.source = 0; frame.source < view->trace->frames.len; frame.source++) {
        const uint32_t *starts = &view->order.starts[frame.source];
        frame.spans = view->order.order + starts[0];
        frame.len = starts[1] - starts[0];
        frame.holed = frame_source(&frame)->holed;
        uint32_t previews = mesa ? 0 : count_preview_passes(&frame);
        frame.len -= previews;
        tally->replayer_spans += previews;
        if (frame.len)
            array_add(&frames->list, frame);
    }
    if (frames->list.len > first)
        number_frames(frames->list.items + first, frames->list.len - first);
}

void frames_init(struct frames *frames, const struct match_input *input,
                 struct match_tally tallies[SIDES])
{
    *frames = (struct frames){.runs = {input->run_count[SIDE_A], input->run_count[SIDE_B]}};
    frames->views = xcalloc(frames->runs[SIDE_A] + frames->runs[SIDE_B], sizeof(*frames->views));
    struct run_view *view = frames->views;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < frames->runs[side]; run++)
            view_init(view++, input->runs[side][run]);
    }
    views_steady_labels(frames->views, (size_t)(view - frames->views));

    view = frames->views;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < frames->runs[side]; run++, view++) {
            for (size_t i = 0; i < view->trace->params.len; i++)
                view->keys[i] = shape_key(&view->shapes[i], BY_EVERYTHING);
            add_run(frames, (struct frame){.view = view, .side = side, .run = run}, &tallies[side],
                    input->mesa);
        }
    }
}

void frames_finish(struct frames *frames)
{
    for (uint32_t i = 0; i < frames->runs[SIDE_A] + frames->runs[SIDE_B]; i++) {
        frame_order_finish(&frames->views[i].order);
        free(frames->views[i].shapes);
        free(frames->views[i].keys);
        free(frames->views[i].kinds);
    }
    free(frames->views);
    array_finish(&frames->list);
}
