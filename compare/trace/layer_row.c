/* The rows that only the layer writes, and that stand alone. */
#include <math.h>
#include <string.h>

#include "common/text.h"
#include "common/vocabulary.h"
#include "compare/trace/pairing.h"

static struct trace_frame *current_frame(const struct pairing *pairing)
{
    return &pairing->trace->frames.items[pairing->at.frame];
}

static const char *param_or(const struct params *params, const char *key, const char *otherwise)
{
    const char *value = params_get(params, key);
    return value ? value : otherwise;
}

static bool is_of_the_span(struct param param, const void *unused)
{
    (void)unused;
    return strcmp(param.key, "kind") != 0 && strcmp(param.key, "count") != 0 &&
           strcmp(param.key, "reason") != 0;
}

static void take_unmeasured(struct pairing *pairing, const struct row *row)
{
    struct params *params = pairing->parse_params(row->params, row->params_length);
    const char *kind = param_or(params, "kind", "");
    const char *reason = param_or(params, "reason", "no reason given");
    if (strcmp(kind, UTC_ROW_BATCH) == 0) {
        bool untimeable = strcmp(reason, "queue_family") == 0;
        pairing->trace->has_untimed_queue |= untimeable;
        /* The spans of a chained submit have their times, and stand in for its batch. */
        current_frame(pairing)->damaged |= !untimeable && strcmp(reason, "submit_chain") != 0;
    } else {
        const char *start = words("start_%s", kind);
        const struct row_type *type = pairing_type(pairing, start, strlen(start));
        uint64_t count;
        if (!text_to_u64(param_or(params, "count", ""), &count))
            count = 1;
        if (type && type->edge == EDGE_START)
            pairing_add_unmeasured(pairing, type->kind, count,
                                   params_select(params, is_of_the_span, NULL), reason);
    }
    free(params);
}

static void take_batch(struct pairing *pairing, const struct row *row)
{
    uint64_t ns;
    pairing->trace->has_batch_rows = current_frame(pairing)->begun = true;
    if (row->time_ns && row_number(row, UTC_BATCH_DURATION, &ns) && ns <= LONGEST_WORK_NS)
        batches_begin(&pairing->batches, pairing->at.frame, row->batch, row->time_ns,
                      row->time_ns + ns);
    else
        pairing_bad_line(pairing, "a batch has no time", false);
}

static void take_turn(struct pairing *pairing, const struct row *row)
{
    struct trace_frame *frame = current_frame(pairing);
    uint64_t ns;
    *(frame->begun ? &frame->parked_within_ns : &frame->parked_before_ns) +=
        row_number(row, UTC_TURN_PARKED, &ns) ? (double)ns : NAN;
}

static void take_swapchain(struct pairing *pairing, const struct row *row)
{
    uint64_t capped;
    pairing->trace->capped |= row_number(row, UTC_SWAPCHAIN_CAPPED, &capped) && capped;
}

static void take_device(struct pairing *pairing, const struct row *row)
{
    struct params *device = pairing->parse_params(row->params, row->params_length);
    pairing->trace->from_renderdoc |= !strcmp(param_or(device, UTC_DEVICE_ENGINE, ""), "RenderDoc");
    *map_slot(&pairing->device_rows, row->context) = (uint32_t)pairing->trace->devices.len;
    array_add(&pairing->trace->devices, device);
}

bool layer_row_classify(struct row_type *type, const char *name)
{
    static const struct {
        const char *name;
        void (*take)(struct pairing *pairing, const struct row *row);
        bool opens_no_frame;
    } rows[] = {{UTC_ROW_UNMEASURED, take_unmeasured, false},
                {UTC_ROW_BATCH, take_batch, false},
                {UTC_ROW_TURN, take_turn, false},
                {UTC_ROW_SWAPCHAIN, take_swapchain, true},
                {UTC_ROW_DEVICE, take_device, true}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (strcmp(name, rows[i].name) == 0) {
            type->take = rows[i].take;
            type->opens_no_frame = rows[i].opens_no_frame;
            type->skipped_from = WITHIN_NEVER;
            return true;
        }
    }
    /* common/inspection.h reads these. */
    return type->opens_no_frame = text_starts_with(name, UTC_INSPECT_ROW_PREFIX);
}
