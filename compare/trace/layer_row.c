/* The rows that only the layer writes, and that stand alone. */
#include <math.h>
#include <string.h>

#include "common/row.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "compare/trace/pairing.h"
#include "compare/trace/sheet.h"

static bool is_of_the_span(struct param param, const void *unused)
{
    (void)unused;
    return strcmp(param.key, "kind") != 0 && strcmp(param.key, "count") != 0 &&
           strcmp(param.key, "reason") != 0;
}

void layer_row_unmeasured(struct pairing *pairing, const struct trace_row *row, uint32_t frame)
{
    struct trace *trace = pairing->trace;
    struct params *params = sheet_parse_params(row->params, row->params_length);
    const char *kind = params_get(params, "kind"), *reason = params_get(params, "reason");
    const char *count_text = params_get(params, "count");
    uint64_t count;
    uint16_t number;
    if (kind && strcmp(kind, UTC_ROW_BATCH) == 0) {
        bool untimeable = reason && strcmp(reason, "queue_family") == 0;
        trace->has_untimed_queue |= untimeable;
        /* The spans of such a batch have their times, and stand in for it. */
        trace->frames.items[frame].damaged |=
            !untimeable && !(reason && strcmp(reason, "submit_chain") == 0);
        free(params);
        return;
    }
    bool is_kind = kind && row_type_unmeasured_kind(pairing, kind, &number);
    enum kind_role role = is_kind ? trace->kinds.items[number].role : ROLE_PART;
    bool is_pass = pairing_is_pass(pairing, role);
    trace->frames.items[frame].damaged |=
        !trace->has_batch_rows && (is_pass || role == ROLE_CONTAINER);
    const struct kind_state *state = is_kind ? &pairing->kinds.items[number] : NULL;
    if (!state || !state->kept || !(is_pass || state->named)) {
        free(params);
        return;
    }
    if (!count_text || !text_to_u64(count_text, &count))
        count = 1;
    if (!trace->unmeasured_reason) {
        trace->unmeasured_reason = xstrdup(reason ? reason : "no reason given");
        trace->unmeasured_line = pairing->line;
    }

    /* Each stands in for a span, to hold its index; a garbled count must not exhaust memory. */
    uint64_t room = 65536 + 64 * (uint64_t)pairing->line - trace->unmeasured;
    if (count > room) {
        count = room;
        trace->frames.items[frame].holed = true;
    }
    uint32_t id = intern_params(&pairing->intern, params_select(params, is_of_the_span, NULL));
    free(params);
    for (uint64_t i = 0; i < count; i++) {
        struct span *span = pairing_add_span(pairing, frame, number);
        span->state = SPAN_UNMEASURED;
        span->start_params = id;
        pairing_note_growth(pairing, 0);
    }
    trace->unmeasured += count;
}

static bool read_number(const struct trace_row *row, const char *key, uint64_t *number)
{
    return row_number(&(struct row){.params = row->params, .params_length = row->params_length},
                      key, number);
}

void layer_row_batch(struct pairing *pairing, const struct trace_row *row, uint32_t frame)
{
    uint64_t ns;
    pairing->trace->has_batch_rows = pairing->trace->frames.items[frame].begun = true;
    if (row->time_ns && read_number(row, UTC_BATCH_DURATION, &ns) && ns <= LONGEST_WORK_NS)
        batches_begin(&pairing->batches, frame, row->batch, row->time_ns, row->time_ns + ns);
    else
        pairing_bad_line(pairing, "a batch has no time", false);
}

void layer_row_turn(struct pairing *pairing, const struct trace_row *row, uint32_t frame)
{
    struct trace_frame *own = &pairing->trace->frames.items[frame];
    uint64_t ns;
    *(own->begun ? &own->parked_within_ns : &own->parked_before_ns) +=
        read_number(row, UTC_TURN_PARKED, &ns) ? (double)ns : NAN;
}

void layer_row_swapchain(struct pairing *pairing, const struct trace_row *row)
{
    uint64_t capped;
    pairing->trace->capped |= read_number(row, "capped", &capped) && capped;
}

void layer_row_device(struct pairing *pairing, const struct trace_row *row)
{
    struct params *device = sheet_parse_params(row->params, row->params_length);
    const char *engine = params_get(device, UTC_DEVICE_ENGINE);
    pairing->trace->from_renderdoc |= engine && strcmp(engine, "RenderDoc") == 0;
    array_add(&pairing->trace->devices, device);
}
