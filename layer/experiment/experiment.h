/*
 * A device whose work is altered. The alteration happens below all other hooks, in the device's
 * table of the next layer's functions. So the trace describes the work that the program asked for,
 * its passes keep their identity, and a device without an experiment pays nothing.
 */
#ifndef UTC_LAYER_EXPERIMENT_H
#define UTC_LAYER_EXPERIMENT_H

#include "layer/device/device.h"

/* Call once the device has its dispatch table, and the layer has made its own pipelines. It does
 * nothing unless UTC_EXPERIMENT asks for something. Free device->unaltered with the device. */
void experiment_start(struct device *device);

#endif
