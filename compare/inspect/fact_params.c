/* Facts as params, under keys that a filter can spell. */
#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "compare/inspect/facts.h"

/* "fragment" and "Spilled VGPRs" give "fragment_spilled_vgprs". Of several values for one key, the
 * largest counts. */
static void add_figure(json_t *figures, const char *prefix, const char *name, double value)
{
    char *text = xasprintf("%s %s", prefix, name), *key = xcalloc(strlen(text) + 2, 1), *end = key;
    for (const char *c = text; *c; c++) {
        if (!isalnum((unsigned char)*c))
            continue;
        if (end > key ? !isalnum((unsigned char)c[-1]) : isdigit((unsigned char)*c))
            *end++ = '_';
        *end++ = (char)tolower((unsigned char)*c);
    }
    const json_t *known = json_object_get(figures, key);
    if (*key && isfinite(value) && (!known || value > strtod(json_string_value(known), NULL)))
        json_object_set_new(figures, key, json_sprintf("%.15g", value));
    free(key);
    free(text);
}

static void add_shader(json_t *figures, const char *prefix, const struct shader_pair *shader,
                       enum side side)
{
    array_each (statistic, &shader->statistics)
        add_figure(figures, prefix, statistic->name, statistic->values[side]);
}

static struct params *take_params(json_t *figures)
{
    ARRAY(struct param) pairs = {0};
    for (void *at = json_object_iter(figures); at; at = json_object_iter_next(figures, at))
        array_add(&pairs, (struct param){json_object_iter_key(at),
                                         json_string_value(json_object_iter_value(at))});
    struct params *params = params_from_pairs(pairs.items, pairs.len);
    array_finish(&pairs);
    json_decref(figures);
    return params;
}

struct params *fact_params_of_shader(const struct shader_pair *shader, enum side side)
{
    json_t *figures = json_object();
    add_shader(figures, "", shader, side);
    return take_params(figures);
}

void fact_params_set(struct pass_facts *facts, const struct event *pass)
{
    const struct shot *lead = shot_list_lead(&facts->shots);
    struct judgement picture = lead ? lead->judgement : (struct judgement){0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (!pass->sides[side].present)
            continue;
        json_t *figures = json_object();
        array_each (pair, &facts->pipelines) {
            array_each (shader, pair->shaders) {
                const struct inspected_executable *compiled = shader->compiled[side];
                add_shader(figures, "", shader, side);
                add_shader(figures, compiled ? compiled->stages : shader->name, shader, side);
            }
        }
        for (enum work_counter counter = 0; counter < COUNTERS; counter++)
            add_figure(figures, "", counter_name(counter),
                       round(facts->sides[side].work.counts[counter]));
        add_figure(figures, "", "differing_pixels", round(judgement_percent(&picture) * 1e6) / 1e6);
        json_object_set_new(figures, "picture", json_string(picture_verdict_name(picture.verdict)));
        facts->sides[side].params = take_params(figures);
    }
}
