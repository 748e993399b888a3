#include "layer/retire/pending_spans.h"

#include <stdlib.h>
#include <string.h>

#include "layer/device/compile_time.h"

#define NO_TEXT UINT32_MAX

bool pending_spans_reserve(struct pending_spans *pending, uint32_t count)
{
    uint64_t edges = 2 * ((uint64_t)pending->spans.count + count);
    return vector_reserve(&pending->spans, count) &&
           vector_reserve(&pending->edges, edges - pending->edges.count);
}

static uint32_t keep_text(struct pending_spans *pending, const char *first, const char *second)
{
    size_t lengths[] = {strnlen(first, VALUE_SIZE), strnlen(second, VALUE_SIZE)};
    if (!vector_reserve(&pending->text, lengths[0] + lengths[1] + 2))
        return NO_TEXT;
    uint32_t start = pending->text.count;
    char *out = mempcpy(pending->text.items + start, first, lengths[0]);
    if (lengths[0] && lengths[1])
        *out++ = '/';
    out = mempcpy(out, second, lengths[1]);
    *out++ = '\0';
    pending->text.count = (uint32_t)(out - pending->text.items);
    return start;
}

uint32_t pending_spans_open(struct pending_spans *pending, const struct layer_span *span,
                            const char *outer_labels, const char *labels)
{
    struct pending_span kept = {
        .span = *span,
        .name = span->name ? keep_text(pending, span->name, "") : NO_TEXT,
        .labels = keep_text(pending, outer_labels ? outer_labels : "", labels),
    };
    if (kept.labels == NO_TEXT || (span->name && kept.name == NO_TEXT))
        kept.span.start.reason = REASON_OUT_OF_MEMORY;
    vector_put(&pending->edges, ((struct span_edge){pending->spans.count, false}));
    vector_put(&pending->spans, kept);
    return pending->spans.count - 1;
}

void pending_spans_close(struct pending_spans *pending, uint32_t span, struct moment end)
{
    pending_spans_at(pending, span)->end = end;
    vector_put(&pending->edges, ((struct span_edge){span, true}));
}

void pending_spans_withdraw(struct pending_spans *pending, uint32_t span)
{
    pending->spans.items[span].withdrawn = true;
}

/* Compiling in frames that UTC_FRAMES leaves out goes with the nearest frame that it keeps. */
void pending_spans_write_compiled(struct pending_spans *pending, uint64_t frame)
{
    if (!pending->wrote_device || !pending->compiled.ns)
        return;
    struct compile_totals gained = compile_time_claim(pending->compiled);
    pending->compiled = (struct compile_totals){0};
    if (frame < layer_config.first_frame)
        frame = layer_config.first_frame;
    if (frame > layer_config.last_frame)
        frame = layer_config.last_frame;
    if (gained.pipelines || gained.shaders || gained.ns)
        csv_writer_compiled(&pending->writer, frame, gained);
}

/* Whether rows of this frame are wanted. Writes the rows that must come before them. */
static bool admit(struct pending_spans *pending, struct position position, bool reports_loss)
{
    bool wanted =
        position.frame >= layer_config.first_frame && position.frame <= layer_config.last_frame;
    if (wanted && !pending->wrote_device)
        csv_writer_device(&pending->writer, pending->info, &layer_config);
    pending->wrote_device |= wanted;
    pending->wrote_loss |= wanted && reports_loss;
    pending_spans_write_compiled(pending, position.frame);
    if (wanted && pending->swapchain.known) {
        csv_writer_swapchain(&pending->writer, position.frame, pending->swapchain);
        pending->swapchain.known = false;
    }
    if (wanted && pending->turn.number > pending->written_turn.number) {
        csv_writer_turn(&pending->writer, position,
                        pending->turn.parked_ns - pending->written_turn.parked_ns);
        pending->written_turn = pending->turn;
    }
    return wanted;
}

bool pending_spans_admit(struct pending_spans *pending, struct position position)
{
    return admit(pending, position, false);
}

void pending_spans_write(struct pending_spans *pending)
{
    vector_each (edge, &pending->edges) {
        struct pending_span *kept = &pending->spans.items[edge->span];
        struct layer_span *span = &kept->span;
        if (kept->withdrawn ||
            !admit(pending, span->position, span->start.reason == REASON_DEVICE_LOST))
            continue;
        span->name = kept->name == NO_TEXT ? NULL : pending->text.items + kept->name;
        span->labels = kept->labels == NO_TEXT ? NULL : pending->text.items + kept->labels;
        if (edge->is_end)
            csv_writer_end(&pending->writer, span);
        else
            csv_writer_start(&pending->writer, span);
    }
    pending->spans.count = pending->edges.count = pending->text.count = 0;
}

void pending_spans_write_missing(struct pending_spans *pending, struct position position,
                                 enum kind kind, uint64_t count, enum reason reason)
{
    if (admit(pending, position, reason == REASON_DEVICE_LOST))
        csv_writer_missing(&pending->writer, position, kind, count, reason);
}

void pending_spans_write_tally(struct pending_spans *pending, const struct tally *tally,
                               enum reason reason)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (tally->counts[kind])
            pending_spans_write_missing(pending, tally->position, kind, tally->counts[kind],
                                        reason);
    }
}

void pending_spans_finish(struct pending_spans *pending)
{
    free(pending->spans.items);
    free(pending->edges.items);
    free(pending->text.items);
}
