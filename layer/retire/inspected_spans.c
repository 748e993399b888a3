#include "layer/retire/inspected_spans.h"

#include <stdlib.h>

#include "layer/retire/kept_pictures.h"

enum { DRAW_COUNTERS = 1 << COUNTER_VERTICES | 1 << COUNTER_PRIMITIVES | 1 << COUNTER_FRAGMENTS };

static const uint32_t counters_in[COUNTER_SETS] = {
    [COUNT_DRAW] = DRAW_COUNTERS,
    [COUNT_FRAGMENTS] = 1 << COUNTER_FRAGMENTS,
    [COUNT_DISPATCH] = 1 << COUNTER_COMPUTE,
};

/* NULL if there is no such span, or if its frame is not written. */
static struct csv_writer *begin_row(const struct inspected_spans *spans, struct span_reference span,
                                    const char *event)
{
    struct csv_writer *writer = &spans->pending->writer;
    if (!span.id || !pending_spans_admit(spans->pending, span.position))
        return NULL;
    csv_row_begin(writer, span.position, event);
    csv_row_number(writer, "span", span.id);
    return writer;
}

static void end_with_counts(struct csv_writer *writer, const struct work_done *done)
{
#define X(id, name) name,
    static const char *const keys[] = {UTC_COUNTERS(X)};
#undef X
    for (enum work_counter counter = 0; counter < COUNTERS; counter++) {
        if (done->known >> counter & 1)
            csv_row_number(writer, keys[counter], done->counts[counter]);
    }
    if (done->paints)
        csv_row_number(writer, UTC_PARAM_PAINTS, done->paints);
    csv_row_end(writer, done->reason);
}

static void write_counts(const struct inspected_spans *spans, struct span_reference span,
                         const struct work_done *done)
{
    struct csv_writer *writer = begin_row(spans, span, UTC_ROW_COUNTS);
    if (writer)
        end_with_counts(writer, done);
}

static void write_use(const struct inspected_spans *spans, struct span_reference span,
                      const struct work_done *done)
{
    struct csv_writer *writer = begin_row(spans, span, UTC_ROW_USE);
    if (!writer)
        return;
    if (done->pipeline)
        csv_row_number(writer, UTC_PARAM_PIPELINE, done->pipeline);
    csv_row_text(writer, "name", done->name);
    if (done->draws)
        csv_row_number(writer, "draws", done->draws);
    end_with_counts(writer, done);
}

static void write_picture(const struct inspected_spans *spans, const struct kept_picture *picture,
                          struct span_reference span)
{
    struct position position = span.id ? span.position : (struct position){.frame = picture->frame};
    if (pending_spans_admit(spans->pending, position))
        kept_picture_write(picture, spans->submission, &spans->pending->writer, position, span.id);
}

/* An output has no span if UTC_EVENTS leaves its work out. */
static struct span_reference span_of(const struct inspected_spans *spans,
                                     const struct picture_copy *copy)
{
    return !copy->in_span                   ? (struct span_reference){0}
           : !strcmp(copy->by, UTC_BY_PASS) ? spans->pass
                                            : spans->work;
}

void inspected_spans_begin(struct inspected_spans *spans, struct pending_spans *pending,
                           const struct submission *submission)
{
    spans->pending = pending;
    spans->submission = submission;
    spans->next_picture = 0;
    vector_each (picture, &submission->pictures) {
        if (!picture->execution)
            write_picture(spans, picture, (struct span_reference){0});
    }
    /* Once rows may have been lost, every later submission of a chosen frame says so. */
    if (submission->family->device->picture_frames.rows_lost && submission->executions.count) {
        struct kept_picture lost = {
            .frame = submission->executions.items[0].position.frame,
            .copy = {.role = ROLE_UNSEEN, .reason = REASON_OUT_OF_MEMORY, .by = UTC_BY_FRAME_END}};
        if (picture_frame_is_chosen(lost.frame))
            write_picture(spans, &lost, (struct span_reference){0});
    }
}

void inspected_spans_finish(struct inspected_spans *spans)
{
    free(spans->uses.items);
}

uint64_t inspected_spans_open(struct inspected_spans *spans, enum kind kind,
                              struct position position)
{
    /* All devices write one trace. */
    static _Alignas(8) _Atomic uint64_t last_id;
    if (kind == KIND_RENDER_PASS) {
        /* Where nothing can be counted, not even a pass without draws claims a zero. */
        enum reason reason = spans->submission->family->device->why_uncounted;
        spans->total = (struct work_done){.known = reason ? 0 : DRAW_COUNTERS, .reason = reason};
        spans->uses.count = 0;
        spans->pass = (struct span_reference){++last_id, position};
        return spans->pass.id;
    }
    bool is_work = kind == KIND_COMPUTE || kind == KIND_TRACE_RAYS || kind == KIND_DRAW;
    spans->work = (struct span_reference){is_work ? ++last_id : 0, position};
    return spans->work.id;
}

void inspected_spans_end_pass(struct inspected_spans *spans)
{
    write_counts(spans, spans->pass, &spans->total);
    vector_each (use, &spans->uses)
        write_use(spans, spans->pass, use);
}

static void add_work(struct work_done *sum, const struct work_done *more)
{
    sum->draws += more->draws;
    for (enum work_counter counter = 0; counter < COUNTERS; counter++)
        sum->counts[counter] += more->counts[counter];
    sum->known &= more->known;
    sum->reason = sum->reason ? sum->reason : more->reason;
}

static void add_to_pass(struct inspected_spans *spans, const struct work_done *draw)
{
    add_work(&spans->total, draw);
    for (uint32_t i = spans->uses.count; i--;) {
        if (spans->uses.items[i].pipeline == draw->pipeline) {
            add_work(&spans->uses.items[i], draw);
            return;
        }
    }
    if (!vector_push(&spans->uses, *draw))
        add_work(&spans->total, &(struct work_done){.reason = REASON_OUT_OF_MEMORY});
}

/* Returns why the counts are not there, or REASON_NONE. */
static enum reason read_queries(struct work_done *done, const struct submission *submission,
                                const struct mark *mark, slot_t slot)
{
    const struct query_cache *cache = &submission->family->counts[mark->counts.set];
    if (slot >= SLOT_DEFERRED)
        return slot - SLOT_DEFERRED;
    /* A driver may count all views in the first query, so only that one has to be available. */
    if (!query_results_get_guest(&submission->results, slot, cache))
        return submission->reason ? submission->reason : REASON_NO_RESULT;
    done->known = counters_in[mark->counts.set];
    for (uint32_t view = 0; view < mark->counts.views; view++) {
        const uint64_t *values = query_results_get_guest(&submission->results, slot + view, cache);
        for (enum work_counter counter = 0; values && counter < COUNTERS; counter++)
            done->counts[counter] += done->known >> counter & 1 ? *values++ : 0;
    }
    return REASON_NONE;
}

void inspected_spans_add_counts(struct inspected_spans *spans, const struct execution *execution,
                                const struct mark *mark, const char *name)
{
    if (mark->counts.paints) {
        spans->total.paints++;
        return;
    }
    struct work_done done = {
        .pipeline = mark->counts.pipeline, .name = name, .draws = mark->counts.draws};
    enum reason reason =
        read_queries(&done, spans->submission, mark, slot_renumber(mark->stamp, execution->base));
    done.reason = reason ? reason : mark->counts.why_partial;
    if (mark->counts.is_span) {
        write_counts(spans, spans->work, &done);
        write_use(spans, spans->work, &done);
    }
    if (mark->counts.is_draw && spans->pass.id)
        add_to_pass(spans, &done);
}

void inspected_spans_add_picture(struct inspected_spans *spans, const struct execution *execution,
                                 const struct mark *mark)
{
    const struct submission *submission = spans->submission;
    for (; spans->next_picture < submission->pictures.count; spans->next_picture++) {
        const struct kept_picture *picture = &submission->pictures.items[spans->next_picture];
        if (picture->execution < execution ||
            (picture->execution == execution && picture->mark < mark))
            continue;
        if (picture->execution == execution && picture->mark == mark)
            write_picture(spans, picture, span_of(spans, &picture->copy));
        return;
    }
}
