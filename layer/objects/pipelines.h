/* Shader modules, pipelines and shader objects, and the hashes that identify them in a trace. */
#ifndef UTC_LAYER_PIPELINES_H
#define UTC_LAYER_PIPELINES_H

#include "layer/device/device.h"

struct module {
    struct object object;
    uint64_t code; /* a hash of its SPIR-V */
};

/* A shader object counts as a pipeline of one stage. */
struct pipeline {
    struct object object;
    /* The sum of the stages' hashes, so that libraries and shader objects add up to the same. */
    uint64_t shaders;
};

/* The type is OBJECT_PIPELINE or OBJECT_SHADER. 0 if the shaders are unknown. */
static inline uint64_t pipeline_shaders(struct device *device, enum object_type type, uint64_t key)
{
    const struct pipeline *pipeline = registry_find(&device->objects, type, key);
    return pipeline ? pipeline->shaders : 0;
}

#endif
