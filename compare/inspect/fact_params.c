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

/* Each statistic's largest value so far. */
struct maxima {
    struct key_list list;
    ARRAY(double) values;
};

static void raise_maximum(struct maxima *maxima, const char *name, double value)
{
    char *key = key_of(name);
    if (*key && key_list_add(&maxima->list, key))
        array_add(&maxima->values, value);
    uint32_t place = map_get(&maxima->list.places, hash_bytes(0, key, strlen(key)));
    if (place < maxima->values.len)
        maxima->values.items[place] = fmax(maxima->values.items[place], value);
    free(key);
}

static void add_shader(struct maxima *maxima, const struct inspected_executable *executable,
                       bool by_stage)
{
    statistic_pairs statistics =
        shader_pair_statistics(&(struct shader_pair){.sides = {executable}});
    array_each (statistic, &statistics) {
        char *of_stage = xasprintf("%s %s", executable->stages, statistic->name);
        raise_maximum(maxima, statistic->name, statistic->values[SIDE_A]);
        if (by_stage)
            raise_maximum(maxima, of_stage, statistic->values[SIDE_A]);
        free(of_stage);
    }
    array_finish(&statistics);
}

static void write_and_finish(FILE *out, struct maxima *maxima)
{
    for (size_t i = 0; i < maxima->values.len; i++)
        fprintf(out, "%s=%.15g, ", maxima->list.keys.items[i], maxima->values.items[i]);
    key_list_finish(&maxima->list);
    array_finish(&maxima->values);
}

static void write_statistics(FILE *out, const struct pass_facts *facts, enum side side)
{
    struct maxima maxima = {0};
    array_each (pair, &facts->pipelines) {
        const struct inspected_pipeline *pipeline = pair->sides[side].pipeline;
        for (size_t i = 0; pipeline && i < pipeline->executables.len; i++)
            add_shader(&maxima, &pipeline->executables.items[i], true);
    }
    write_and_finish(out, &maxima);
}

struct params *fact_params_of_shader(const struct inspected_executable *executable)
{
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    struct maxima maxima = {0};
    add_shader(&maxima, executable, false);
    write_and_finish(out, &maxima);
    fclose(out);
    struct params *params = params_parse(text, length);
    free(text);
    return params;
}

void fact_params_set(struct pass_facts *facts, const struct event *pass)
{
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (!pass->sides[side].present)
            continue;
        char *text;
        size_t length;
        FILE *out = xmemstream(&text, &length);
        write_statistics(out, facts, side);
        for (enum work_counter counter = 0; counter < COUNTERS; counter++) {
            if (!isnan(facts->sides[side].work.counts[counter]))
                fprintf(out, "%s=%.0f, ", counter_name(counter),
                        facts->sides[side].work.counts[counter]);
        }
        fprintf(out, "picture=%s, ", picture_verdict_name(shots_verdict(&facts->shots)));
        if (shots_verdict(&facts->shots) != PICTURE_NOT_CAPTURED)
            fprintf(out, "differing_pixels=%.6g, ", facts->shots.lead->judgement.differing_percent);
        fclose(out);
        facts->sides[side].params = params_parse(text, length);
        free(text);
    }
}
