#include "compare/inspect/fact_params.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *counter_name(enum work_counter counter)
{
#define X(id, name) name,
    static const char *const names[] = {UTC_COUNTERS(X)};
#undef X
    return names[counter];
}

/* "Spilled VGPRs" gives "spilled_vgprs". */
static char *key_of(const char *name)
{
    char *key = xcalloc(strlen(name) + 2, 1), *end = key;
    for (const char *c = name; *c; c++) {
        if (!isalnum((unsigned char)*c))
            continue;
        if (end > key ? !isalnum((unsigned char)c[-1]) : isdigit((unsigned char)*c))
            *end++ = '_';
        *end++ = (char)tolower((unsigned char)*c);
    }
    return key;
}

/* Numbers by key, each the largest that it was given. */
struct figures {
    struct key_list list;
    ARRAY(double) values;
};

static void add_figure(struct figures *figures, const char *name, double value)
{
    char *key = key_of(name);
    if (*key && !isnan(value) && key_list_add(&figures->list, key))
        array_add(&figures->values, value);
    uint32_t place = map_get(&figures->list.places, hash_name(0, key));
    if (place < figures->values.len)
        figures->values.items[place] = fmax(figures->values.items[place], value);
    free(key);
}

static void add_shader(struct figures *figures, const struct inspected_executable *executable,
                       bool by_stage)
{
    statistic_pairs statistics =
        shader_pair_statistics(&(struct shader_pair){.sides = {executable}});
    array_each (statistic, &statistics) {
        char *of_stage = xasprintf("%s %s", executable->stages, statistic->name);
        add_figure(figures, statistic->name, statistic->values[SIDE_A]);
        if (by_stage)
            add_figure(figures, of_stage, statistic->values[SIDE_A]);
        free(of_stage);
    }
    array_finish(&statistics);
}

/* Finishes the figures. The verdict may be NULL. */
static struct params *take_params(struct figures *figures, const char *verdict)
{
    struct strings numbers = {0};
    ARRAY(struct param) pairs = {0};
    for (size_t i = 0; i < figures->values.len; i++) {
        strings_addf(&numbers, "%.15g", figures->values.items[i]);
        array_add(&pairs, (struct param){figures->list.keys.items[i], numbers.items[i]});
    }
    if (verdict)
        array_add(&pairs, (struct param){"picture", verdict});
    struct params *params = params_from_pairs(pairs.items, pairs.len);
    array_finish(&pairs);
    strings_finish(&numbers);
    key_list_finish(&figures->list);
    array_finish(&figures->values);
    return params;
}

struct params *fact_params_of_shader(const struct inspected_executable *executable)
{
    struct figures figures = {0};
    add_shader(&figures, executable, false);
    return take_params(&figures, NULL);
}

void fact_params_set(struct pass_facts *facts, const struct event *pass)
{
    const struct shot *lead = shot_list_lead(&facts->shots);
    struct judgement picture = lead ? lead->judgement : (struct judgement){0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (!pass->sides[side].present)
            continue;
        struct figures figures = {0};
        array_each (pair, &facts->pipelines) {
            const struct inspected_pipeline *pipeline = pair->sides[side].pipeline;
            for (size_t i = 0; pipeline && i < pipeline->executables.len; i++)
                add_shader(&figures, &pipeline->executables.items[i], true);
        }
        for (enum work_counter counter = 0; counter < COUNTERS; counter++)
            add_figure(&figures, counter_name(counter),
                       round(facts->sides[side].work.counts[counter]));
        add_figure(&figures, "differing_pixels", round(judgement_percent(&picture) * 1e6) / 1e6);
        facts->sides[side].params = take_params(&figures, picture_verdict_name(picture.verdict));
    }
}
