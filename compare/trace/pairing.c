#include "compare/trace/pairing.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "common/text.h"
#include "common/vocabulary.h"
#include "compare/trace/capacity.h"

/* How far back a row from a slower queue may reach. Further than that, the count has restarted. */
enum { FRAMES_IN_FLIGHT = 256 };
/* Asking how much memory is in use takes some microseconds. */
enum { BYTES_BETWEEN_CHECKS = 4 << 20 };
/* The frame of a row that --frames leaves out. Such rows still nest, but make no span. */
#define OUTSIDE_WINDOW UINT32_MAX

struct pairing *pairing_create(struct trace *trace, const struct trace_selection *selection)
{
    struct pairing *pairing = xcalloc(1, sizeof(*pairing));
    pairing->trace = trace;
    pairing->selection = selection;
    intern_init(&pairing->intern, trace, selection->exact_params);
    return pairing;
}

void pairing_refuse(struct pairing *pairing, const char *format, ...)
{
    if (pairing->trace->error)
        return;
    va_list args;
    va_start(args, format);
    char *message = xvasprintf(format, args);
    va_end(args);
    pairing->trace->error = xasprintf("%s:%zu: %s", pairing->trace->path, pairing->line, message);
    free(message);
}

static bool is_event_name(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!isalnum((unsigned char)name[i]) && name[i] != '_')
            return false;
    }
    return length && length <= PAIRING_NAME_LENGTH && isalpha((unsigned char)name[0]);
}

struct row_type *pairing_type(struct pairing *pairing, const char *name, size_t length)
{
    uint64_t hash = hash_bytes(0, name, length);
    uint32_t known = map_get(&pairing->types_by_name, hash);
    if (known != MAP_NONE)
        return pairing->types.items[known];
    if (!is_event_name(name, length))
        return NULL;
    if (pairing->types.len == PAIRING_NAME_LIMIT) {
        pairing_refuse(pairing, "more than %d different event names; check that this is a trace",
                       PAIRING_NAME_LIMIT);
        return NULL;
    }

    struct row_type *type = xcalloc(1, sizeof(*type));
    type->name = xasprintf("%.*s,", (int)length, name);
    type->length = length;
    row_type_classify(type, pairing);
    *map_slot(&pairing->types_by_name, hash) = (uint32_t)pairing->types.len;
    array_add(&pairing->types, type);
    return type;
}

static struct context_state *find_context(struct pairing *pairing, uint32_t id)
{
    array_each (context, &pairing->contexts) {
        if (context->id == id)
            return context;
    }
    if (pairing->contexts.len == PAIRING_CONTEXT_LIMIT)
        pairing_refuse(pairing, "more than %d devices (ctx=); trace a shorter run",
                       PAIRING_CONTEXT_LIMIT);
    return array_push(&pairing->contexts, (struct context_state){.id = id, .frame = MAP_NONE});
}

static uint32_t find_frame(struct pairing *pairing, const struct trace_row *row)
{
    struct trace *trace = pairing->trace;
    struct context_state *context = find_context(pairing, row->context);
    if (context->frame != MAP_NONE && trace->frames.items[context->frame].number == row->frame)
        return context->frame;

    size_t i = row->frame <= context->highest ? trace->frames.len : 0;
    while (i > pairing->frames_before_header && trace->frames.len - i < FRAMES_IN_FLIGHT) {
        const struct trace_frame *frame = &trace->frames.items[--i];
        if (frame->number == row->frame && frame->context == row->context)
            return context->frame = (uint32_t)i;
    }
    if (row->frame > context->highest)
        context->highest = (uint32_t)row->frame;
    array_add(&trace->frames,
              (struct trace_frame){.number = (uint32_t)row->frame, .context = row->context});
    return context->frame = (uint32_t)trace->frames.len - 1;
}

void pairing_header(struct pairing *pairing)
{
    pairing->frames_before_header = pairing->trace->frames.len;
}

static void note_damage(struct damage *damage, size_t line, const char *cause)
{
    damage->count++;
    if (!damage->first_cause || line < damage->first_line) {
        damage->first_line = line;
        damage->first_cause = cause;
    }
}

void pairing_note_growth(struct pairing *pairing, size_t params_length)
{
    pairing->unchecked_bytes += sizeof(struct span) + params_length;
    if (pairing->unchecked_bytes > BYTES_BETWEEN_CHECKS) {
        pairing->unchecked_bytes = 0;
        capacity_check(pairing->trace);
    }
}

struct span *pairing_add_span(struct pairing *pairing, uint32_t frame, uint16_t kind)
{
    return array_push(&pairing->trace->spans,
                      (struct span){.frame = frame, .kind = kind, .state = SPAN_DAMAGED});
}

static struct open_span *innermost(struct kind_state *kind, uint32_t context)
{
    for (size_t i = kind->open.len; i-- > 0;) {
        if (kind->open.items[i].context == context)
            return &kind->open.items[i];
    }
    return NULL;
}

static void close_spans(struct pairing *pairing, struct kind_state *kind, struct open_span *first,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (first[i].is_pass)
            pairing->pass.within = WITHIN_NOTHING;
    }
    kind->open.len -= count;
    size_t later = kind->open.len - (size_t)(first - kind->open.items);
    if (later)
        memmove(first, first + count, later * sizeof(*first));
}

static enum kind_role role_of_kind(const struct pairing *pairing, const struct kind_state *kind)
{
    return pairing->trace->kinds.items[kind - pairing->kinds.items].role;
}

static void lose_span(struct pairing *pairing, struct kind_state *kind,
                      const struct open_span *open, size_t line, const char *cause)
{
    if (open->span != MAP_NONE)
        note_damage(&kind->damage, line, cause);
    if (open->frame != OUTSIDE_WINDOW && !pairing->trace->has_batch_rows &&
        (open->is_pass || role_of_kind(pairing, kind) == ROLE_CONTAINER))
        pairing->trace->frames.items[open->frame].damaged = true;
}

static void abandon(struct pairing *pairing, struct kind_state *kind, struct open_span *first,
                    size_t count)
{
    /* Where an unreadable line explains the loss, that line is the one to name. */
    for (size_t i = 0; i < count; i++)
        lose_span(pairing, kind, &first[i], first[i].doubted ? SIZE_MAX : first[i].line,
                  "a start row has no end");
    close_spans(pairing, kind, first, count);
}

static enum kind_role role_of(const struct pairing *pairing, const struct trace_row *row)
{
    return pairing->trace->kinds.items[row->type->kind].role;
}

/* The open span that this row may belong to, after giving up on those whose end was lost. GPU work
 * never closes in a later frame, as labels do. */
static inline struct open_span *find_open(struct pairing *pairing, const struct trace_row *row,
                                          uint32_t frame)
{
    struct kind_state *kind = &pairing->kinds.items[row->type->kind];
    for (struct open_span *open; (open = innermost(kind, row->context));) {
        bool stale = open->frame != frame || (open->encloses && open->batch != row->batch) ||
                     (open->doubted && row->type->role == ROW_START);
        if (!stale || role_of(pairing, row) == ROLE_LABEL)
            return open;
        abandon(pairing, kind, open, 1);
    }
    return NULL;
}

bool pairing_is_pass(const struct pairing *pairing, enum kind_role role)
{
    return role == ROLE_PASS || (role == ROLE_WORK && pairing->pass.within == WITHIN_NOTHING);
}

static bool opens_pass(struct pairing *pairing, const struct trace_row *row, uint32_t frame)
{
    enum kind_role role = role_of(pairing, row);
    if (!pairing_is_pass(pairing, role))
        return false;
    if (pairing->pass.within == WITHIN_WORK) {
        array_each (open, &pairing->kinds.items[pairing->pass.kind].open)
            open->holds_pass |= open->is_pass && open->frame == frame;
    }
    pairing->pass.within = role == ROLE_PASS ? WITHIN_PASS : WITHIN_WORK;
    pairing->pass.kind = row->type->kind;
    pairing->pass.frame = frame;
    pairing->pass.batch = row->batch;
    return true;
}

static void take_start(struct pairing *pairing, const struct trace_row *row, uint32_t frame)
{
    static const char renderdoc[] = "engineName=RenderDoc";
    struct kind_state *kind = &pairing->kinds.items[row->type->kind];
    struct open_span *outer = find_open(pairing, row, frame);
    if (outer)
        outer->encloses = true;
    if (kind->open.len == PAIRING_DEPTH_LIMIT)
        abandon(pairing, kind, kind->open.items, PAIRING_DEPTH_LIMIT / 2);
    if (role_of(pairing, row) == ROLE_CONTAINER)
        pairing->trace->from_renderdoc |=
            memmem(row->params, row->params_length, renderdoc, strlen(renderdoc)) != NULL;

    bool is_pass = opens_pass(pairing, row, frame);
    bool kept = frame != OUTSIDE_WINDOW && kind->kept && (is_pass || kind->named);
    array_add(&kind->open,
              (struct open_span){.start_ns = row->time_ns,
                                 .span = kept ? (uint32_t)pairing->trace->spans.len : MAP_NONE,
                                 .frame = frame,
                                 .context = row->context,
                                 .batch = row->batch,
                                 .line = pairing->line,
                                 .is_pass = is_pass});
    if (!kept)
        return;
    struct span *span = pairing_add_span(pairing, frame, row->type->kind);
    span->start_ns = row->time_ns;
    span->start_params = intern_text(&pairing->intern, row->params, row->params_length);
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

/* Work that held a pass, as when RADV draws a blit, was only a container. If we do not know its
 * kind, all spans of that kind are taken for containers. */
static void demote_work(struct pairing *pairing, const struct open_span *open, uint16_t kind)
{
    if (!pairing->kinds.items[kind].known)
        pairing->trace->kinds.items[kind].role = ROLE_CONTAINER;
    if (open->span != MAP_NONE && !pairing->kinds.items[kind].named)
        pairing->trace->spans.items[open->span].kind = PAIRING_UNWANTED;
}

/* Such a container also holds the waiting between batches. The layer gives both rows of a label one
 * batch number, and marks those that outlast it; in its older traces only their times show it. */
static bool outlasts_batch(const struct pairing *pairing, const struct open_span *open,
                           const struct trace_row *row, uint32_t frame)
{
    static const char mark[] = UTC_PARAM_OUTLASTS "=";
    if (open->batch != row->batch || open->frame != frame)
        return true;
    return role_of(pairing, row) == ROLE_LABEL &&
           (memmem(row->params, row->params_length, mark, strlen(mark)) ||
            batches_reaches_other(&pairing->batches, frame, open->batch, open->start_ns));
}

static void time_span(struct pairing *pairing, const struct open_span *open,
                      const struct trace_row *row, uint32_t frame)
{
    enum kind_role role = role_of(pairing, row);
    const char *fault = find_fault(open, row->time_ns, role);
    if (open->span != MAP_NONE) {
        struct span *span = &pairing->trace->spans.items[open->span];
        span->end_params = intern_text(&pairing->intern, row->params, row->params_length);
        span->duration_ns = fault ? 0 : row->time_ns - open->start_ns;
        span->state = fault ? SPAN_DAMAGED : SPAN_TIMED;
    }
    pairing->trace->frames.items[open->frame].begun |= role < ROLE_LABEL;
    if (open->holds_pass)
        demote_work(pairing, open, row->type->kind);
    bool is_pass = open->is_pass && !open->holds_pass;
    bool is_gpu_time = is_pass || (role < ROLE_WAIT && !outlasts_batch(pairing, open, row, frame));
    if (fault)
        lose_span(pairing, &pairing->kinds.items[row->type->kind], open,
                  open->start_ns || open->doubted ? pairing->line : open->line, fault);
    else if (is_gpu_time)
        batches_add(&pairing->batches, open->frame, open->batch, open->start_ns, row->time_ns,
                    is_pass);
}

static void take_end(struct pairing *pairing, const struct trace_row *row, uint32_t frame)
{
    struct kind_state *kind = &pairing->kinds.items[row->type->kind];
    struct open_span *open = find_open(pairing, row, frame);
    if (open) {
        if (open->frame != OUTSIDE_WINDOW)
            time_span(pairing, open, row, frame);
        close_spans(pairing, kind, open, 1);
    } else if (frame != OUTSIDE_WINDOW) {
        bool is_pass = pairing_is_pass(pairing, role_of(pairing, row));
        bool kept = kind->kept && (is_pass || kind->named);
        const struct open_span lost = {
            .span = kept ? 0 : MAP_NONE, .frame = frame, .is_pass = is_pass};
        if (kept)
            pairing_add_span(pairing, frame, row->type->kind);
        lose_span(pairing, kind, &lost, pairing->line, "an end row has no start");
    }
}

void pairing_row(struct pairing *pairing, const struct trace_row *row)
{
    pairing_note_growth(pairing, row->params_length);
    if (row->type->role == ROW_DEVICE)
        layer_row_device(pairing, row);
    else if (row->type->role == ROW_SWAPCHAIN)
        layer_row_swapchain(pairing, row);
    if (row_type_has_no_frame(row->type))
        return;
    if (row->frame > UINT32_MAX) {
        pairing_refuse(pairing,
                       "frame %" PRIu64 " is above the limit of %" PRIu32
                       "; number the frames from 0, as drivers and the layer do",
                       row->frame, UINT32_MAX);
        return;
    }
    pairing->rows++;
    const struct frame_window *window = &pairing->selection->frames;
    bool wanted = !window->set || (row->frame >= window->first && row->frame <= window->last);
    uint32_t frame = wanted ? find_frame(pairing, row) : OUTSIDE_WINDOW;
    if (wanted && pairing->after_hole) {
        pairing->trace->frames.items[frame].holed = true;
        pairing->after_hole = false;
    }
    if (pairing->pass.frame != frame || pairing->pass.batch != row->batch)
        pairing->pass.within = WITHIN_NOTHING;

    if (pairing_can_skip(pairing, row->type))
        return;
    if (row->type->role == ROW_START)
        take_start(pairing, row, frame);
    else if (row->type->role == ROW_END)
        take_end(pairing, row, frame);
    else if (row->type->role == ROW_UNMEASURED && wanted)
        layer_row_unmeasured(pairing, row, frame);
    else if (row->type->role == ROW_TURN && wanted)
        layer_row_turn(pairing, row, frame);
    else if (row->type->role == ROW_BATCH && wanted)
        layer_row_batch(pairing, row, frame);
}

void pairing_bad_line(struct pairing *pairing, const char *cause, bool hole)
{
    note_damage(&pairing->line_damage, pairing->line, cause);
    array_each (kind, &pairing->kinds) {
        /* Those below the first doubted one are doubted already. */
        for (size_t i = kind->open.len; i-- > 0 && !kind->open.items[i].doubted;)
            kind->open.items[i].doubted = true;
    }
    pairing->pass.within = WITHIN_NOTHING;
    pairing->after_hole |= hole;
    array_each (context, &pairing->contexts) {
        if (context->frame == MAP_NONE)
            continue;
        pairing->trace->frames.items[context->frame].damaged = true;
        pairing->trace->frames.items[context->frame].holed |= hole;
    }
}

void pairing_end(struct pairing *pairing)
{
    array_each (kind, &pairing->kinds) {
        if (kind->open.len)
            abandon(pairing, kind, kind->open.items, kind->open.len);
    }
    batches_total(&pairing->batches, pairing->trace);
}

void pairing_destroy(struct pairing *pairing)
{
    array_each (type, &pairing->types) {
        free((*type)->name);
        free(*type);
    }
    array_each (kind, &pairing->kinds)
        array_finish(&kind->open);
    array_finish(&pairing->types);
    array_finish(&pairing->kinds);
    array_finish(&pairing->contexts);
    array_finish(&pairing->batches);
    map_finish(&pairing->types_by_name);
    intern_finish(&pairing->intern);
    free(pairing);
}
