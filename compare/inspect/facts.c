#include "compare/inspect/facts.h"

#include <math.h>
#include <string.h>

#include "compare/inspect/reasons.h"

static void work_add(struct work_done *sum, const struct counts *counts, uint64_t draws)
{
    sum->draws += (double)draws;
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

/* What one side's runs did in one pass. */
struct tally {
    struct work_done work[INSPECTION_RUNS];
    double executions[INSPECTION_RUNS];
    struct pipeline_sides uses;
};

struct counter {
    const struct inspected_alias *alias;
    struct tally *tallies; /* beside the passes */
    struct map use_places;
    bool of_events;
    size_t unjoined;
};

static void count_uses(struct counter *counter, uint32_t pass, const struct inspected_span *span)
{
    struct tally *tally = &counter->tallies[pass];
    const struct inspected_pipeline *pipelines = counter->alias->inspections[0].pipelines.items;
    array_each (use, &span->uses) {
        uint32_t *place = map_slot(&counter->use_places, hash_number(pass, use->pipeline));
        if (*place == MAP_NONE) {
            *place = (uint32_t)tally->uses.len;
            array_add(&tally->uses,
                      (struct pipeline_side){
                          true, use->pipeline == MAP_NONE ? NULL : &pipelines[use->pipeline],
                          .name = use->name});
        }
        work_add(&tally->uses.items[*place].work, &use->counts, use->draws);
    }
}

/* A pass's counts come from the frames that its times come from. */
static void count_run(struct counter *counter, uint32_t run, const struct joined_run *joined)
{
    const struct trace *trace = &counter->alias->traces[run];
    for (size_t i = 0; i < trace->spans.len; i++) {
        const struct span *span = &trace->spans.items[i];
        const struct inspected_span *found = inspected_alias_span(counter->alias, run, span);
        uint32_t pass = counter->of_events ? joined->spans[i].event : joined->spans[i].pass;
        if (!found || !joined->spans[i].spot ||
            !(counter->of_events || joined->frames[span->frame].sampled))
            continue;
        counter->unjoined += pass == MAP_NONE && run == 0;
        if (pass == MAP_NONE)
            continue;
        uint64_t draws = 0;
        array_each (use, &found->uses)
            draws += use->draws;
        work_add(&counter->tallies[pass].work[run], &found->counts, draws);
        counter->tallies[pass].executions[run]++;
        if (run == 0)
            count_uses(counter, pass, found);
    }
}

static void take_tally(struct pass_side_facts *side, struct tally *tally, const char *why_none)
{
    for (uint32_t run = 0; run < INSPECTION_RUNS; run++)
        work_divide(&tally->work[run], tally->executions[run]);
    array_each (use, &tally->uses)
        work_divide(&use->work, tally->executions[0]);
    side->work = tally->work[0];
    for (enum work_counter counter = 0; counter < COUNTERS; counter++)
        side->again[counter] = tally->work[1].counts[counter];
    if (tally->executions[0] == 0)
        side->work.reason = why_none;
}

/* NULL for a side that does not have the pass. */
static const char *why_no_facts(const struct event *pass, enum side side, bool inspected)
{
    if (!pass->sides[side].present)
        return NULL;
    if (!inspected)
        return REASON_NOT_INSPECTED;
    bool has_counters = false;
    static const char *const counted[] = {"render_pass", "compute", "draw"};
    for (size_t i = 0; i < COUNT_OF(counted); i++)
        has_counters |= kind_answers_to(pass->kind, counted[i]);
    return has_counters ? REASON_NOT_JOINED : "kind_of_work";
}

static void collect_passes(struct workload_facts *facts, const struct matching *matching,
                           const struct known_code *code, bool of_events)
{
    const struct events *list = of_events ? &matching->events : &matching->passes;
    struct passes_facts *passes = of_events ? &facts->events : &facts->passes;
    *passes = (struct passes_facts){xcalloc(list->len, sizeof(*passes->items)), list->len};
    struct counter counters[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        counters[side] = (struct counter){
            facts->aliases[side], xcalloc(list->len, sizeof(struct tally)), .of_events = of_events};
        const struct inspected_alias *alias = facts->aliases[side];
        for (uint32_t run = 0; alias && list->len && run < matching->joined_count[side]; run++)
            count_run(&counters[side], run, &matching->joined[side][run]);
        facts->unjoined += of_events ? 0 : counters[side].unjoined;
    }
    for (size_t i = 0; i < list->len; i++) {
        struct pass_facts *pass = &passes->items[i];
        struct pipeline_sides uses[SIDES];
        pass->workload = facts;
        for (enum side side = SIDE_A; side < SIDES; side++) {
            take_tally(&pass->sides[side], &counters[side].tallies[i],
                       why_no_facts(&list->items[i], side, facts->aliases[side]));
            uses[side] = counters[side].tallies[i].uses;
        }
        pipelines_pair(&pass->pipelines, uses, code, true);
        array_finish(&uses[SIDE_A]);
        array_finish(&uses[SIDE_B]);
    }
    for (enum side side = SIDE_A; side < SIDES; side++) {
        free(counters[side].tallies);
        map_finish(&counters[side].use_places);
    }
}

/* Those that a pass paired stay so, since a pass can also pair pipelines that were edited. */
static void collect_pipelines(struct workload_facts *facts, const struct known_code *code)
{
    struct map paired[SIDES] = {{0}};
    array_each (pass, &facts->passes) {
        array_each (pair, &pass->pipelines) {
            uintptr_t a = (uintptr_t)pair->sides[SIDE_A].pipeline,
                      b = (uintptr_t)pair->sides[SIDE_B].pipeline;
            if (!a || !b || !map_get(&paired[SIDE_A], a) || !map_get(&paired[SIDE_B], b))
                continue;
            *map_slot(&paired[SIDE_A], a) = *map_slot(&paired[SIDE_B], b) = 0;
            array_add(&facts->pipelines, *pair);
        }
    }
    struct pipeline_sides rest[SIDES] = {{0}};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_alias *alias = facts->aliases[side];
        for (size_t i = 0; alias && i < alias->inspections[0].pipelines.len; i++) {
            const struct inspected_pipeline *pipeline = &alias->inspections[0].pipelines.items[i];
            if (map_get(&paired[side], (uintptr_t)pipeline) == MAP_NONE)
                array_add(&rest[side],
                          (struct pipeline_side){true, pipeline, .name = pipeline->name});
        }
        map_finish(&paired[side]);
    }
    pipelines_pair(&facts->pipelines, rest, code, false);
    array_finish(&rest[SIDE_A]);
    array_finish(&rest[SIDE_B]);
}

static bool known_to_differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

static bool drivers_differ(const struct record *a, const struct record *b)
{
    return known_to_differ(a->driver, b->driver) || known_to_differ(a->driver_info, b->driver_info);
}

/* Turnip runs a statistics query again for each tile, and adds the results. */
static bool counts_each_tile(const struct inspected_alias *alias)
{
    const char *driver = alias ? alias->inspections[0].record.driver : NULL;
    return driver && strcasestr(driver, "turnip");
}

static void share_out_shots(struct workload_facts *facts)
{
    array_each (shot, &facts->shots) {
        const struct inspected_output *output = shot_any_output(shot);
        /* These only serve the results that were made of them. */
        if (!shot->is_result && inspected_output_is_by(output, UTC_BY_FRAME_END))
            continue;
        struct shot_list *list =
            shot->pass == MAP_NONE ? &facts->passless : &facts->passes.items[shot->pass].shots;
        array_add(list, shot);
        if (shot->event != MAP_NONE)
            array_add(&facts->events.items[shot->event].shots, shot);
        if (inspected_output_is_by(output, UTC_BY_PRESENT))
            array_add(&facts->presented, shot);
    }
}

struct workload_facts *workload_facts_create(const struct inspected_alias *const aliases[SIDES],
                                             const struct matching *matching,
                                             const struct frame_window *window)
{
    struct workload_facts *facts = xcalloc(1, sizeof(*facts));
    struct known_code code = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        facts->aliases[side] = aliases[side];
        if (aliases[side])
            known_code_add(&code, side, &aliases[side]->inspections[0]);
    }
    facts->drivers_differ =
        workload_facts_have_both(facts) && drivers_differ(&aliases[SIDE_A]->inspections[0].record,
                                                          &aliases[SIDE_B]->inspections[0].record);
    collect_passes(facts, matching, &code, false);
    collect_passes(facts, matching, &code, true);
    collect_pipelines(facts, &code);
    facts->counts_each_tile =
        counts_each_tile(aliases[SIDE_A]) || counts_each_tile(aliases[SIDE_B]);
    shots_init(&facts->shots, aliases, matching, window);
    share_out_shots(facts);
    known_code_finish(&code);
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
    array_finish(&facts->pipelines);
    array_finish(&facts->presented);
    array_finish(&facts->passless);
    array_finish(&facts->shots);
    free(facts);
}
