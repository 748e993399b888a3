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

/* One list of the table while it is made, with the patterns whose groups are its rows. */
struct sheet {
    struct matching *matching;
    struct events *rows;
    struct patterns patterns;
    ARRAY(const struct params *) merged; /* those that rows have so far */
    struct map merged_places;
};

/* ---- Rows ---- */

/* Most rows have the params of another, and a copy costs far less than a merge. */
static struct params *params_of(struct sheet *sheet, const struct trace *trace,
                                const struct span *span)
{
    const struct params *start = trace->params.items[span->start_params],
                        *end = trace->params.items[span->end_params];
    uint32_t *place =
        map_slot(&sheet->merged_places,
                 hash_bytes(hash_bytes(0, start, params_size(start)), end, params_size(end)));
    if (*place != MAP_NONE)
        return xmemdup(sheet->merged.items[*place], params_size(sheet->merged.items[*place]));
    struct params *params = trace_span_params(trace, span);
    *place = (uint32_t)sheet->merged.len;
    array_add(&sheet->merged, params);
    return params;
}

/* The span gives the row its index and params on its side, and the rest too unless A's does. */
static void describe_row(struct sheet *sheet, struct event *row, const struct frame *frame,
                         uint32_t i)
{
    const struct span *span = frame_span(frame, i);
    struct event_side *side = &row->sides[frame->side];
    *side = (struct event_side){true, span->index, params_of(sheet, frame->run->trace, span),
                                .shape = frame_shape(frame, i)};
    shape_keep(&side->shape, ~(row->varying_parts & (BY_WORK | BY_TARGET)));
    if (frame->side == SIDE_B && row->sides[SIDE_A].present)
        return;
    row->kind = event_keep_name(&sheet->matching->names, frame_kind(frame, i)->name);
    row->start_event = event_keep_name(&sheet->matching->names, frame_kind(frame, i)->start_event);
    row->of_event_kind = frame_kind(frame, i)->is_event;
    row->frame = frame->source->number;
    row->context = frame->source->context;
    row->position = i;
}

static int commonest_first(const void *left, const void *right)
{
    const struct pattern *a = left, *b = right;
    int order = ORDER(a->first->side, b->first->side);
    order = order ? order : ORDER(b->first->sound, a->first->sound);
    order = order ? order : ORDER(b->frames, a->frames);
    return order ? order : ORDER(a->first, b->first);
}

/* Each row is described by its first timed span in the commonest pattern that has one. */
static void describe_rows(struct sheet *sheet)
{
    ARRAY(struct pattern) ranked = {0};
    array_each (pattern, &sheet->patterns) {
        if (pattern->frames)
            array_add(&ranked, *pattern);
    }
    array_sort(&ranked, commonest_first);
    array_each (pattern, &ranked) {
        const struct frame *frame = pattern->first;
        for (uint32_t i = 0; i < frame->len; i++) {
            uint32_t place = pattern->groups[i];
            if (place != MAP_NONE && !sheet->rows->items[place].sides[frame->side].present &&
                frame_span(frame, i)->state == SPAN_TIMED)
                describe_row(sheet, &sheet->rows->items[place], frame, i);
        }
    }
    array_finish(&ranked);
    array_finish(&sheet->merged);
    map_finish(&sheet->merged_places);
}

static int in_frame_order(const void *left, const void *right)
{
    const struct event *a = *(struct event *const *)left, *b = *(struct event *const *)right;
    int order = ORDER(a->scene, b->scene);
    order = order ? order : ORDER(a->position, b->position);
    return order ? order : ORDER(a, b);
}

/* Drops the rows that no timed span described, and puts the rest in order. */
static void sort_rows(struct sheet *sheet, const char *workload)
{
    ARRAY(struct event *) order = {0};
    array_each (row, sheet->rows) {
        if (row->kind)
            array_add(&order, row);
    }
    array_sort(&order, in_frame_order);
    struct events sorted = {0};
    struct map keys = {0};
    uint32_t *places = map_none_array(sheet->rows->len);
    array_reserve(&sorted, order.len);
    array_each (item, &order) {
        places[*item - sheet->rows->items] = (uint32_t)sorted.len;
        struct event *row = array_push(&sorted, **item);
        row->workload = workload;
        row->outer = MAP_NONE;
        row->key = hash_bytes(row->key, workload, strlen(workload));
        /* A pass that B added can have the key of one that A has. */
        while (sheet->rows == &sheet->matching->passes && ++*map_slot(&keys, row->key))
            row->key = hash_number(row->key, 1);
    }
    patterns_renumber(&sheet->patterns, places);
    array_finish(sheet->rows);
    *sheet->rows = sorted;
    free(places);
    map_finish(&keys);
    array_finish(&order);
}

/* A span of another run is that of a pass only if it also has all that never varies in the pass. */
static void drop_strangers(struct sheet *sheet, unsigned parts)
{
    array_each (pattern, &sheet->patterns) {
        for (uint32_t i = 0; !pattern->frames && i < pattern->first->len; i++) {
            if (pattern->groups[i] == MAP_NONE)
                continue;
            const struct event *pass = &sheet->rows->items[pattern->groups[i]];
            unsigned steady = parts & ~pass->varying_parts;
            if (frame_key(pattern->first, i, steady) !=
                shape_key(&pass->sides[pattern->first->side].shape, steady))
                pattern->groups[i] = MAP_NONE;
        }
    }
}

/* ---- Cells ---- */

static uint32_t row_of(const struct sheet *sheet, const struct frame *frame, uint32_t i)
{
    return frame->pattern == MAP_NONE ? MAP_NONE : sheet->patterns.items[frame->pattern].groups[i];
}

/* The same, but MAP_NONE unless the span has a time. */
static uint32_t timed_row(const struct sheet *sheet, const struct frame *frame, uint32_t i)
{
    return frame_span(frame, i)->state == SPAN_TIMED ? row_of(sheet, frame, i) : MAP_NONE;
}

/* Gives each row its samples from these frames: the ordinary ones, or those of its last variant.
 * Returns how many timed spans have no row. */
static size_t collect(struct sheet *sheet, const struct frames *frames)
{
    size_t cells = SIDES * sheet->rows->len, unplaced = 0;
    size_t *counts = xcalloc(cells, sizeof(*counts));
    struct samples **samples = xcalloc(cells, sizeof(*samples));
    array_each (frame, &frames->list) {
        for (uint32_t i = 0; i < frame->len; i++) {
            if (row_of(sheet, frame, i) != MAP_NONE)
                counts[SIDES * row_of(sheet, frame, i) + frame->side]++;
        }
    }
    for (size_t cell = 0; cell < cells; cell++) {
        struct event *row = &sheet->rows->items[cell / SIDES];
        samples[cell] = frames->guide ? &row->variants[row->variant_count - 1][cell % SIDES]
                                      : &row->sides[cell % SIDES].samples;
        *samples[cell] = (struct samples){0};
        if (row->sides[cell % SIDES].present)
            samples_init_numbered(samples[cell], frames->run_count[cell % SIDES], counts[cell]);
    }
    array_each (frame, &frames->list) {
        for (uint32_t i = 0; frame->pattern != MAP_NONE && i < frame->len; i++) {
            const struct span *span = frame_span(frame, i);
            uint32_t place = row_of(sheet, frame, i);
            if (span->state != SPAN_TIMED)
                continue;
            if (place == MAP_NONE)
                unplaced++;
            else if (samples[SIDES * place + frame->side]->runs)
                frame_sample(samples[SIDES * place + frame->side], frame,
                             (double)span->duration_ns);
        }
    }
    for (size_t cell = 0; cell < cells; cell++)
        samples_close(samples[cell]);
    free(samples);
    free(counts);
    return unplaced;
}

static bool may_nest(const struct events *rows)
{
    array_each (row, rows) {
        if (row->kind != rows->items->kind)
            return true;
    }
    return rows->len && kind_role_of(rows->items->kind) == ROLE_LABEL;
}

static bool holds(const struct frame *frame, uint32_t outer, uint32_t i)
{
    return trace_span_holds(frame->run->trace, frame_span(frame, outer), frame_span(frame, i)) &&
           (frame_kind(frame, i)->role != ROLE_PASS || frame_kind(frame, outer)->role > ROLE_PART);
}

/* Whatever holds a row when it is first seen is its outer one, so none can come to hold itself. */
static void find_nesting(struct sheet *sheet, const struct frames *frames)
{
    bool *seen = xcalloc(sheet->rows->len, sizeof(*seen));
    ARRAY(uint32_t) open = {0};
    array_each (frame, &frames->list) {
        open.len = 0;
        for (uint32_t i = 0; i < frame->len; i++) {
            uint32_t place = timed_row(sheet, frame, i);
            if (place == MAP_NONE)
                continue;
            while (open.len && !holds(frame, *array_last(&open), i))
                open.len--;
            struct event *row = &sheet->rows->items[place];
            uint32_t outer = open.len ? row_of(sheet, frame, *array_last(&open)) : MAP_NONE;
            row->outer = seen[place] ? row->outer : outer;
            row->outer_varies |= row->outer != outer;
            seen[place] = true;
            array_add(&open, i);
        }
    }
    array_finish(&open);
    free(seen);
}

static void fill(struct sheet *sheet, const struct frames *frames, const char *workload)
{
    describe_rows(sheet);
    sort_rows(sheet, workload);
    size_t unplaced = collect(sheet, frames);
    sheet->matching->unplaced_spans += sheet->rows == &sheet->matching->passes ? unplaced : 0;
    if (may_nest(sheet->rows))
        find_nesting(sheet, frames);
}

/* ---- Where each span lies ---- */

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
                    (struct joined_span){row_of(sheet, frame, i), MAP_NONE, true};
        }
    }
}

/* ---- The table ---- */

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
    frames_follow(frames, KEPT);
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
    frames_follow(untimed, OMITTED_UNSHARED);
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
    replay_split(matching, &events.patterns, &passes->patterns, frames, untimed,
                 input->options.method == MATCH_INDEX);
    fill(&events, frames, input->workload);
    array_each (frame, &untimed->list) {
        struct joined_run *joined = &matching->joined[frame->side][frame->run->number];
        for (uint32_t i = 0; i < frame->len; i++)
            joined->spans[frame->spans[i]].event = row_of(&events, frame, i);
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
    fill(&passes, &frames, input->workload);
    drop_strangers(&passes, input->options.method == MATCH_INDEX ? ~(unsigned)(BY_WORK | BY_TARGET)
                                                                 : BY_EVERYTHING);
    for (size_t i = 0; i < matching->variants.len; i++) {
        array_each (pass, passes.rows)
            pass->variants =
                xreallocarray(pass->variants, ++pass->variant_count, sizeof(*pass->variants));
        collect(&passes, &variants[i]);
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
    strings_finish(&matching->names);
}
