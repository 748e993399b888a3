/*
 * Holds spans back until their ends are known. If a span's end has no time, its start row must not
 * be written either; an unmeasured row takes its place. Also applies UTC_FRAMES, writes the
 * device row first, and puts compiled, swapchain and turn rows beside the spans.
 */
#ifndef UTC_LAYER_PENDING_SPANS_H
#define UTC_LAYER_PENDING_SPANS_H

#include "layer/base/vector.h"
#include "layer/write/csv_writer.h"

#define NO_SPAN UINT32_MAX

struct pending_span {
    struct layer_span span;
    uint32_t name, labels; /* into text, which moves as it grows */
    bool withdrawn;
};

/* The start or the end of a span. */
struct span_edge {
    uint32_t span;
    bool is_end;
};

struct pending_spans {
    const struct device_info *info;
    bool wrote_device, wrote_loss;
    struct turn turn, written_turn; /* of the spans to come, and of the last turn row */
    struct present_modes swapchain; /* to be written before the next span, if known */
    struct compile_totals compiled; /* to be accounted for before the next span; or zeroes */
    VECTOR(struct pending_span) spans;
    VECTOR(struct span_edge) edges; /* in the order of the trace */
    VECTOR(char) text;
    struct csv_writer writer;
};

/* Makes room for this many more spans, and for the end of every span. */
bool pending_spans_reserve(struct pending_spans *pending, uint32_t count);
/* Copies the span's name. Its labels are the two paths joined; the first may be NULL. */
uint32_t pending_spans_open(struct pending_spans *pending, const struct layer_span *span,
                            const char *outer_labels, const char *labels);
void pending_spans_close(struct pending_spans *pending, uint32_t span, struct moment end);
void pending_spans_withdraw(struct pending_spans *pending, uint32_t span);

static inline struct layer_span *pending_spans_at(struct pending_spans *pending, uint32_t span)
{
    return &pending->spans.items[span].span;
}

/* For a row that does not wait here. Returns whether it is wanted, and the writer ready for it. */
bool pending_spans_admit(struct pending_spans *pending, struct position position);
/* Hands all spans to the writer and forgets them. */
void pending_spans_write(struct pending_spans *pending);
void pending_spans_write_missing(struct pending_spans *pending, struct position position,
                                 enum kind kind, uint64_t count, enum reason reason);
/* An unmeasured row for each kind that it counts. */
void pending_spans_write_tally(struct pending_spans *pending, const struct tally *tally,
                               enum reason reason);
/* Writes what `compiled` has gained, unless the device has written nothing yet. */
void pending_spans_write_compiled(struct pending_spans *pending, uint64_t frame);
void pending_spans_finish(struct pending_spans *pending);

#endif
