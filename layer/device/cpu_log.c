#include "layer/device/cpu_log.h"

#include <stdlib.h>

#include "layer/device/registry.h"

/* Bounds the memory of a program that never submits. Later spans are only counted. */
enum { MOST_SPANS = 1 << 20 };

void cpu_log_init(struct cpu_log *log)
{
    pthread_mutex_init(&log->lock, NULL);
}

void cpu_log_finish(struct cpu_log *log)
{
    cpu_spans_finish(&log->spans);
    pthread_mutex_destroy(&log->lock);
}

void cpu_log_add(struct cpu_log *log, struct cpu_span span)
{
    struct cpu_spans *spans = &log->spans;
    pthread_mutex_lock(&log->lock);
    if (spans->kept.count < MOST_SPANS && vector_push(&spans->kept, span)) {
        object_retain(span.pipeline);
    } else {
        spans->lost.position = span.position;
        spans->lost.counts[span.kind]++;
    }
    log->has_spans = true;
    pthread_mutex_unlock(&log->lock);
}

void cpu_log_note_swapchain(struct cpu_log *log, struct present_modes modes)
{
    pthread_mutex_lock(&log->lock);
    log->spans.swapchain = modes;
    log->has_swapchain = true;
    pthread_mutex_unlock(&log->lock);
}

struct cpu_spans cpu_log_take(struct cpu_log *log)
{
    struct cpu_spans taken = {0};
    if (!log->has_spans && !log->has_swapchain)
        return taken;
    pthread_mutex_lock(&log->lock);
    taken = log->spans;
    log->spans = (struct cpu_spans){0};
    log->has_spans = log->has_swapchain = false;
    pthread_mutex_unlock(&log->lock);
    return taken;
}

void cpu_spans_finish(struct cpu_spans *spans)
{
    vector_each (span, &spans->kept)
        object_release(span->pipeline);
    free(spans->kept.items);
    *spans = (struct cpu_spans){0};
}
