/*
 * Lavapipe before Mesa 23.1 applies the graphics state whenever a query begins, even around a
 * dispatch. It crashes if constants were pushed for graphics stages and no graphics pipeline is
 * bound. There, every primary command buffer starts by binding this one, which never draws.
 */
#ifndef UTC_LAYER_IDLE_PIPELINE_H
#define UTC_LAYER_IDLE_PIPELINE_H

#include "layer/device/device.h"

/* Zeroed, it is not needed. */
struct idle_pipeline {
    VkPipeline handle;
    VkPipelineLayout layout;
    VkRenderPass pass;
};

/* False if the driver needs one and it could not be made. Finish it either way. */
bool idle_pipeline_init(struct idle_pipeline *idle, const struct device *device);
void idle_pipeline_finish(struct idle_pipeline *idle, const struct device *device);

#endif
