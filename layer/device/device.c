#include "layer/device/device.h"

struct handle_map layer_devices = HANDLE_MAP_INIT;

void device_init(struct device *device)
{
    registry_init(&device->objects);
    frame_counter_init(&device->frames, layer_config.frame_rule);
}

void device_finish(struct device *device)
{
    registry_finish(&device->objects);
    frame_counter_finish(&device->frames);
}
