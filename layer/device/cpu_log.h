/* Spans on the CPU's clock. They wait here, in order, for the next submit to take them. */
#ifndef UTC_LAYER_CPU_LOG_H
#define UTC_LAYER_CPU_LOG_H

#include <pthread.h>
#include <stdatomic.h>

#include "layer/base/vector.h"
#include "layer/write/span.h"

struct cpu_span {
    enum kind kind;
    struct position position; /* as the frame counter stood at its end */
    uint64_t start_ns, end_ns;
    uint32_t family, queue;    /* of a submit */
    bool secondary;            /* of a recording */
    uint32_t shared_by;        /* of a pipeline: how many its call created */
    struct pipeline *pipeline; /* a reference, or NULL */
};

/* Empty when zeroed. */
struct cpu_spans {
    VECTOR(struct cpu_span) kept;
    struct tally lost;              /* those for which there was no room */
    struct present_modes swapchain; /* the latest that was created meanwhile */
};

struct cpu_log {
    atomic_bool has_spans, has_swapchain;
    pthread_mutex_t lock;
    struct cpu_spans spans;
};

/* The log must be zeroed. */
void cpu_log_init(struct cpu_log *log);
void cpu_log_finish(struct cpu_log *log);

/* Retains the span's pipeline. */
void cpu_log_add(struct cpu_log *log, struct cpu_span span);
void cpu_log_note_swapchain(struct cpu_log *log, struct present_modes modes);
/* Empties the log. */
struct cpu_spans cpu_log_take(struct cpu_log *log);

/* Leaves them empty. */
void cpu_spans_finish(struct cpu_spans *spans);

#endif
