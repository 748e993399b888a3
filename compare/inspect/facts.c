#include "compare/inspect/facts.h"

#include <math.h>
#include <string.h>

#include "compare/inspect/reasons.h"

const char *counter_name(enum work_counter counter)
{
#define X(id, name) name,
    static const char *const names[] = {UTC_COUNTERS(X)};
#undef X
    return names[counter];
}

static void work_add(struct work_done *sum, const struct counts *counts)
{
    for (enum work_counter counter = 0; counter < COUNTERS; counter++)
        sum->counts[counter] += counts->of[counter].known ? (double)counts->of[counter].value : NAN;
    sum->reason = sum->reason ? sum->reason : counts->reason;
}

/* With no execution, nothing is known. */
static void work_divide(struct work_done *sum, double executions)
{
    sum->draws /= executions;
    for (enum work_counter counter = 0; counter < COUNTERS; counter++)
        sum->counts[counter] /= executions;
}

/* Places has each pipeline's place among the uses of a pass. */
static void count_span(struct pass_facts *pass, enum side side, uint32_t run,
                       const struct inspected_span *span, struct map *places)
{
    const struct inspection *first = pass->workload->aliases[side]->inspections;
    struct work_done *work = run ? &pass->sides[side].again : &pass->sides[side].work;
    pass->sides[side].executions[run]++;
    work_add(work, &span->counts);
    for (size_t i = 0; !run && i < span->uses.len; i++) {
        const struct inspected_use *use = &span->uses.items[i];
        uint32_t *place = map_slot(places, hash_number((uintptr_t)pass, use->pipeline));
        if (*place == MAP_NONE) {
            const struct inspected_pipeline *pipeline =
                use->pipeline == MAP_NONE ? NULL : &first->pipelines.items[use->pipeline];
            *place = (uint32_t)pass->uses[side].len;
            array_add(&pass->uses[side], (struct pipeline_side){true, pipeline, .name = use->name});
        }
        work_add(&pass->uses[side].items[*place].work, &use->counts);
        pass->uses[side].items[*place].work.draws += (double)use->draws;
        work->draws += (double)use->draws;
    }
}

/* A pass's counts come from the frames that its times come from. */
static void count_run(struct workload_facts *facts, enum side side, uint32_t run,
                      const struct joined_run *joined)
{
    const struct trace *trace = &facts->aliases[side]->traces[run];
    struct map places = {0};
    for (size_t i = 0; i < trace->spans.len; i++) {
        const struct span *span = &trace->spans.items[i];
        const struct inspected_span *found = inspected_alias_span(facts->aliases[side], run, span);
        const struct joined_span *place = &joined->spans[i];
        if (!found || !place->spot)
            continue;
        if (place->event < facts->events.len)
            count_span(&facts->events.items[place->event], side, run, found, &places);
        if (joined->frames[span->frame].sampled && place->pass < facts->passes.len)
            count_span(&facts->passes.items[place->pass], side, run, found, &places);
        else if (joined->frames[span->frame].sampled && facts->passes.len && !run)
            facts->unjoined++;
    }
    map_finish(&places);
}

static const char *why_no_counts(const struct event *pass, bool inspected)
{
    bool has_counters = kind_answers_to(pass->kind, "render_pass") ||
                        kind_answers_to(pass->kind, "compute") ||
                        kind_answers_to(pass->kind, "draw");
    return !inspected ? REASON_NOT_INSPECTED : has_counters ? REASON_NOT_JOINED : "kind_of_work";
}

static struct passes_facts passes_begin(const struct workload_facts *facts, size_t count)
{
    struct passes_facts passes = {xcalloc(count, sizeof(*passes.items)), count};
    array_each (pass, &passes)
        pass->workload = facts;
    return passes;
}

/* Turns the sums into means, and pairs the pipelines. */
static void passes_close(struct passes_facts *passes, struct workload_facts *facts,
                         const struct events *events)
{
    array_each (pass, passes) {
        const struct event *event = &events->items[pass - passes->items];
        for (enum side side = SIDE_A; side < SIDES; side++) {
            struct pass_side_facts *own = &pass->sides[side];
            work_divide(&own->work, own->executions[0]);
            work_divide(&own->again, own->executions[1]);
            array_each (use, &pass->uses[side])
                work_divide(&use->work, own->executions[0]);
            if (own->executions[0] == 0 && event->sides[side].present)
                own->work.reason = why_no_counts(event, facts->aliases[side]);
        }
        pipelines_pair(&facts->pairer, &pass->pipelines, pass->uses, true);
    }
}

/* Those that a pass paired stay so, since a pass can also pair pipelines that were edited. */
static void collect_pipelines(struct workload_facts *facts)
{
    struct map paired = {0};
    array_each (pass, &facts->passes) {
        array_each (pair, &pass->pipelines) {
            uintptr_t a = (uintptr_t)pair->sides[SIDE_A].pipeline,
                      b = (uintptr_t)pair->sides[SIDE_B].pipeline;
            if (!a || !b || !map_get(&paired, a) || !map_get(&paired, b))
                continue;
            *map_slot(&paired, a) = 0;
            *map_slot(&paired, b) = 0;
            array_add(&facts->pipelines, *pair);
        }
    }
    pipeline_sides rest[SIDES] = {{0}};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_alias *alias = facts->aliases[side];
        for (size_t i = 0; alias && i < alias->inspections[0].pipelines.len; i++) {
            const struct inspected_pipeline *pipeline = &alias->inspections[0].pipelines.items[i];
            if (map_get(&paired, (uintptr_t)pipeline) == MAP_NONE)
                array_add(&rest[side],
                          (struct pipeline_side){true, pipeline, .name = pipeline->name});
        }
    }
    map_finish(&paired);
    pipelines_pair(&facts->pairer, &facts->pipelines, rest, false);
}

static bool known_to_differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

static void compare_drivers(struct workload_facts *facts)
{
    struct record records[SIDES] = {0}, *a = &records[SIDE_A], *b = &records[SIDE_B];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (facts->aliases[side])
            records[side] = facts->aliases[side]->inspections[0].record;
        /* Turnip runs a statistics query again for each tile, and adds the results. */
        facts->counts_each_tile |=
            records[side].driver && strcasestr(records[side].driver, "turnip");
    }
    facts->drivers_differ =
        known_to_differ(a->driver, b->driver) || known_to_differ(a->driver_info, b->driver_info);
}

static void share_out_shots(struct workload_facts *facts)
{
    array_each (shot, &facts->shots) {
        if (shot_only_serves_results(shot))
            continue;
        array_add(shot->pass == MAP_NONE ? &facts->passless
                                         : &facts->passes.items[shot->pass].shots,
                  shot);
        if (shot->event != MAP_NONE)
            array_add(&facts->events.items[shot->event].shots, shot);
        if (shot_is_presented(shot))
            array_add(&facts->presented, shot);
    }
}

struct workload_facts *workload_facts_create(const struct inspected_alias *const aliases[SIDES],
                                             const struct matching *matching,
                                             const struct frame_window *window)
{
    struct workload_facts *facts = xcalloc(1, sizeof(*facts));
    memcpy(facts->aliases, aliases, sizeof(facts->aliases));
    pipeline_pairer_init(&facts->pairer, aliases);
    facts->passes = passes_begin(facts, matching->passes.len);
    facts->events = passes_begin(facts, matching->events.len);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; aliases[side] && run < matching->joined_count[side]; run++)
            count_run(facts, side, run, &matching->joined[side][run]);
    }
    passes_close(&facts->passes, facts, &matching->passes);
    passes_close(&facts->events, facts, &matching->events);
    collect_pipelines(facts);
    compare_drivers(facts);
    shots_init(&facts->shots, facts->aliases, matching, window);
    share_out_shots(facts);
    return facts;
}

static void passes_finish(struct passes_facts *passes)
{
    array_each (pass, passes) {
        free(pass->sides[SIDE_A].params);
        free(pass->sides[SIDE_B].params);
        array_finish(&pass->pipelines);
        array_finish(&pass->shots);
    }
    free(passes->items);
}

void workload_facts_destroy(struct workload_facts *facts)
{
    if (!facts)
        return;
    passes_finish(&facts->passes);
    passes_finish(&facts->events);
    pipeline_pairer_finish(&facts->pairer);
    array_finish(&facts->pipelines);
    array_finish(&facts->presented);
    array_finish(&facts->passless);
    shots_finish(&facts->shots);
    free(facts);
}
