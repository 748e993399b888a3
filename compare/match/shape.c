#include "compare/match/shape.h"

#include <string.h>

#include "common/alloc.h"
#include "common/map.h"

static const struct {
    const char *key;
    enum shape_part part;
} identities[] = {
    {"label", PART_LABEL},
    {"str", PART_LABEL},

    {"width", PART_FORM},
    {"height", PART_FORM},
    {"attachment_count", PART_FORM},
    {"att_count", PART_FORM},
    {"maxSamples", PART_FORM},
    {"msaa", PART_FORM},
    {"hasDepth", PART_FORM},
    {"formats", PART_FORM},
    {"op", PART_FORM},
    {"indirect", PART_FORM},
    {"mrts", PART_FORM},

    {"drawCount", PART_WORK},
    {"num_groups_x", PART_WORK},
    {"num_groups_y", PART_WORK},
    {"num_groups_z", PART_WORK},
    {"group_x", PART_WORK},
    {"group_y", PART_WORK},
    {"group_z", PART_WORK},
    {"count", PART_WORK},
    {"draw_count", PART_WORK},
    {"group_count_x", PART_WORK},
    {"group_count_y", PART_WORK},
    {"group_count_z", PART_WORK},
    {"wg_x", PART_WORK},
    {"wg_y", PART_WORK},
    {"wg_z", PART_WORK},
    {"x", PART_WORK},
    {"y", PART_WORK},
    {"z", PART_WORK},

    {"pipeline", PART_PIPELINE},
    {"variant", PART_VARIANT},
    {"target", PART_TARGET},
    {"queue", PART_QUEUE},
};

enum shape_part shape_part_of(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(identities); i++) {
        if (key[0] == identities[i].key[0] && strcmp(key, identities[i].key) == 0)
            return identities[i].part;
    }
    return params_key_is_shader(key) ? PART_SHADERS : SHAPE_PARTS;
}

struct shape shape_of(const struct params *params)
{
    struct shape shape = {0};
    params_each (param, params) {
        enum shape_part part = *param.value ? shape_part_of(param.key) : SHAPE_PARTS;
        /* The value follows its key in memory, so this hashes both. */
        size_t length = (size_t)(param.value - param.key) + strlen(param.value);
        if (part != SHAPE_PARTS)
            shape.parts[part] += hash_bytes(0, param.key, length);
    }
    return shape;
}
