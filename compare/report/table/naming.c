#include "compare/report/table/naming.h"

#include <string.h>

#include "common/text.h"
#include "compare/match/shape.h"

/* Keys that are written together as 8x8x1, as each driver names them. */
static const struct {
    const char *keys[3], *unit;
} extents[] = {
    {{"width", "height"}, ""},
    {{"num_groups_x", "num_groups_y", "num_groups_z"}, " groups"},
    {{"group_x", "group_y", "group_z"}, " groups"},
    {{"group_count_x", "group_count_y", "group_count_z"}, " groups"},
    {{"wg_x", "wg_y", "wg_z"}, " groups"},
    {{"x", "y", "z"}, " groups"},
};

/* unit follows the value; one is the whole text for a value of 1 or true, where that differs. */
static const struct {
    const char *key, *unit, *one;
} traits[] = {
    {"op", "", NULL},
    {"format", "", NULL},
    {"indirect", NULL, "indirect"},
    {"attachment_count", " att", NULL},
    {"att_count", " att", NULL},
    {"maxSamples", "x MSAA", ""},
    {"msaa", "x MSAA", ""},
    {"drawCount", " draws", "1 draw"},
};

static const char *value_or_null(const struct params *params, const char *key)
{
    const char *value = key ? params_get(params, key) : NULL;
    return value && *value ? value : NULL;
}

/* left_out is a set of shape parts. NULL if the params tell nothing. */
static const char *shape_text(const struct params *params, unsigned left_out, bool in_full)
{
    const char *parts[COUNT_OF(extents) + COUNT_OF(traits)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(extents); i++) {
        const char *sizes[COUNT_OF(extents->keys)];
        for (size_t k = 0; k < COUNT_OF(sizes); k++)
            sizes[k] = value_or_null(params, extents[i].keys[k]);
        const char *extent = words_of("x", sizes, COUNT_OF(sizes));
        if (extent && !(left_out >> shape_part_of(extents[i].keys[0]) & 1))
            parts[count++] = words_around("", extent, extents[i].unit);
    }
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        const char *value = value_or_null(params, traits[i].key);
        if (!value || (!in_full && shape_part_of(traits[i].key) == PART_WORK))
            continue;
        if (traits[i].one && (strcmp(value, "1") == 0 || strcmp(value, "true") == 0))
            parts[count++] = traits[i].one;
        else if (traits[i].unit)
            parts[count++] = words_around("", value, traits[i].unit);
    }
    return words_of(in_full ? ", " : " ", parts, count);
}

const char *describe_shape(const struct params *params)
{
    const char *shape = shape_text(params, 0, true);
    return shape ? shape : "";
}

/* The layer writes one hash for all stages; Mesa's drivers write one for each (vs_hash, ...). */
const char *describe_shaders(const struct params *params)
{
    struct strings hashes = {0};
    params_each (param, params) {
        if (*param.value && params_key_is_shader(param.key))
            strings_add(&hashes, param.value);
    }
    return hashes.len ? words_join(&hashes, "+") : "";
}

/* What the application called it, or NULL. */
static const char *given_name(const struct params *params)
{
    /* A label's own span has its text, and the path of those around it. */
    const char *label = params_label(params), *outer = value_or_null(params, "label");
    const char *pipeline = value_or_null(params, "pipeline");
    if (pipeline && label && text_ends_with(label, pipeline))
        pipeline = NULL;
    const char *path = WORDS_OF("/", outer == label ? NULL : outer, label, pipeline);
    return path ? path : value_or_null(params, "target");
}

/* Names are listed with commas, so we put none in them. Nor do they have the draw count, which
 * varies from frame to frame in a live program. */
static const char *name_of(const struct params *params, const char *kind, unsigned varying,
                           unsigned naming)
{
    const char *name = given_name(params), *variant = value_or_null(params, "variant");
    const char *shape = !name || naming & BY_FORM ? shape_text(params, varying, false) : NULL;
    const char *target = naming & ~varying & BY_TARGET ? value_or_null(params, "target") : NULL;
    const char *shaders = naming & BY_CODE ? describe_shaders(params) : "";
    if (*shaders)
        shaders = words(variant ? "shader %.8s/%.4s" : "shader %.8s", shaders, variant);
    const char *details = WORDS_OF(" ", target && name && strcmp(target, name) != 0 ? target : NULL,
                                   name ? shape : NULL, shaders);
    return words(details ? "%s (%s)" : "%s", name ? name : shape ? shape : kind, details);
}

const char *describe_pass(const struct event *pass)
{
    return name_of(pass->sides[event_main_side(pass)].params, pass->kind, pass->varying_parts,
                   pass->naming_parts);
}

const char *describe_span(const struct event *pass, const struct params *params, const char *kind)
{
    return pass ? describe_pass(pass) : name_of(params, kind, 0, 0);
}

enum side event_main_side(const struct event *event)
{
    return event->sides[SIDE_A].present ? SIDE_A : SIDE_B;
}

const char *describe_numbered(const struct event *pass)
{
    return words("#%u %s", pass->sides[event_main_side(pass)].index, describe_pass(pass));
}

const char *describe_key(const struct event *pass)
{
    return words("%012" PRIx64, pass->key >> 16);
}

static bool is_steady(const struct event *event, const char *key)
{
    return !params_key_is_volatile(key) && !(event->varying_parts >> shape_part_of(key) & 1);
}

difference_list describe_find_differences(const struct event *event)
{
    const struct params *a = event->sides[SIDE_A].params, *b = event->sides[SIDE_B].params;
    difference_list list = {0};
    size_t size = params_size(a);
    if (!event->sides[SIDE_A].present || !event->sides[SIDE_B].present ||
        (size == params_size(b) && (!size || memcmp(a, b, size) == 0)))
        return list;

    params_each (param, a) {
        const char *other = params_get(b, param.key);
        if ((!other || strcmp(other, param.value) != 0) && is_steady(event, param.key))
            array_add(&list, (struct difference){param.key, param.value, other});
    }
    params_each (param, b) {
        if (!params_get(a, param.key) && is_steady(event, param.key))
            array_add(&list, (struct difference){param.key, NULL, param.value});
    }
    return list;
}

static const char *visible(const char *value)
{
    return !value ? "(absent)" : *value ? value : "(empty)";
}

const char *describe_differences(const struct event *event)
{
    struct strings parts = {0};
    difference_list list = describe_find_differences(event);
    array_each (item, &list)
        strings_addf(&parts, "%s: %s → %s", item->key, visible(item->a), visible(item->b));
    array_finish(&list);
    return words_join(&parts, ", ");
}
