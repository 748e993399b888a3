#include "compare/match/frames.h"

#include <math.h>
#include <string.h>

#include "common/map.h"
#include "compare/match/labels.h"

struct shape frame_shape(const struct frame *frame, uint32_t i)
{
    const struct span *span = frame_span(frame, i);
    struct shape shape = frame->run_trace->shapes[span->start_params];
    shape.kind = frame->run_trace->kinds[span->kind];
    for (int part = 0; part < SHAPE_PARTS; part++)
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

static bool is_render_pass(const struct frame *frame, uint32_t i)
{
    const struct trace *trace = frame->run_trace->trace;
    return strcmp(trace->kinds.items[frame_span(frame, i)->kind].name, "render_pass") == 0;
}

/* After each loop, renderdoccmd draws a backdrop and the frame's image into its own window. All
 * from the first of those two passes on is its own. Returns how many spans that was. */
static uint32_t remove_preview(struct frame *frame)
{
    uint32_t first = frame->len, found = 0;
    while (frame->run_trace->trace->from_renderdoc && found < 2 && first-- > 0) {
        if (is_render_pass(frame, first) && !is_preview_pass(frame, first))
            return 0;
        found += is_render_pass(frame, first);
    }
    if (found < 2)
        return 0;
    for (uint32_t i = first; i < frame->len; i++) {
        if (is_render_pass(frame, i))
            frame->busy_ns = fmax(frame->busy_ns - (double)frame_span(frame, i)->duration_ns, 0);
    }
    uint32_t removed = frame->len - first;
    frame->len = first;
    frame->busy_ns = first ? frame->busy_ns : 0;
    return removed;
}

static uint64_t extend(uint64_t signature, uint64_t key)
{
    uint64_t mixed = (signature + key) * 0x9e3779b97f4a7c15u;
    return mixed ^ mixed >> 29;
}

static void describe(struct frame *frame)
{
    const struct indexed_trace *indexed = frame->run_trace;
    /* Hashed, or the lane and the first span's state, both small, would cancel out. */
    frame->signature = frame->event_signature = hash_number(0, frame->lane);
    for (uint32_t i = 0; i < frame->len; i++) {
        const struct span *span = frame_span(frame, i);
        const uint64_t *start = indexed->shapes[span->start_params].parts;
        const uint64_t *end = indexed->shapes[span->end_params].parts;
        uint64_t key = indexed->kinds[span->kind] + indexed->keys[span->start_params] +
                       indexed->keys[span->end_params] + span->state;
        frame->signature = extend(frame->signature, key);
        frame->damaged |= span->state == SPAN_DAMAGED;
        if (!indexed->trace->kinds.items[span->kind].is_event)
            continue;
        frame->has_events = true;
        frame->event_signature =
            extend(frame->event_signature, key - start[PART_QUEUE] - end[PART_QUEUE] -
                                               start[PART_TARGET] - end[PART_TARGET]);
        frame->work_signature = extend(frame->work_signature, start[PART_WORK] + end[PART_WORK]);
        frame->events_ns += (double)span->duration_ns;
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
    qsort(frames, count, sizeof(*frames), by_context);
    for (size_t i = 0; i < count; i++) {
        struct frame *frame = &frames[i];
        if (i) {
            bool same = frame_source(frame)->context == frame_source(frame - 1)->context;
            frame->lane = frame[-1].lane + !same;
            frame->position = same ? frame[-1].position + 1 : 0;
            /* The count begins again where a second device has no ctx. */
            uint32_t own = frame_source(frame)->number, before = frame_source(frame - 1)->number;
            frame->number = same ? frame[-1].number + (own > before ? own - before : 1) : 0;
        }
        describe(frame);
    }
    for (size_t i = count; i-- > 0;) {
        bool last = i + 1 == count || frames[i + 1].lane != frames[i].lane;
        frames[i].siblings = last ? frames[i].position + 1 : frames[i + 1].siblings;
    }
}

static void add_run(struct frames *frames, struct frame frame, struct match_tally *tally)
{
    const struct indexed_trace *run_trace = frame.run_trace;
    size_t first = frames->list.len;
    for (frame.source = 0; frame.source < run_trace->trace->frames.len; frame.source++) {
        const uint32_t *starts = &run_trace->order.starts[frame.source];
        frame.spans = run_trace->order.order + starts[0];
        frame.len = starts[1] - starts[0];
        frame.holed = frame_source(&frame)->holed;
        double unseen_ns = frames->by_spans ? frame_source(&frame)->beyond_spans_ns : 0;
        frame.busy_ns = frame_source(&frame)->busy_ns - unseen_ns;
        frame.untimed_ns = fmax(frame_source(&frame)->untimed_ns - unseen_ns, 0);
        tally->replayer_spans += remove_preview(&frame);
        if (frame.len || frame.busy_ns > 0)
            array_add(&frames->list, frame);
    }
    if (frames->list.len > first)
        number_frames(frames->list.items + first, frames->list.len - first);
}

/* A part that one side never has, as when an older layer wrote it, cannot tell anything apart. */
static unsigned parts_of_both_sides(const struct frames *frames)
{
    unsigned present[SIDES] = {0};
    for (uint32_t run = 0; run < frames->runs[SIDE_A] + frames->runs[SIDE_B]; run++) {
        const struct indexed_trace *indexed = &frames->traces[run];
        for (size_t i = 0; i < indexed->trace->params.len; i++)
            present[run >= frames->runs[SIDE_A]] |= shape_parts(&indexed->shapes[i]);
    }
    return present[SIDE_A] & present[frames->runs[SIDE_B] ? SIDE_B : SIDE_A];
}

static void keep_parts(struct frames *frames, unsigned parts)
{
    frames->parts = parts;
    for (uint32_t run = 0; run < frames->runs[SIDE_A] + frames->runs[SIDE_B]; run++) {
        const struct indexed_trace *indexed = &frames->traces[run];
        for (size_t i = 0; i < indexed->trace->params.len; i++)
            shape_keep(&indexed->shapes[i], parts);
    }
}

static void find_main_lane(struct frames *frames)
{
    ARRAY(size_t) counts = {0};
    uint32_t longest = 0;
    array_each (frame, &frames->list) {
        while (counts.len <= frame->lane)
            array_add(&counts, 0);
        if (++counts.items[frame->lane] > counts.items[frames->main_lane])
            frames->main_lane = frame->lane;
        longest = frame->siblings > longest ? frame->siblings : longest;
    }
    frames->frameless = longest < FEWEST_FRAMES_TO_MERGE;
    array_finish(&counts);
}

static void index_traces(struct frames *frames, const struct trace *const *const runs[SIDES],
                         const uint32_t counts[SIDES])
{
    *frames = (struct frames){.runs = {counts[SIDE_A], counts[SIDE_B]}};
    array_reserve(&frames->list, 1);
    frames->traces = xcalloc(counts[SIDE_A] + counts[SIDE_B], sizeof(*frames->traces));
    struct indexed_trace *run_trace = frames->traces;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < counts[side]; run++) {
            indexed_trace_init(run_trace++, runs[side][run]);
            frames->by_spans |= runs[side][run]->frames.len && !runs[side][run]->has_batch_rows;
        }
    }
}

static void add_runs(struct frames *frames, const struct map *counters,
                     struct match_tally tallies[SIDES])
{
    struct indexed_trace *run_trace = frames->traces;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < frames->runs[side]; run++, run_trace++) {
            labels_drop_counters(run_trace, counters);
            for (size_t i = 0; i < run_trace->trace->params.len; i++)
                run_trace->keys[i] = shape_key(&run_trace->shapes[i], BY_EVERYTHING);
            add_run(frames, (struct frame){.run_trace = run_trace, .side = side, .run = run},
                    &tallies[side]);
        }
    }
}

void frames_init(struct frames *frames, const struct match_input *input,
                 struct match_tally tallies[SIDES])
{
    static const unsigned parts_of[] = {[MATCH_AUTO] = BY_EVERYTHING,
                                        [MATCH_INDEX] = BY_EVERYTHING,
                                        [MATCH_SHAPE] = BY_EVERYTHING & ~(BY_NAME | BY_TARGET),
                                        [MATCH_LABEL] = BY_LABEL};
    index_traces(frames, input->runs, input->run_count);
    labels_find_counters(&frames->counters, frames->traces,
                         frames->runs[SIDE_A] + frames->runs[SIDE_B]);
    add_runs(frames, &frames->counters, tallies);
    keep_parts(frames, parts_of[input->options.method] & parts_of_both_sides(frames));
    find_main_lane(frames);
}

void frames_init_untimed(struct frames *frames, const struct match_input *input,
                         const struct frames *timed)
{
    struct match_tally tallies[SIDES] = {0};
    index_traces(frames, input->untimed, input->untimed_count);
    add_runs(frames, &timed->counters, tallies);
    keep_parts(frames, timed->parts);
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
    map_finish(&frames->counters);
    array_finish(&frames->list);
}
