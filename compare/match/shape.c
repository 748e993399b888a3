#include "compare/match/shape.h"

#include <string.h>

#include "common/alloc.h"
#include "common/map.h"

static const struct {
    const char *key;
    enum shape_part part;
} identities[] = {
    {"label", PART_LABEL},       {"str", PART_LABEL},

    {"width", PART_FORM},        {"height", PART_FORM},       {"attachment_count", PART_FORM},
    {"att_count", PART_FORM},    {"maxSamples", PART_FORM},   {"msaa", PART_FORM},
    {"hasDepth", PART_FORM},     {"formats", PART_FORM},      {"op", PART_FORM},
    {"indirect", PART_FORM},

    {"drawCount", PART_WORK},    {"num_groups_x", PART_WORK}, {"num_groups_y", PART_WORK},
    {"num_groups_z", PART_WORK}, {"group_x", PART_WORK},      {"group_y", PART_WORK},
    {"group_z", PART_WORK},      {"count", PART_WORK},

    {"shaders", PART_SHADERS},
};

struct shape shape_of(const struct params *params)
{
    struct shape shape = {0};
    params_each (param, params) {
        for (size_t i = 0; i < COUNT_OF(identities); i++) {
            if (*param.value && param.key[0] == identities[i].key[0] &&
                strcmp(param.key, identities[i].key) == 0)
                shape.parts[identities[i].part] += hash_bytes(i, param.value, strlen(param.value));
        }
    }
    return shape;
}
