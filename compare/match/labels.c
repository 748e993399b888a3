#include "compare/match/labels.h"

#include <string.h>

#include "common/map.h"

enum { FEWEST_COUNTER_VALUES = 3 };

/* Labels that are equal but for their numbers. A sighting is one label in one run. */
struct family {
    uint64_t stem;
    size_t labels, sightings, sightings_in_one_frame;
};

struct census {
    ARRAY(struct family) families;
    struct map family_of_stem, labels;
};

/* The hash of the label without its decimal and hexadecimal numbers, or 0 if it has none. */
static uint64_t stem_of(const struct params *params)
{
    const char *text = params_label(params);
    if (!text || !strpbrk(text, "0123456789"))
        return 0;
    uint64_t stem = 1;
    while (*text) {
        size_t length = strspn(text, "0123456789abcdefxABCDEF");
        bool numeric = strcspn(text, "0123456789") < length;
        length += !length;
        stem = hash_bytes(stem, text, numeric ? 0 : length);
        text += length;
    }
    return stem;
}

static struct family *family_of(struct census *census, uint64_t stem)
{
    uint32_t *number = map_slot(&census->family_of_stem, stem);
    if (*number == MAP_NONE) {
        *number = (uint32_t)census->families.len;
        array_add(&census->families, (struct family){.stem = stem});
    }
    return &census->families.items[*number];
}

static void count_run(struct census *census, const struct indexed_trace *run_trace,
                      const uint64_t *stems)
{
    struct map frame_of_label = {0};
    array_each (span, &run_trace->trace->spans) {
        if (!stems[span->start_params])
            continue;
        uint64_t label = run_trace->shapes[span->start_params].parts[PART_LABEL];
        uint32_t *frame = map_slot(&frame_of_label, label);
        if (*frame == span->frame || *frame == MAP_SEVERAL)
            continue;
        struct family *family = family_of(census, stems[span->start_params]);
        if (*frame == MAP_NONE) {
            family->labels += ++*map_slot(&census->labels, label) == 0;
            family->sightings++;
            family->sightings_in_one_frame++;
            *frame = span->frame;
        } else {
            family->sightings_in_one_frame--;
            *frame = MAP_SEVERAL;
        }
    }
    map_finish(&frame_of_label);
}

static bool never_recurs(const struct family *family, size_t runs, size_t frames)
{
    bool of_one_run = family->labels > 1 && 10 * family->labels > 9 * family->sightings;
    bool of_one_frame = family->sightings_in_one_frame == family->sightings &&
                        family->sightings >= FEWEST_COUNTER_VALUES * runs &&
                        frames >= FEWEST_COUNTER_VALUES * runs;
    return of_one_run || of_one_frame;
}

void labels_find_counters(struct map *counters, const struct indexed_trace *traces, size_t count)
{
    struct census census = {0};
    size_t frames = 0;
    for (size_t run = 0; run < count; run++) {
        const struct trace *trace = traces[run].trace;
        bool any = false;
        uint64_t *stems = xcalloc(trace->params.len, sizeof(*stems));
        for (size_t i = 0; i < trace->params.len; i++)
            any |= (stems[i] = stem_of(trace->params.items[i])) != 0;
        if (any)
            count_run(&census, &traces[run], stems);
        frames += trace->frames.len;
        free(stems);
    }
    array_each (family, &census.families) {
        if (never_recurs(family, count, frames))
            *map_slot(counters, family->stem) = 0;
    }
    array_finish(&census.families);
    map_finish(&census.family_of_stem);
    map_finish(&census.labels);
}

void labels_drop_counters(struct indexed_trace *run_trace, const struct map *counters)
{
    for (size_t i = 0; counters->len && i < run_trace->trace->params.len; i++) {
        uint64_t stem = stem_of(run_trace->trace->params.items[i]);
        if (stem && map_get(counters, stem) != MAP_NONE)
            run_trace->shapes[i].parts[PART_LABEL] = stem;
    }
}
