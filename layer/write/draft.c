#include "layer/write/draft.h"

#include <stdlib.h>
#include <string.h>

#define NO_TEXT UINT32_MAX

bool draft_reserve(struct draft *draft, uint32_t count)
{
    uint64_t rows = 2 * ((uint64_t)draft->spans.count + count);
    return vector_reserve(&draft->spans, count) &&
           vector_reserve(&draft->rows, rows - draft->rows.count);
}

static uint32_t keep_text(struct draft *draft, const char *first, const char *second)
{
    size_t lengths[] = {strnlen(first, VALUE_SIZE), strnlen(second, VALUE_SIZE)};
    if (!vector_reserve(&draft->text, lengths[0] + lengths[1] + 2))
        return NO_TEXT;
    uint32_t start = draft->text.count;
    char *out = mempcpy(draft->text.items + start, first, lengths[0]);
    if (lengths[0] && lengths[1])
        *out++ = '/';
    out = mempcpy(out, second, lengths[1]);
    *out++ = '\0';
    draft->text.count = (uint32_t)(out - draft->text.items);
    return start;
}

uint32_t draft_open(struct draft *draft, const struct layer_span *span, const char *outer_labels,
                    const char *labels)
{
    struct draft_span kept = {
        .span = *span,
        .name = span->name ? keep_text(draft, span->name, "") : NO_TEXT,
        .labels = keep_text(draft, outer_labels ? outer_labels : "", labels),
    };
    if (kept.labels == NO_TEXT || (span->name && kept.name == NO_TEXT))
        kept.span.start.reason = REASON_OUT_OF_MEMORY;
    vector_put(&draft->rows, ((struct draft_row){draft->spans.count, false}));
    vector_put(&draft->spans, kept);
    return draft->spans.count - 1;
}

void draft_close(struct draft *draft, uint32_t span, struct moment end)
{
    draft_span(draft, span)->end = end;
    vector_put(&draft->rows, ((struct draft_row){span, true}));
}

void draft_withdraw(struct draft *draft, uint32_t span)
{
    draft->spans.items[span].withdrawn = true;
}

/* Whether a row is to be written. If so, the device row has been. */
static bool admit(struct draft *draft, struct position position, bool tells_of_loss)
{
    if (position.frame < layer_config.first_frame || position.frame > layer_config.last_frame)
        return false;
    if (!draft->introduced)
        row_writer_device(&draft->writer, draft->identity, &layer_config);
    draft->introduced = true;
    draft->told_of_loss |= tells_of_loss;
    return true;
}

void draft_write(struct draft *draft)
{
    vector_each (row, &draft->rows) {
        struct draft_span *kept = &draft->spans.items[row->span];
        struct layer_span *span = &kept->span;
        if (kept->withdrawn ||
            !admit(draft, span->position, span->start.reason == REASON_DEVICE_LOST))
            continue;
        span->name = kept->name == NO_TEXT ? NULL : draft->text.items + kept->name;
        span->labels = kept->labels == NO_TEXT ? NULL : draft->text.items + kept->labels;
        if (row->is_end)
            row_writer_end(&draft->writer, span);
        else
            row_writer_start(&draft->writer, span);
    }
    draft->spans.count = draft->rows.count = draft->text.count = 0;
}

void draft_write_missing(struct draft *draft, struct position position, enum kind kind,
                         uint64_t count, enum reason reason)
{
    if (admit(draft, position, reason == REASON_DEVICE_LOST))
        row_writer_missing(&draft->writer, position, kind, count, reason);
}

void draft_finish(struct draft *draft)
{
    free(draft->spans.items);
    free(draft->rows.items);
    free(draft->text.items);
}
