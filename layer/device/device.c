#include "layer/device/device.h"

struct handle_map layer_devices = HANDLE_MAP_INIT;

void device_init(struct device *device)
{
    registry_init(&device->objects);
    frame_counter_init(&device->frames, layer_config.frame_rule);
    cpu_log_init(&device->cpu);
    inserted_labels_init(&device->inserted_labels);
}

void device_finish(struct device *device)
{
    inserted_labels_finish(&device->inserted_labels);
    cpu_log_finish(&device->cpu);
    registry_finish(&device->objects);
    frame_counter_finish(&device->frames);
}

void device_add_cpu_span(struct device *device, struct cpu_span span)
{
    span.position = frame_counter_peek(&device->frames);
    cpu_log_add(&device->cpu, span);
}
