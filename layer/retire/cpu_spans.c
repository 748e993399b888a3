#include "layer/retire/cpu_spans.h"

#include "layer/base/hash.h"
#include "layer/objects/pipelines.h"

/* A pipeline is named after it is created, so its name is looked up as late as possible. */
static uint32_t open_span(struct pending_spans *pending, struct device *device,
                          const struct cpu_span *cpu, struct position position)
{
    struct layer_span span = {.kind = cpu->kind,
                              .position = position,
                              .family = cpu->family,
                              .queue = cpu->queue,
                              .start.ns = cpu->start_ns,
                              .secondary = cpu->secondary,
                              .shared_by = cpu->shared_by};
    if (!cpu->pipeline)
        return pending_spans_open(pending, &span, NULL, "");

    struct name_choice choice = {0};
    span.shaders = hash_set(&(uint64_t){cpu->pipeline->shaders}, 1);
    span.variant = cpu->pipeline->variant;
    pthread_mutex_lock(&device->objects.name_lock);
    pipeline_offer_names(cpu->pipeline, &choice);
    span.name = choice.name;
    uint32_t opened = pending_spans_open(pending, &span, NULL, "");
    pthread_mutex_unlock(&device->objects.name_lock);
    return opened;
}

void cpu_spans_write(struct pending_spans *pending, struct device *device,
                     struct label_frames frames, const struct cpu_spans *spans)
{
    struct tally lost = spans->lost;
    if (spans->swapchain.known)
        pending->swapchain = spans->swapchain;
    vector_each (cpu, &spans->kept) {
        if (pending_spans_reserve(pending, 1)) {
            uint32_t span =
                open_span(pending, device, cpu, label_frames_renumber(&frames, cpu->position));
            pending_spans_close(pending, span, (struct moment){.ns = cpu->end_ns});
            pending_spans_write(pending);
        } else {
            lost.position = cpu->position;
            lost.counts[cpu->kind]++;
        }
    }
    lost.position = label_frames_renumber(&frames, lost.position);
    pending_spans_write_tally(pending, &lost, REASON_OUT_OF_MEMORY);
}
