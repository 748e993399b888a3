/* Puts together the pictures that the inspecting runs took of the same thing. */
#include <string.h>

#include "compare/inspect/facts.h"

struct collector {
    struct workload_facts *facts;
    struct map places; /* of the shots, each in its own list */
    /* The run at hand. */
    enum side side;
    uint32_t run;
    const struct trace *trace;
    const struct joined_run *joined;
};

/* The same for the same frame of any run. */
static uint64_t moment_of(const struct joined_frame *frame, uint64_t number)
{
    return hash_number(frame->lane, number + (uint64_t)(int64_t)frame->offset);
}

static struct shot *add_picture(struct collector *collector, struct shots *shots, uint64_t occasion,
                                const struct inspected_picture *picture)
{
    uint64_t key = hash_number(hash_number(occasion, (uintptr_t)shots),
                               (uint64_t)picture->attachment << 32 | picture->layer);
    uint32_t *place = map_slot(&collector->places, key);
    if (*place == MAP_NONE) {
        *place = (uint32_t)shots->len;
        array_add(shots, (struct shot){.series = picture->attachment, .frame = picture->frame});
    }
    struct shot *shot = &shots->items[*place];
    shot->pictures[collector->side][collector->run] = *picture;
    return shot;
}

/* NULL unless it has pictures, and is the program's own. */
static const struct inspected_span *pictured_span(const struct collector *collector, size_t i)
{
    const struct inspected_span *span =
        inspected_alias_span(collector->facts->aliases[collector->side], collector->run,
                             &collector->trace->spans.items[i]);
    const struct inspection *inspection =
        &collector->facts->aliases[collector->side]->inspections[collector->run];
    bool any = false;
    array_each (output, &inspection->outputs)
        any |= span && output->span == span - inspection->spans.items;
    return any && collector->joined->spans[i].spot ? span : NULL;
}

/* Its pass, or else its place in its frame; and that frame. */
static uint64_t owner_key(const struct collector *collector, size_t i)
{
    const struct joined_span *joined = &collector->joined->spans[i];
    uint32_t frame = collector->trace->spans.items[i].frame;
    return hash_number(
        moment_of(&collector->joined->frames[frame], collector->trace->frames.items[frame].number),
        joined->pass == MAP_NONE ? joined->spot : joined->pass);
}

static void add_span(struct collector *collector, size_t i, const struct inspected_span *span,
                     uint64_t occasion)
{
    struct workload_facts *facts = collector->facts;
    const struct joined_span *joined = &collector->joined->spans[i];
    struct shots *lists[] = {
        joined->pass == MAP_NONE ? &facts->elsewhere : &facts->passes.items[joined->pass].shots,
        joined->event == MAP_NONE ? NULL : &facts->events.items[joined->event].shots};
    for (size_t list = 0; list < COUNT_OF(lists) && lists[list]; list++) {
        const struct inspection *inspection =
            &facts->aliases[collector->side]->inspections[collector->run];
        array_each (picture, &inspection->outputs) {
            if (picture->span != span - inspection->spans.items || picture->kind != OUTPUT_PICTURE)
                continue;
            struct shot *shot = add_picture(collector, lists[list], occasion, picture);
            shot->order = collector->trace->spans.items[i].index;
            shot->undefined |=
                !span->uses.len && picture->load_op && strcmp(picture->load_op, "dont_care") == 0;
            if (lists[list] == &facts->elsewhere)
                shot->series = joined->spot + picture->attachment;
        }
    }
}

/* A pass's executions in a frame pair in order, where the runs have as many. */
static void collect_spans(struct collector *collector)
{
    struct map counts = {0}, ranks = {0};
    for (size_t i = 0; i < collector->trace->spans.len; i++) {
        if (pictured_span(collector, i))
            ++*map_slot(&counts, owner_key(collector, i));
    }
    for (size_t i = 0; counts.len && i < collector->trace->spans.len; i++) {
        const struct inspected_span *span = pictured_span(collector, i);
        if (!span)
            continue;
        uint64_t owner = owner_key(collector, i);
        add_span(collector, i, span,
                 hash_number(owner,
                             (uint64_t)map_get(&counts, owner) << 32 | ++*map_slot(&ranks, owner)));
    }
    map_finish(&counts);
    map_finish(&ranks);
}

static struct joined_frame frame_of_device(const struct collector *collector, uint64_t context)
{
    for (size_t i = 0; i < collector->trace->frames.len; i++) {
        if (collector->trace->frames.items[i].context == context &&
            collector->joined->frames[i].has_work)
            return collector->joined->frames[i];
    }
    return (struct joined_frame){.lane = MAP_NONE};
}

static void collect_presented(struct collector *collector, const struct frame_window *window)
{
    struct workload_facts *facts = collector->facts;
    array_each (picture, &facts->aliases[collector->side]->inspections[collector->run].outputs) {
        if (!inspected_output_is_by(picture, UTC_BY_PRESENT) ||
            (window->set && (picture->frame < window->first || picture->frame > window->last)))
            continue;
        struct joined_frame frame = frame_of_device(collector, picture->context);
        add_picture(collector, &facts->presented, moment_of(&frame, picture->frame), picture);
    }
}

void workload_facts_collect_shots(struct workload_facts *facts, const struct matching *matching,
                                  const struct frame_window *window)
{
    struct collector collector = {.facts = facts};
    for (collector.side = SIDE_A; collector.side < SIDES; collector.side++) {
        for (collector.run = 0; collector.run < matching->joined_count[collector.side];
             collector.run++) {
            collector.trace = &facts->aliases[collector.side]->traces[collector.run];
            collector.joined = &matching->joined[collector.side][collector.run];
            collect_spans(&collector);
            collect_presented(&collector, window);
        }
    }
    map_finish(&collector.places);
}
