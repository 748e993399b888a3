/*
 * Spans held until their ends are known, since a span that turns out to have no time is written
 * as one row where its start would have stood. Applies UTC_FRAMES and puts the device row first.
 */
#ifndef UTC_LAYER_DRAFT_H
#define UTC_LAYER_DRAFT_H

#include "layer/vector.h"
#include "layer/write/rows.h"

#define NO_SPAN UINT32_MAX

struct draft_span {
    struct layer_span span;
    uint32_t name, labels; /* into text, which moves as it grows */
    bool withdrawn;
};

struct draft_row {
    uint32_t span;
    bool is_end;
};

struct draft {
    const struct identity *identity;
    bool introduced, told_of_loss;
    VECTOR(struct draft_span) spans;
    VECTOR(struct draft_row) rows;
    VECTOR(char) text;
    struct row_writer writer;
};

/* Makes room for this many more spans, and for the end of every span. */
bool draft_reserve(struct draft *draft, uint32_t count);
/* Copies the span's name. Its labels are the two paths joined; the first may be NULL. */
uint32_t draft_open(struct draft *draft, const struct layer_span *span, const char *outer_labels,
                    const char *labels);
void draft_close(struct draft *draft, uint32_t span, struct moment end);
void draft_withdraw(struct draft *draft, uint32_t span);

static inline struct layer_span *draft_span(struct draft *draft, uint32_t span)
{
    return &draft->spans.items[span].span;
}

/* Hands all spans to the writer and forgets them. */
void draft_write(struct draft *draft);
void draft_write_missing(struct draft *draft, struct position position, enum kind kind,
                         uint64_t count, enum reason reason);
void draft_finish(struct draft *draft);

#endif
