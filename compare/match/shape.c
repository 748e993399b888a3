#include "compare/match/shape.h"

#include <string.h>

#include "common/map.h"

enum { MOST_KEYS = 18 };

static const char *const keys_of_part[SHAPE_PARTS][MOST_KEYS + 1] = {
    [PART_LABEL] = {"label", "str"},
    [PART_PIPELINE] = {"pipeline"},
    [PART_FORM] = {"width", "height", "attachment_count", "att_count", "maxSamples", "msaa",
                   "hasDepth", "formats", "op", "indirect", "mrts"},
    [PART_WORK] = {"drawCount", "draw_count", "count", "num_groups_x", "num_groups_y",
                   "num_groups_z", "group_x", "group_y", "group_z", "group_count_x",
                   "group_count_y", "group_count_z", "wg_x", "wg_y", "wg_z", "x", "y", "z"},
    [PART_VARIANT] = {"variant"},
    [PART_TARGET] = {"target"},
    [PART_QUEUE] = {"queue"},
};

enum shape_part shape_part_of(const char *key)
{
    for (enum shape_part part = 0; part < SHAPE_PARTS; part++) {
        for (const char *const *known = keys_of_part[part]; *known; known++) {
            if (key[0] == **known && strcmp(key, *known) == 0)
                return part;
        }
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
