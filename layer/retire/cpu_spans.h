/* Writes the spans that were taken from a device's CPU log. Only the worker uses it. */
#ifndef UTC_LAYER_CPU_SPANS_H
#define UTC_LAYER_CPU_SPANS_H

#include "layer/device/device.h"
#include "layer/retire/pending_spans.h"

/* Nothing may be pending. The frames are a copy, so that the batches' numbers stay as they are. */
void cpu_spans_write(struct pending_spans *pending, struct device *device,
                     struct label_frames frames, const struct cpu_spans *spans);

#endif
