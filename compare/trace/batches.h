/* When the GPU was working. A batch is a stretch of rows with one frame and batch number: the GPU
 * works from its first start to its last end, and may wait between one batch and the next. The
 * layer's batch row has the very start and end. */
#ifndef UTC_BATCHES_H
#define UTC_BATCHES_H

#include "compare/trace/trace.h"

struct batch {
    uint64_t start_ns, end_ns;
    uint64_t spans_start_ns, spans_end_ns; /* 0 while it has none */
    uint64_t passes_ns, passes_until;      /* the time that its passes cover, and up to when */
    uint64_t number;
    uint32_t frame;
};

struct batches {
    struct batch *items;
    size_t len, capacity;
};

/* Takes a batch row, which comes before the spans of its batch. */
void batches_begin(struct batches *batches, uint32_t frame, uint64_t number, uint64_t start_ns,
                   uint64_t end_ns);
/* Takes each sound span as it ends. frame is a place in trace.frames. */
void batches_add(struct batches *batches, uint32_t frame, uint64_t number, uint64_t start_ns,
                 uint64_t end_ns, bool is_pass);
/* Whether a span of this batch that began then began before the latest other batch of passes ended.
 */
bool batches_reaches_other(const struct batches *batches, uint32_t frame, uint64_t number,
                           uint64_t start_ns);
/* Gives each frame of the trace its GPU time and its frame time. Reorders the batches. */
void batches_total(struct batches *batches, struct trace *trace);

/* Of intervals that come in order of their starts: how much of this one lies beyond *until, which
 * then moves on to its end. */
static inline uint64_t interval_cover(uint64_t *until, uint64_t start, uint64_t end)
{
    start = start > *until ? start : *until;
    if (end <= start)
        return 0;
    *until = end;
    return end - start;
}

#endif
