/* Puts together what the inspecting runs wrote at the same step of the same frame. */
#include <string.h>

#include "compare/inspect/reasons.h"
#include "compare/inspect/shots.h"

struct collector {
    struct shots *shots;
    struct map places;
    const struct matching *matching;
    const struct frame_window *window;
};

/* What is known of a span that wrote something. */
struct writer {
    struct joined_span joined;
    bool is_ours; /* and not a replayer's */
};

struct run {
    enum side side;
    uint32_t number;
    const struct inspection *inspection;
    const struct trace *trace;
    const struct joined_run *joined;
    struct writer *writers; /* beside the inspection's spans */
    struct map devices;     /* to one of the device's frames that has work */
    bool presents_opaque;
};

static void run_init(struct run *run, const struct inspected_alias *alias)
{
    const struct inspection *inspection = run->inspection = &alias->inspections[run->number];
    run->trace = &alias->traces[run->number];
    run->writers = xcalloc(inspection->spans.len + 1, sizeof(*run->writers));
    for (size_t i = 0; i <= inspection->spans.len; i++)
        run->writers[i] = (struct writer){{.pass = MAP_NONE, .event = MAP_NONE}, .is_ours = true};
    for (size_t i = 0; i < run->trace->spans.len; i++) {
        const struct inspected_span *span =
            inspected_alias_span(alias, run->number, &run->trace->spans.items[i]);
        if (span)
            run->writers[span - inspection->spans.items] =
                (struct writer){run->joined->spans[i], .is_ours = run->joined->spans[i].spot};
    }
    for (uint32_t i = 0; i < run->trace->frames.len; i++) {
        if (run->joined->frames[i].has_work)
            *map_slot(&run->devices, hash_number(0, run->trace->frames.items[i].context)) = i;
    }
    array_each (output, &inspection->outputs) {
        run->presents_opaque |= output->opaque;
    }
}

static uint64_t moment_of(const struct run *run, uint64_t frame, uint64_t context)
{
    uint32_t place = map_get(&run->devices, hash_number(0, context));
    struct joined_frame device =
        place == MAP_NONE ? (struct joined_frame){.lane = MAP_NONE} : run->joined->frames[place];
    return hash_number(device.lane, frame + (uint64_t)(int64_t)device.offset);
}

/* The shot of one output, without the outputs. Its moment is 0 if it is left out. */
static struct shot describe(const struct collector *collector, const struct run *run,
                            const struct inspected_output *output)
{
    const struct writer *writer =
        &run->writers[output->span == MAP_NONE ? run->inspection->spans.len : output->span];
    const struct frame_window *window = collector->window;
    if (!writer->is_ours ||
        (window->set && (output->frame < window->first || output->frame > window->last)))
        return (struct shot){0};
    bool by_pass = inspected_output_is_by(output, UTC_BY_PASS);
    struct shot shot = {.pass = writer->joined.pass,
                        .event = writer->joined.event,
                        .moment = moment_of(run, output->frame, output->context),
                        .order = (uint32_t)(output - run->inspection->outputs.items),
                        .only_cleared =
                            by_pass ? output->span != MAP_NONE &&
                                          !run->inspection->spans.items[output->span].uses.len
                                    : !strncmp(output->by, "clear", strlen("clear")) ||
                                          !strcmp(output->by, "fill_buffer"),
                        .opaque = output->opaque || (output->swapchain && run->presents_opaque)};
    if (shot.pass != MAP_NONE && collector->matching->passes.items[shot.pass].guessed)
        shot.pairing = PAIRED_BY_GUESS;

    uint64_t key = hash_name(hash_number(shot.pass, output->kind), output->by);
    key = output->binding ? hash_name(key, output->binding) : hash_number(key, output->attachment);
    key = hash_number(hash_number(key, output->aspect),
                      (uint64_t)output->level << 32 | output->layer);
    /* Where a range lies, and how large a buffer holds it, can differ from run to run. */
    if (collector->shots->sees_all && !inspected_output_is_by(output, UTC_BY_PRESENT))
        key = output->kind == OUTPUT_BUFFER ? hash_number(key, output->size)
                                            : hash_name(key, output->like);
    /* No work wrote these, so shots_results.c finds their partners. */
    if (inspected_output_is_by(output, UTC_BY_FRAME_END))
        key = hash_number(hash_name(key + run->side, output->resource), output->slice);
    shot.series = key;
    return shot;
}

/* Those of one series in a frame pair in order, where the runs have as many. */
static void collect_run(struct collector *collector, const struct run *run)
{
    struct map counts = {0}, ranks = {0};
    array_each (output, &run->inspection->outputs) {
        struct shot shot = describe(collector, run, output);
        ++*map_slot(&counts, hash_number(shot.series, shot.moment));
    }
    array_each (output, &run->inspection->outputs) {
        struct shot shot = describe(collector, run, output);
        if (!shot.moment)
            continue;
        uint64_t key = hash_number(shot.series, shot.moment);
        uint32_t *place =
            map_slot(&collector->places, hash_number(key, (uint64_t)map_get(&counts, key) << 32 |
                                                              ++*map_slot(&ranks, key)));
        if (*place == MAP_NONE) {
            *place = (uint32_t)collector->shots->len;
            array_add(collector->shots, shot);
        }
        struct shot *known = &collector->shots->items[*place];
        known->outputs[run->side][run->number] = output;
        known->opaque &= shot.opaque;
        known->order = run->number ? known->order : shot.order;
    }
    map_finish(&counts);
    map_finish(&ranks);
}

static bool sees_all(const struct inspected_alias *alias)
{
    return !alias || !alias->inspections[0].attachments_only;
}

void shots_init(struct shots *shots, const struct inspected_alias *const aliases[SIDES],
                const struct matching *matching, const struct frame_window *window)
{
    *shots = (struct shots){.sees_all = sees_all(aliases[SIDE_A]) && sees_all(aliases[SIDE_B])};
    struct collector collector = {shots, .matching = matching, .window = window};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t number = 0; number < matching->joined_count[side]; number++) {
            struct run run = {side, number, .joined = &matching->joined[side][number]};
            run_init(&run, aliases[side]);
            collect_run(&collector, &run);
            free(run.writers);
            map_finish(&run.devices);
        }
    }
    map_finish(&collector.places);
    if (shots->sees_all && aliases[SIDE_A] && aliases[SIDE_B])
        shots_add_results(shots);
}
