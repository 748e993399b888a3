/* Shader modules, pipelines and shader objects, and the hashes that identify them in a trace. */
#ifndef UTC_LAYER_PIPELINES_H
#define UTC_LAYER_PIPELINES_H

#include "common/spirv.h"
#include "layer/base/vector.h"
#include "layer/device/device.h"

/* SPIR-V that is given inline, or to a shader object, gets a module that has no handle. */
struct module {
    struct object object;
    uint64_t code;           /* a hash of its SPIR-V; 0 for a module identifier or a binary */
    uint64_t replacement;    /* a hash of the SPIR-V that runs in its place, or 0 */
    enum reason why_unsaved; /* set if an inspecting run could not write its SPIR-V */
};

struct stage {
    VkShaderStageFlagBits bit;
    struct module *module; /* a reference */
    char *entry_point;     /* NULL if it is main */
};

/* A shader object counts as a pipeline of one stage. Only its name changes after creation. */
struct pipeline {
    struct object object;
    /* Sums over the stages, so libraries and shader objects give the same. 0 if unknown. */
    uint64_t shaders, variant;
    VECTOR(struct stage) stages; /* those of its libraries included */
    uint64_t id;                 /* in the rows of an inspecting run; 0 if it has none */
};

/* The best name so far. Zeroed at first. */
struct name_choice {
    const char *name;
    uint64_t rank; /* the lower the better */
};

/* Set by an experiment. It takes a module's hash, and returns NULL if that module is not replaced.
 */
extern const struct spirv *(*_Atomic module_find_replacement)(uint64_t module);

/* Both are NULL if memory ran out. The code may be NULL, and the pipeline has no stages yet. */
struct module *module_create(const void *code, size_t size);
struct pipeline *pipeline_create(void);

/* How many of pStages may be read. */
uint32_t graphics_stage_count(const VkGraphicsPipelineCreateInfo *info);

/* Each adds the stages of one form of create info. False if memory ran out. */
typedef bool pipeline_describer(struct pipeline *pipeline, struct device *device,
                                const void *create_info);
pipeline_describer pipeline_describe_graphics, pipeline_describe_compute, pipeline_describe_rays,
    pipeline_describe_rays_nv, pipeline_describe_shader_object;

/*
 * Offers its debug name, its modules' and its entry points, in that order of preference. Accepts
 * NULL. Hold the registry's name_lock.
 */
void pipeline_offer_names(const struct pipeline *pipeline, struct name_choice *choice);

/* One stage's term of variant=. The constants may be NULL. */
uint64_t variant_hash(VkShaderStageFlagBits stage, const char *entry_point,
                      const VkSpecializationInfo *constants);

#endif
