/* Describes the rows of one list of the table, and fills them with samples. */
#include <string.h>

#include "compare/match/passes.h"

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
    row->kind = frame_kind(frame, i)->name;
    row->start_event = frame_kind(frame, i)->start_event;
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

void sheet_drop_strangers(struct sheet *sheet, unsigned parts)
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

/* MAP_NONE unless the span has a time. */
static uint32_t timed_row(const struct sheet *sheet, const struct frame *frame, uint32_t i)
{
    return frame_span(frame, i)->state == SPAN_TIMED ? sheet_row(sheet, frame, i) : MAP_NONE;
}

size_t sheet_collect(struct sheet *sheet, const struct frames *frames)
{
    for (size_t i = 0; frames->guide && i < sheet->rows->len; i++) {
        struct event *row = &sheet->rows->items[i];
        row->variants = xreallocarray(row->variants, ++row->variant_count, sizeof(*row->variants));
    }
    size_t cells = SIDES * sheet->rows->len, unplaced = 0;
    size_t *counts = xcalloc(cells, sizeof(*counts));
    struct samples **samples = xcalloc(cells, sizeof(*samples));
    array_each (frame, &frames->list) {
        for (uint32_t i = 0; i < frame->len; i++) {
            if (sheet_row(sheet, frame, i) != MAP_NONE)
                counts[SIDES * sheet_row(sheet, frame, i) + frame->side]++;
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
            uint32_t place = sheet_row(sheet, frame, i);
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
            uint32_t outer = open.len ? sheet_row(sheet, frame, *array_last(&open)) : MAP_NONE;
            row->outer = seen[place] ? row->outer : outer;
            row->outer_varies |= row->outer != outer;
            seen[place] = true;
            array_add(&open, i);
        }
    }
    array_finish(&open);
    free(seen);
}

void sheet_fill(struct sheet *sheet, const struct frames *frames, const char *workload)
{
    describe_rows(sheet);
    sort_rows(sheet, workload);
    size_t unplaced = sheet_collect(sheet, frames);
    sheet->matching->unplaced_spans += sheet->rows == &sheet->matching->passes ? unplaced : 0;
    if (may_nest(sheet->rows))
        find_nesting(sheet, frames);
}
