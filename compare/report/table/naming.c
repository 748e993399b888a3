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

static void add_extent(struct strings *parts, const struct params *params, size_t which)
{
    struct strings sizes = {0};
    for (size_t i = 0; i < COUNT_OF(extents[which].keys) && extents[which].keys[i]; i++) {
        const char *size = params_get(params, extents[which].keys[i]);
        if (size)
            strings_add(&sizes, size);
    }
    char *text = strings_join_and_finish(&sizes, "x");
    if (*text)
        strings_addf(parts, "%s%s", text, extents[which].unit);
    free(text);
}

/* left_out is a set of shape parts. */
static char *shape_text(const struct params *params, unsigned left_out, bool in_full)
{
    struct strings parts = {0};
    for (size_t i = 0; i < COUNT_OF(extents); i++) {
        if (!(left_out >> shape_part_of(extents[i].keys[0]) & 1))
            add_extent(&parts, params, i);
    }
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        const char *value = params_get(params, traits[i].key);
        if (!value || !*value || (!in_full && shape_part_of(traits[i].key) == PART_WORK))
            continue;
        if (traits[i].one && (strcmp(value, "1") == 0 || strcmp(value, "true") == 0)) {
            if (*traits[i].one)
                strings_add(&parts, traits[i].one);
        } else if (traits[i].unit) {
            strings_addf(&parts, "%s%s", value, traits[i].unit);
        }
    }
    return strings_join_and_finish(&parts, in_full ? ", " : " ");
}

char *describe_shape(const struct params *params)
{
    return shape_text(params, 0, true);
}

/* The layer writes one hash for all stages; Mesa's drivers write one for each (vs_hash, ...). */
char *describe_shaders(const struct params *params)
{
    struct strings hashes = {0};
    params_each (param, params) {
        if (*param.value && params_key_is_shader(param.key))
            strings_add(&hashes, param.value);
    }
    return strings_join_and_finish(&hashes, "+");
}

static const char *value_or_null(const struct params *params, const char *key)
{
    const char *value = params_get(params, key);
    return value && *value ? value : NULL;
}

/* What the application called it; empty if nothing. */
static char *given_name(const struct params *params)
{
    /* A label's own span has its text, and the path of those around it. */
    const char *label = params_label(params), *outer = value_or_null(params, "label");
    const char *pipeline = value_or_null(params, "pipeline"),
               *target = value_or_null(params, "target");
    struct strings path = {0};
    if (outer && outer != label)
        strings_add(&path, outer);
    if (label)
        strings_add(&path, label);
    if (pipeline && !(label && text_ends_with(label, pipeline)))
        strings_add(&path, pipeline);
    if (target && !path.len)
        strings_add(&path, target);
    return strings_join_and_finish(&path, "/");
}

/* Names are listed with commas, so we put none in them. Nor do they have the draw count, which
 * varies from frame to frame in a live program. */
static char *name_of(const struct params *params, const char *kind, unsigned varying,
                     unsigned naming)
{
    const char *target = value_or_null(params, "target"),
               *variant = value_or_null(params, "variant");
    char *name = given_name(params), *shape = shape_text(params, varying, false),
         *shaders = describe_shaders(params);
    struct strings details = {0};
    if (naming & ~varying & BY_TARGET && target && strcmp(target, name) != 0)
        strings_add(&details, target);
    if (naming & BY_FORM && *name && *shape)
        strings_add(&details, shape);
    if (naming & BY_CODE && *shaders)
        strings_addf(&details, "shader %.8s%s%.4s", shaders, variant ? "/" : "",
                     variant ? variant : "");
    char *list = strings_join_and_finish(&details, " ");
    char *text = xasprintf(*list ? "%s (%s)" : "%s%s", *name ? name : *shape ? shape : kind, list);
    free(list);
    free(shaders);
    free(shape);
    free(name);
    return text;
}

char *describe_pass(const struct event *pass)
{
    return name_of(pass->sides[event_main_side(pass)].params, pass->kind, pass->varying_parts,
                   pass->naming_parts);
}

char *describe_span(const struct event *pass, const struct params *params, const char *kind)
{
    return pass ? describe_pass(pass) : name_of(params, kind, 0, 0);
}

enum side event_main_side(const struct event *event)
{
    return event->sides[SIDE_A].present ? SIDE_A : SIDE_B;
}

char *describe_numbered(const struct event *pass)
{
    char *name = describe_pass(pass);
    char *text = xasprintf("#%u %s", pass->sides[event_main_side(pass)].index, name);
    free(name);
    return text;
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

char *describe_differences(const struct event *event)
{
    struct strings parts = {0};
    difference_list list = describe_find_differences(event);
    array_each (item, &list)
        strings_addf(&parts, "%s: %s → %s", item->key, visible(item->a), visible(item->b));
    array_finish(&list);
    return strings_join_or_null(&parts, ", ");
}
