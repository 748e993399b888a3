/* Which descriptors each entry point of a shader uses, and which of those it can write. */
#ifndef UTC_LAYER_SHADER_USES_H
#define UTC_LAYER_SHADER_USES_H

#include "layer/api/headers.h"
#include "layer/base/contents_type.h"
#include "layer/base/vector.h"
#include "layer/device/registry.h"

struct shader_use {
    uint32_t set, binding;
    bool reads, writes;
    struct contents_type type;
};

struct entry_uses {
    char *name;
    VkShaderStageFlags stages; /* those that it may be */
    VECTOR(struct shader_use) uses;
    bool writes_by_address;
    bool writes_unbound;          /* through a descriptor heap, with no set and binding */
    enum element address_element; /* of all that it writes by address */
};

/* The `inspected` part of a module. */
struct shader_uses {
    struct object object;
    VECTOR(struct entry_uses) entries;
};

/* NULL if the code is NULL or not SPIR-V, or if memory ran out. */
struct shader_uses *shader_uses_create(const void *code, size_t size);
/* A NULL name is main. Accepts NULL uses, and returns NULL if there is no such entry point. */
const struct entry_uses *shader_uses_find(const struct shader_uses *uses,
                                          VkShaderStageFlagBits stage, const char *name);

#endif
