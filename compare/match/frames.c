#include "compare/match/frames.h"

#include <string.h>

#include "common/map.h"
#include "compare/match/labels.h"

struct shape frame_shape(const struct frame *frame, uint32_t i)
{
    const struct span *span = frame_span(frame, i);
    struct shape shape = frame->run_trace->shapes[span->start_params];
    shape.kind = frame->run_trace->kinds[span->kind];
    for (int part = 0; part < PARTS; part++)
        shape.parts[part] += frame->run_trace->shapes[span->end_params].parts[part];
    return shape;
}

static void indexed_trace_init(struct indexed_trace *run_trace, const struct trace *trace)
{
    run_trace->trace = trace;
    frame_order_init(&run_trace->order, trace);
    run_trace->shapes = xcalloc(trace->params.len, sizeof(*run_trace->shapes));
    run_trace->keys = xcalloc(trace->params.len, sizeof(*run_trace->keys));
    for (size_t i = 0; i < trace->params.len; i++)
        run_trace->shapes[i] = shape_of(trace->params.items[i]);
    run_trace->kinds = xcalloc(trace->kinds.len, sizeof(*run_trace->kinds));
    for (size_t i = 0; i < trace->kinds.len; i++)
        run_trace->kinds[i] =
            hash_bytes(0, trace->kinds.items[i].name, strlen(trace->kinds.items[i].name));
}

static bool is_preview_pass(const struct frame *frame, uint32_t i)
{
    struct params *params = trace_span_params(frame->run_trace->trace, frame_span(frame, i));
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
    bool previewed = frame->run_trace->trace->from_renderdoc && frame->len >= 2 &&
                     is_preview_pass(frame, frame->len - 1) &&
                     is_preview_pass(frame, frame->len - 2);
    return previewed ? 2 : 0;
}

static void describe(struct frame *frame)
{
    const struct indexed_trace *run_trace = frame->run_trace;
    /* Hashed, or the lane and the first span's state, both small, would cancel out. */
    frame->signature = hash_number(0, frame->lane);
    for (uint32_t i = 0; i < frame->len; i++) {
        const struct span *span = frame_span(frame, i);
        uint64_t key = run_trace->kinds[span->kind] + run_trace->keys[span->start_params] +
                       run_trace->keys[span->end_params];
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

static void add_run(struct frames *frames, struct frame frame, struct match_tally *tally,
                    bool keep_previews)
{
    const struct indexed_trace *run_trace = frame.run_trace;
    size_t first = frames->list.len;
    for (frame.source = 0; frame.source < run_trace->trace->frames.len; frame.source++) {
        const uint32_t *starts = &run_trace->order.starts[frame.source];
        frame.spans = run_trace->order.order + starts[0];
        frame.len = starts[1] - starts[0];
        frame.holed = frame_source(&frame)->holed;
        uint32_t previews = keep_previews ? 0 : count_preview_passes(&frame);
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
    frames->traces = xcalloc(frames->runs[SIDE_A] + frames->runs[SIDE_B], sizeof(*frames->traces));
    struct indexed_trace *run_trace = frames->traces;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < frames->runs[side]; run++)
            indexed_trace_init(run_trace++, input->runs[side][run]);
    }
    labels_drop_counters(frames->traces, (size_t)(run_trace - frames->traces));

    run_trace = frames->traces;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < frames->runs[side]; run++, run_trace++) {
            for (size_t i = 0; i < run_trace->trace->params.len; i++)
                run_trace->keys[i] = shape_key(&run_trace->shapes[i], BY_EVERYTHING);
            add_run(frames, (struct frame){.run_trace = run_trace, .side = side, .run = run},
                    &tallies[side], input->options.numbering);
        }
    }
}

void frames_finish(struct frames *frames)
{
    for (uint32_t i = 0; i < frames->runs[SIDE_A] + frames->runs[SIDE_B]; i++) {
        frame_order_finish(&frames->traces[i].order);
        free(frames->traces[i].shapes);
        free(frames->traces[i].keys);
        free(frames->traces[i].kinds);
    }
    free(frames->traces);
    array_finish(&frames->list);
}
