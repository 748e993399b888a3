#include "compare/trace/batches.h"

#include <math.h>

/* Some drivers use a number again, and their clock can step by seconds between batches. Work within
 * a batch neither steps back nor pauses for so long. */
#define LONGEST_STEP_BACK_NS UINT64_C(500000000)
#define LONGEST_PAUSE_NS UINT64_C(10000000000)

static bool continues(const struct batch *batch, uint32_t frame, uint64_t number, uint64_t start_ns,
                      uint64_t end_ns)
{
    return batch->frame == frame && batch->number == number &&
           end_ns + LONGEST_STEP_BACK_NS > batch->start_ns &&
           start_ns < batch->end_ns + LONGEST_PAUSE_NS;
}

void batches_begin(struct batches *batches, uint32_t frame, uint64_t number, uint64_t start_ns,
                   uint64_t end_ns)
{
    array_add(batches, (struct batch){start_ns, end_ns, .frame = frame, .number = number});
}

void batches_add(struct batches *batches, uint32_t frame, uint64_t number, uint64_t start_ns,
                 uint64_t end_ns, bool is_pass)
{
    if (!batches->len || !continues(array_last(batches), frame, number, start_ns, end_ns))
        batches_begin(batches, frame, number, start_ns, end_ns);
    struct batch *batch = array_last(batches);
    batch->start_ns = start_ns < batch->start_ns ? start_ns : batch->start_ns;
    batch->end_ns = end_ns > batch->end_ns ? end_ns : batch->end_ns;
    if (!batch->spans_start_ns || start_ns < batch->spans_start_ns)
        batch->spans_start_ns = start_ns;
    batch->spans_end_ns = end_ns > batch->spans_end_ns ? end_ns : batch->spans_end_ns;
    if (is_pass)
        batch->passes_ns += interval_cover(&batch->passes_until, start_ns, end_ns);
}

bool batches_reaches_other(const struct batches *batches, uint32_t frame, uint64_t number,
                           uint64_t start_ns)
{
    size_t len = batches->len;
    if (len && batches->items[len - 1].frame == frame && batches->items[len - 1].number == number)
        len--;
    return len && batches->items[len - 1].passes_ns && start_ns < batches->items[len - 1].end_ns;
}

static int by_device_and_start(const void *left, const void *right, void *context)
{
    const struct trace_frame *frames = context;
    const struct batch *a = left, *b = right;
    int order = ORDER(frames[a->frame].context, frames[b->frame].context);
    return order ? order : ORDER(a->start_ns, b->start_ns);
}

static double time_until(const struct trace_frame *frame, const struct trace_frame *next,
                         double parked_ns)
{
    if (next->start_ns <= frame->start_ns || next->number <= frame->number)
        return NAN;
    double ns = (double)(next->start_ns - frame->start_ns);
    /* Parked time is on the CPU's clock, and may be a little too long for the GPU's. */
    return fmax(ns - parked_ns, parked_ns > 0 ? frame->busy_ns : 0) /
           (next->number - frame->number);
}

/* To leave out only the frames that cross a hand-over would leave out the long ones. */
static void time_frames(struct trace *trace)
{
    struct map latest = {0};             /* for each device, its latest frame that has a batch */
    bool known = !trace->from_renderdoc; /* which sleeps in each loop */
    array_each (frame, &trace->frames) {
        uint32_t *place = map_slot(&latest, hash_number(0, frame->context));
        struct trace_frame *before = *place == MAP_NONE ? NULL : &trace->frames.items[*place];
        frame->frame_time_ns = NAN;
        if (before) {
            before->parked_within_ns += frame->parked_before_ns;
            known &= !isnan(before->parked_within_ns);
        }
        if (before && frame->start_ns)
            before->frame_time_ns = time_until(before, frame, before->parked_within_ns);
        if (frame->start_ns)
            *place = (uint32_t)(frame - trace->frames.items);
    }
    for (size_t i = 0; !known && i < trace->frames.len; i++)
        trace->frames.items[i].frame_time_ns = NAN;
    map_finish(&latest);
}

void batches_total(struct batches *batches, struct trace *trace)
{
    struct trace_frame *frames = trace->frames.items;
    if (batches->len)
        qsort_r(batches->items, batches->len, sizeof(struct batch), by_device_and_start, frames);
    uint64_t until = 0, spans_until = 0;
    array_each (batch, batches) {
        struct trace_frame *frame = &frames[batch->frame];
        if (batch > batches->items && frames[batch[-1].frame].context != frame->context)
            until = spans_until = 0;
        double own_ns = (double)interval_cover(&until, batch->start_ns, batch->end_ns);
        frame->busy_ns += own_ns;
        if (trace->has_batch_rows)
            frame->beyond_spans_ns +=
                own_ns -
                (double)interval_cover(&spans_until, batch->spans_start_ns, batch->spans_end_ns);
        if (own_ns > 0)
            frame->untimed_ns +=
                own_ns * (1 - (double)batch->passes_ns / (double)(batch->end_ns - batch->start_ns));
        if (!frame->start_ns)
            frame->start_ns = batch->start_ns;
    }
    time_frames(trace);
}
