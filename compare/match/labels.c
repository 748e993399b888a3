/* Finds the labels that differ only in their numbers, and each belong to one run or one frame. */
#include <string.h>

#include "compare/match/frames.h"

enum { FEWEST_COUNTER_VALUES = 3 };

/* What labels have in common that are equal but for their numbers. A sighting is one label in one
 * run. */
struct stem {
    uint64_t hash;
    size_t labels, sightings, sightings_in_several_frames;
};

struct census {
    ARRAY(struct stem) stems;
    struct map places, labels;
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

static void count_run(struct census *census, const struct run *run)
{
    const struct trace *trace = run->trace;
    bool any = false;
    for (size_t i = 0; i < trace->params.len && !any; i++)
        any = run->shapes[i].parts[PART_LABEL] && stem_of(trace->params.items[i]);
    struct map frame_of_label = {0};
    for (size_t i = 0; any && i < trace->spans.len; i++) {
        const struct span *span = &trace->spans.items[i];
        uint64_t label = run->shapes[span->start_params].parts[PART_LABEL];
        uint32_t seen = label ? map_get(&frame_of_label, label) : MAP_SEVERAL;
        if (seen == span->frame || seen == MAP_SEVERAL)
            continue;
        *map_slot(&frame_of_label, label) = seen == MAP_NONE ? span->frame : MAP_SEVERAL;
        uint64_t hash = stem_of(trace->params.items[span->start_params]);
        uint32_t *place = map_slot(&census->places, hash);
        if (*place == MAP_NONE) {
            *place = (uint32_t)census->stems.len;
            array_add(&census->stems, (struct stem){.hash = hash});
        }
        struct stem *stem = &census->stems.items[*place];
        stem->labels += ++*map_slot(&census->labels, label) == 0;
        stem->sightings += seen == MAP_NONE;
        stem->sightings_in_several_frames += seen != MAP_NONE;
    }
    map_finish(&frame_of_label);
}

static void find_counters(struct frames *frames)
{
    struct census census = {0};
    size_t frame_count = 0, fewest = FEWEST_COUNTER_VALUES * frames->runs.len;
    array_each (run, &frames->runs) {
        count_run(&census, run);
        frame_count += run->trace->frames.len;
    }
    array_each (stem, &census.stems) {
        bool of_one_run = stem->labels > 1 && 10 * stem->labels > 9 * stem->sightings;
        bool of_one_frame = !stem->sightings_in_several_frames && stem->sightings >= fewest &&
                            frame_count >= fewest;
        if (stem->hash && (of_one_run || of_one_frame))
            *map_slot(&frames->counters, stem->hash) = 0;
    }
    array_finish(&census.stems);
    map_finish(&census.places);
    map_finish(&census.labels);
}

void frames_drop_counters(struct frames *frames)
{
    if (!frames->guide)
        find_counters(frames);
    const struct map *counters = frames->guide ? &frames->guide->counters : &frames->counters;
    array_each (run, &frames->runs) {
        for (size_t i = 0; counters->len && i < run->trace->params.len; i++) {
            uint64_t stem = stem_of(run->trace->params.items[i]);
            if (map_get(counters, stem) != MAP_NONE)
                run->shapes[i].parts[PART_LABEL] = stem;
        }
    }
}
