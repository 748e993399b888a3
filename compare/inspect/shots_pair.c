/* Puts together what the inspecting runs wrote at the same step of the same frame. */
#include <string.h>

#include "compare/inspect/reasons.h"
#include "compare/inspect/shots.h"

struct collector {
    struct shots *shots;
    const struct inspected_alias *const *aliases;
    const struct matching *matching;
    const struct frame_window *window;
    struct map places, frames;
};

/* The same for the same frame of any run. Devices has a frame with work for each context. */
static struct shot_frame *find_frame(struct collector *collector, const struct joined_run *joined,
                                     const struct map *devices,
                                     const struct inspected_output *output)
{
    uint32_t known = map_get(devices, hash_number(0, output->context));
    struct joined_frame device =
        known == MAP_NONE ? (struct joined_frame){.lane = MAP_NONE} : joined->frames[known];
    uint64_t frame = output->frame + (uint64_t)(int64_t)device.offset;
    uint32_t *place = map_slot(&collector->frames, hash_number(device.lane, frame));
    if (*place == MAP_NONE) {
        *place = (uint32_t)collector->shots->frames.len;
        array_add(&collector->shots->frames, xcalloc(1, sizeof(struct shot_frame)));
    }
    return collector->shots->frames.items[*place];
}

static uint64_t series_of(const struct inspected_output *output, uint32_t pass, enum side side,
                          bool sees_all)
{
    uint64_t key = hash_name(hash_number(pass, output->kind), output->by);
    key = output->binding ? hash_name(key, output->binding) : hash_number(key, output->attachment);
    key = hash_number(hash_number(key, output->aspect),
                      (uint64_t)output->level << 32 | output->layer);
    /* Where a range lies, and how large a buffer holds it, can differ from run to run. */
    if (sees_all && !inspected_output_is_by(output, UTC_BY_PRESENT))
        key = output->kind == OUTPUT_BUFFER ? hash_number(key, output->size)
                                            : hash_name(key, output->like);
    /* No work wrote these, so shots_results.c finds their partners. */
    if (inspected_output_is_by(output, UTC_BY_FRAME_END))
        key = hash_number(hash_name(key + side, output->resource), output->slice);
    return key;
}

static bool only_clears(const struct inspection *inspection, const struct inspected_output *output)
{
    if (inspected_output_is_by(output, UTC_BY_PASS))
        return output->span != MAP_NONE && !inspection->spans.items[output->span].uses.len &&
               !inspection->spans.items[output->span].paints;
    return !strncmp(output->by, "clear", strlen("clear")) || !strcmp(output->by, "fill_buffer");
}

/* A shot for each output of one run, but for a replayer's own and those outside the window. */
static struct shots list_run(struct collector *collector, enum side side, uint32_t run)
{
    const struct inspected_alias *alias = collector->aliases[side];
    const struct inspection *inspection = &alias->inspections[run];
    const struct trace *trace = &alias->traces[run];
    const struct joined_run *joined = &collector->matching->joined[side][run];
    const struct frame_window *window = collector->window;
    struct map writers = {0}, devices = {0};
    bool presents_opaque = false;
    for (uint32_t i = 0; i < trace->spans.len; i++) {
        const struct inspected_span *span =
            inspected_alias_span(alias, run, &trace->spans.items[i]);
        if (span)
            *map_slot(&writers, hash_number(0, (uint64_t)(span - inspection->spans.items))) = i;
    }
    for (uint32_t i = 0; i < trace->frames.len; i++) {
        if (joined->frames[i].has_work)
            *map_slot(&devices, hash_number(0, trace->frames.items[i].context)) = i;
    }
    array_each (output, &inspection->outputs)
        presents_opaque |= output->opaque;

    struct shots list = {0};
    array_each (output, &inspection->outputs) {
        uint32_t place = map_get(&writers, hash_number(0, output->span));
        const struct joined_span *writer = place == MAP_NONE ? NULL : &joined->spans[place];
        if ((writer && !writer->spot) ||
            (window->set && (output->frame < window->first || output->frame > window->last)))
            continue;
        uint32_t pass = writer ? writer->pass : MAP_NONE;
        bool guessed = pass != MAP_NONE && collector->matching->passes.items[pass].guessed;
        struct shot shot = {collector->aliases,
                            .output = output,
                            .frame = find_frame(collector, joined, &devices, output),
                            .pass = pass,
                            .event = writer ? writer->event : MAP_NONE,
                            .series = series_of(output, pass, side, collector->shots->sees_all),
                            .order = (uint32_t)(output - inspection->outputs.items),
                            .only_cleared = only_clears(inspection, output),
                            .opaque = output->opaque || (output->swapchain && presents_opaque),
                            .pairing = guessed ? PAIRED_BY_GUESS : PAIRED_SURELY,
                            .judgement.reason = REASON_NOT_INSPECTED};
        array_add(&list, shot);
    }
    map_finish(&writers);
    map_finish(&devices);
    return list;
}

/* Those of one series in a frame pair in order, where the runs have as many. */
static void collect_run(struct collector *collector, enum side side, uint32_t run)
{
    struct shots list = list_run(collector, side, run);
    struct map counts = {0}, ranks = {0};
    array_each (shot, &list)
        ++*map_slot(&counts, hash_number(shot->series, (uintptr_t)shot->frame));
    array_each (shot, &list) {
        uint64_t key = hash_number(shot->series, (uintptr_t)shot->frame);
        key = hash_number(hash_number(key, map_get(&counts, key)), ++*map_slot(&ranks, key));
        uint32_t *place = map_slot(&collector->places, key);
        if (*place == MAP_NONE) {
            *place = (uint32_t)collector->shots->len;
            array_add(collector->shots, *shot);
        }
        struct shot *known = &collector->shots->items[*place];
        shot_put(known, side, run, shot->output);
        known->opaque &= shot->opaque;
        known->order = run ? known->order : shot->order;
    }
    array_finish(&list);
    map_finish(&counts);
    map_finish(&ranks);
}

void shots_init(struct shots *shots, const struct inspected_alias *const aliases[SIDES],
                const struct matching *matching, const struct frame_window *window)
{
    *shots = (struct shots){.sees_all = true};
    struct collector collector = {shots, aliases, matching, .window = window};
    for (enum side side = SIDE_A; side < SIDES; side++)
        shots->sees_all &= !aliases[side] || !aliases[side]->inspections[0].attachments_only;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; aliases[side] && run < matching->joined_count[side]; run++)
            collect_run(&collector, side, run);
    }
    map_finish(&collector.places);
    map_finish(&collector.frames);
    if (shots->sees_all && aliases[SIDE_A] && aliases[SIDE_B])
        shots_add_results(shots);
}

void shots_finish(struct shots *shots)
{
    array_each (frame, &shots->frames)
        free(*frame);
    array_finish(&shots->frames);
    array_finish(shots);
}
