#include "compare/trace/pairing.h"

#include <inttypes.h>
#include <string.h>

#include "common/vocabulary.h"
#include "compare/trace/capacity.h"

enum { MOST_DEVICES = 1024, MOST_OPEN_OF_A_KIND = 4096 };
/* How far back a row from a slower queue may reach. Further than that, the count has restarted. */
enum { FRAMES_IN_FLIGHT = 256 };
/* Asking how much memory is in use takes some microseconds. */
enum { BYTES_BETWEEN_CHECKS = 4 << 20 };

void pairing_refuse(struct pairing *pairing, const char *format, ...)
{
    if (pairing->trace->error)
        return;
    va_list args;
    va_start(args, format);
    const char *message = words_take(xvasprintf(format, args));
    va_end(args);
    pairing->trace->error = words("%s:%zu: %s", pairing->trace->path, pairing->line, message);
}

void damage_add(struct damage *damage, struct damage more)
{
    size_t count = damage->count + more.count;
    if (more.count && (!damage->count || more.first_line < damage->first_line))
        *damage = more;
    damage->count = count;
}

static void note_growth(struct pairing *pairing, size_t params_length)
{
    pairing->unchecked_bytes += sizeof(struct span) + params_length;
    if (pairing->unchecked_bytes > BYTES_BETWEEN_CHECKS) {
        pairing->unchecked_bytes = 0;
        capacity_check(pairing->trace);
    }
}

/* ---- Params ---- */

/* Takes the params, and returns their place in trace.params. */
static uint32_t store_params(struct pairing *pairing, struct params *params)
{
    uint64_t hash = 0;
    params_each (param, params) {
        bool counts = pairing->selection->exact_params || !params_key_is_volatile(param.key);
        size_t length = (size_t)(param.value - param.key) + (counts ? strlen(param.value) : 0);
        hash = hash_bytes(hash, param.key, length);
    }
    uint32_t *place = map_slot(&pairing->params_by_pairs, hash);
    if (*place == MAP_NONE) {
        *place = (uint32_t)pairing->trace->params.len;
        array_add(&pairing->trace->params, params);
    } else {
        free(params);
    }
    return *place;
}

static uint32_t store_row_params(struct pairing *pairing, const struct row *row)
{
    if (!row->params_length)
        return 0;
    /* Handles can make every row's text new, so the texts are forgotten now and then. */
    if (pairing->params_by_text.len > 4096 + pairing->trace->params.len)
        map_finish(&pairing->params_by_text);
    uint32_t *place =
        map_slot(&pairing->params_by_text, hash_bytes(0, row->params, row->params_length));
    if (*place == MAP_NONE)
        *place = store_params(pairing, pairing->parse_params(row->params, row->params_length));
    return *place;
}

/* ---- Frames ---- */

static struct device_frames *find_device(struct pairing *pairing, uint32_t context)
{
    array_each (device, &pairing->devices) {
        if (device->context == context)
            return device;
    }
    if (pairing->devices.len == MOST_DEVICES)
        pairing_refuse(pairing, "more than %d devices (ctx=); trace a shorter run", MOST_DEVICES);
    return array_push(&pairing->devices, (struct device_frames){context, .latest = MAP_NONE});
}

static uint32_t find_frame(struct pairing *pairing, const struct row *row)
{
    struct trace *trace = pairing->trace;
    const struct frame_window *window = &pairing->selection->frames;
    if (row->frame > UINT32_MAX)
        pairing_refuse(pairing,
                       "frame %" PRIu64 " is above the limit of %" PRIu32
                       "; number the frames from 0, as drivers and the layer do",
                       row->frame, UINT32_MAX);
    if (trace->error || (window->set && (row->frame < window->first || row->frame > window->last)))
        return OUTSIDE_WINDOW;

    struct device_frames *device = find_device(pairing, row->context);
    if (device->latest != MAP_NONE && trace->frames.items[device->latest].number == row->frame)
        return device->latest;
    size_t i = row->frame <= device->highest ? trace->frames.len : 0;
    while (i > pairing->frames_before_header && trace->frames.len - i < FRAMES_IN_FLIGHT) {
        const struct trace_frame *frame = &trace->frames.items[--i];
        if (frame->number == row->frame && frame->context == row->context)
            return device->latest = (uint32_t)i;
    }
    if (row->frame > device->highest)
        device->highest = (uint32_t)row->frame;
    array_add(&trace->frames,
              (struct trace_frame){.number = (uint32_t)row->frame, .context = row->context});
    return device->latest = (uint32_t)trace->frames.len - 1;
}

/* No pass stays open from one batch to another. */
static void enter_batch(struct pairing *pairing, const struct row *row)
{
    pairing->at.number = row->frame;
    pairing->at.batch = row->batch;
    pairing->at.context = row->context;
    pairing->at.frame = find_frame(pairing, row);
    pairing->at.within = WITHIN_NOTHING;
    if (pairing->after_hole && pairing->at.frame != OUTSIDE_WINDOW) {
        pairing->trace->frames.items[pairing->at.frame].holed = true;
        pairing->after_hole = false;
    }
}

void pairing_header(struct pairing *pairing)
{
    pairing->frames_before_header = pairing->trace->frames.len;
}

/* ---- Spans ---- */

/* A span of this kind that begins here. Where it is kept, it is damaged until it has a sound end.
 */
static inline struct open_span begin_span(struct pairing *pairing, const struct kind *kind)
{
    struct trace *trace = pairing->trace;
    enum kind_role role = kind->shown.role;
    struct open_span open = {
        .batch = pairing->at.batch,
        .span = MAP_NONE,
        .frame = pairing->at.frame,
        .context = pairing->at.context,
        .line = pairing->line,
        .is_pass = role == ROLE_PASS || (role == ROLE_WORK && pairing->at.within == WITHIN_NOTHING),
    };
    if (open.frame != OUTSIDE_WINDOW && kind->kept && (open.is_pass || kind->named)) {
        open.span = (uint32_t)trace->spans.len;
        array_add(&trace->spans,
                  (struct span){.frame = open.frame, .kind = kind->number, .state = SPAN_DAMAGED});
    }
    return open;
}

/* Without batch rows, a frame's GPU time rests on its passes and command buffers. */
static void lose_time(struct trace *trace, const struct kind *kind, const struct open_span *open)
{
    if (open->frame != OUTSIDE_WINDOW && !trace->has_batch_rows &&
        (open->is_pass || kind->shown.role == ROLE_CONTAINER))
        trace->frames.items[open->frame].damaged = true;
}

static void lose_span(struct pairing *pairing, struct kind *kind, const struct open_span *open,
                      size_t line, const char *cause)
{
    damage_add(&kind->damage, (struct damage){open->span != MAP_NONE, line, cause});
    lose_time(pairing->trace, kind, open);
}

static inline void close_spans(struct pairing *pairing, struct kind *kind, struct open_span *first,
                               size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (first[i].is_pass)
            pairing->at.within = WITHIN_NOTHING;
    }
    kind->open.len -= count;
    size_t later = kind->open.len - (size_t)(first - kind->open.items);
    if (later)
        memmove(first, first + count, later * sizeof(*first));
}

static void abandon(struct pairing *pairing, struct kind *kind, struct open_span *first,
                    size_t count)
{
    /* Where an unreadable line explains the loss, that line is the one to name. */
    for (size_t i = 0; i < count; i++)
        lose_span(pairing, kind, &first[i], first[i].doubted ? SIZE_MAX : first[i].line,
                  "a start row has no end");
    close_spans(pairing, kind, first, count);
}

/* The device's innermost open span of this kind, after giving up on those whose end was lost. GPU
 * work never closes in a later frame, as labels do. */
static inline struct open_span *find_open(struct pairing *pairing, struct kind *kind,
                                          enum edge edge)
{
    for (size_t i = kind->open.len; i-- > 0;) {
        struct open_span *open = &kind->open.items[i];
        if (open->context != pairing->at.context)
            continue;
        bool stale = open->frame != pairing->at.frame ||
                     (open->encloses && open->batch != pairing->at.batch) ||
                     (open->doubted && edge == EDGE_START);
        if (!stale || kind->shown.role == ROLE_LABEL)
            return open;
        abandon(pairing, kind, open, 1);
    }
    return NULL;
}

static bool mentions(const struct row *row, const char *text)
{
    return memmem(row->params, row->params_length, text, strlen(text)) != NULL;
}

static void take_start(struct pairing *pairing, struct kind *kind, const struct row *row)
{
    struct open_span *outer = find_open(pairing, kind, EDGE_START);
    if (outer)
        outer->encloses = true;
    if (kind->open.len == MOST_OPEN_OF_A_KIND)
        abandon(pairing, kind, kind->open.items, MOST_OPEN_OF_A_KIND / 2);
    if (kind->shown.role == ROLE_CONTAINER)
        pairing->trace->from_renderdoc |= mentions(row, "engineName=RenderDoc");

    struct open_span *open = array_push(&kind->open, begin_span(pairing, kind));
    open->start_ns = row->time_ns;
    if (open->is_pass) {
        if (pairing->at.within == WITHIN_WORK) {
            array_each (work, &pairing->at.pass->open)
                work->holds_pass |= work->is_pass && work->frame == open->frame;
        }
        pairing->at.within = kind->shown.role == ROLE_PASS ? WITHIN_PASS : WITHIN_WORK;
        pairing->at.pass = kind;
    }
    if (open->span != MAP_NONE) {
        array_last(&pairing->trace->spans)->start_ns = row->time_ns;
        array_last(&pairing->trace->spans)->start_params = store_row_params(pairing, row);
    }
}

static const char *find_fault(const struct open_span *open, uint64_t end_ns, enum kind_role role)
{
    if (open->doubted)
        return "rows are lost inside a span";
    if (!open->start_ns || !end_ns)
        return "a timestamp is zero";
    if (end_ns < open->start_ns)
        return "time runs backwards";
    if (end_ns - open->start_ns > (role == ROLE_LABEL ? INT64_MAX : LONGEST_WORK_NS))
        return "a span lasts over an hour";
    return NULL;
}

/* Such a container also holds the waiting between batches. The layer gives both rows of a label one
 * batch number, and marks those that outlast it; in its older traces only their times show it. */
static bool outlasts_batch(const struct pairing *pairing, const struct open_span *open,
                           const struct row *row, enum kind_role role)
{
    if (open->batch != row->batch || open->frame != pairing->at.frame)
        return true;
    return role == ROLE_LABEL &&
           (mentions(row, UTC_PARAM_OUTLASTS "=") ||
            batches_reaches_other(&pairing->batches, open->frame, open->batch, open->start_ns));
}

static void time_span(struct pairing *pairing, struct kind *kind, const struct open_span *open,
                      const struct row *row)
{
    enum kind_role role = kind->shown.role;
    const char *fault = find_fault(open, row->time_ns, role);
    if (open->span != MAP_NONE) {
        struct span *span = &pairing->trace->spans.items[open->span];
        span->end_params = store_row_params(pairing, row);
        span->duration_ns = fault ? 0 : row->time_ns - open->start_ns;
        span->state = fault ? SPAN_DAMAGED : SPAN_TIMED;
        /* Work that held a pass, as when RADV draws a blit, was only a container. */
        if (open->holds_pass && !kind->named)
            span->kind = UNWANTED_KIND;
    }
    /* If no driver is known to have work of this kind, all its spans are taken for containers. */
    if (open->holds_pass && !kind_family(kind->shown.name))
        kind->shown.role = ROLE_CONTAINER;
    pairing->trace->frames.items[open->frame].begun |= role < ROLE_LABEL;

    bool is_pass = open->is_pass && !open->holds_pass;
    if (fault)
        lose_span(pairing, kind, open, open->start_ns || open->doubted ? pairing->line : open->line,
                  fault);
    else if (is_pass || (role < ROLE_WAIT && !outlasts_batch(pairing, open, row, role)))
        batches_add(&pairing->batches, open->frame, open->batch, open->start_ns, row->time_ns,
                    is_pass);
}

static void take_end(struct pairing *pairing, struct kind *kind, const struct row *row)
{
    struct open_span *open = find_open(pairing, kind, EDGE_END);
    if (!open) {
        const struct open_span lost = begin_span(pairing, kind);
        lose_span(pairing, kind, &lost, lost.line, "an end row has no start");
        return;
    }
    if (open->frame != OUTSIDE_WINDOW)
        time_span(pairing, kind, open, row);
    close_spans(pairing, kind, open, 1);
}

void pairing_add_unmeasured(struct pairing *pairing, struct kind *kind, uint64_t count,
                            struct params *params, const char *reason)
{
    struct trace *trace = pairing->trace;
    const struct open_span first = begin_span(pairing, kind);
    lose_time(trace, kind, &first);
    if (first.span == MAP_NONE) {
        free(params);
        return;
    }
    if (!trace->unmeasured_reason) {
        trace->unmeasured_reason = words_copy(reason);
        trace->unmeasured_line = pairing->line;
    }
    /* Each stands in for a span, to hold its index; a garbled count must not exhaust memory. */
    uint64_t room = 65536 + 64 * (uint64_t)pairing->line - trace->unmeasured;
    trace->frames.items[first.frame].holed |= count > room;
    struct span span = trace->spans.items[--trace->spans.len];
    span.state = SPAN_UNMEASURED;
    span.start_params = store_params(pairing, params);
    for (uint64_t i = 0; i < count && i < room; i++, trace->unmeasured++) {
        array_add(&trace->spans, span);
        note_growth(pairing, 0);
    }
}

void pairing_row(struct pairing *pairing, const struct row_type *type, const struct row *row)
{
    note_growth(pairing, row->params_length);
    if (!type->opens_no_frame &&
        (!pairing->rows++ || pairing->after_hole || row->frame != pairing->at.number ||
         row->batch != pairing->at.batch || row->context != pairing->at.context))
        enter_batch(pairing, row);
    if (pairing_can_skip(pairing, type))
        return;
    if (type->edge == EDGE_START)
        take_start(pairing, type->kind, row);
    else if (type->edge == EDGE_END)
        take_end(pairing, type->kind, row);
    else if (type->opens_no_frame || pairing->at.frame != OUTSIDE_WINDOW)
        type->take(pairing, row);
}

void pairing_bad_line(struct pairing *pairing, const char *cause, bool hole)
{
    if (!pairing->started && !hole) {
        if (!pairing->first_foreign_line)
            pairing->first_foreign_line = pairing->line;
        return;
    }
    damage_add(&pairing->line_damage, (struct damage){1, pairing->line, cause});
    array_each (kind, &pairing->kinds) {
        /* Those below the first doubted one are doubted already. */
        for (size_t i = (*kind)->open.len; i-- > 0 && !(*kind)->open.items[i].doubted;)
            (*kind)->open.items[i].doubted = true;
    }
    pairing->at.within = WITHIN_NOTHING;
    pairing->after_hole |= hole;
    array_each (device, &pairing->devices) {
        pairing->trace->frames.items[device->latest].damaged = true;
        pairing->trace->frames.items[device->latest].holed |= hole;
    }
}

void pairing_end(struct pairing *pairing)
{
    array_each (kind, &pairing->kinds) {
        if ((*kind)->open.len)
            abandon(pairing, *kind, (*kind)->open.items, (*kind)->open.len);
    }
    batches_total(&pairing->batches, pairing->trace);
}

void pairing_finish(struct pairing *pairing)
{
    array_each (type, &pairing->types)
        free(*type);
    array_each (kind, &pairing->kinds) {
        array_finish(&(*kind)->open);
        free(*kind);
    }
    array_finish(&pairing->types);
    array_finish(&pairing->kinds);
    array_finish(&pairing->devices);
    array_finish(&pairing->batches);
    map_finish(&pairing->device_rows);
    map_finish(&pairing->types_by_name);
    map_finish(&pairing->params_by_text);
    map_finish(&pairing->params_by_pairs);
}
