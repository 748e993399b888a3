/* Pairs the marks of finished submissions into spans and writes them. Only the worker uses it. */
#ifndef UTC_LAYER_SPAN_BUILDER_H
#define UTC_LAYER_SPAN_BUILDER_H

#include "layer/base/label_stack.h"
#include "layer/retire/gpu_clock.h"
#include "layer/retire/inspected_spans.h"
#include "layer/retire/pending_spans.h"
#include "layer/retire/submission.h"

/* What carries over from one submission on a queue to the next. */
struct queue_history {
    uint32_t family, index;
    bool stalled; /* the worker found an earlier submission still running */
    struct gpu_clock clock;
    uint64_t latest_ns; /* the last sound time that was read */
    struct label_stack labels;
    struct open_label {
        uint32_t span; /* among the pending spans, or NO_SPAN if an earlier submission opened it */
        struct moment start;
    } open[LABEL_DEPTH];
};

struct span_builder {
    struct device *device;
    struct pending_spans pending;
    VECTOR(uint64_t) shaders; /* of the open pass */
    struct label_frames frames;
    struct inspected_spans inspected;
};

/* The history must be zeroed. */
void queue_history_init(struct queue_history *history, const struct family *family, uint32_t index);

void span_builder_add(struct span_builder *builder, const struct submission *submission);
/* Reports the labels that will now never be closed. */
void span_builder_end_queue(struct span_builder *builder, struct queue_history *history);
/* Writes the CPU's work, and the inserted labels, that no submit came after. */
void span_builder_end_cpu(struct span_builder *builder);
/* Writes a device_lost row, unless one has been written. */
void span_builder_lose_device(struct span_builder *builder);
void span_builder_finish(struct span_builder *builder);

#endif
