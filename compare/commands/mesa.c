/* Mesa's script knows only events. Where more is wanted, such as GPU time, pictures or failed runs,
 * utc's own analysis supplies it, and the script's events take the place of its passes. */
#include "compare/commands/mesa.h"

#include <string.h>

#include "common/map.h"
#include "compare/analysis/gate.h"
#include "compare/mesa/script.h"
#include "compare/report/formats/output.h"

static uint64_t identity_of(const struct event *event)
{
    uint64_t key = hash_bytes(event->context, event->kind, strlen(event->kind));
    for (enum side side = SIDE_A; side < SIDES; side++)
        key = hash_number(key, event->sides[side].present ? event->sides[side].index : MAP_NONE);
    return key;
}

/* Where frames merge, an event with the numbers of a pass on both sides is that pass. */
static void lend_facts(const struct workload *own, struct workload *script)
{
    struct map places = {0};
    for (uint32_t i = 0; own->frame_model == FRAMES_REPEATED && i < own->all_passes.len; i++)
        *map_slot(&places, identity_of(&own->all_passes.items[i].event)) = i;
    array_each (event, &script->all_passes) {
        uint32_t place = map_get(&places, identity_of(&event->event));
        if (place == MAP_NONE)
            continue;
        event->event.key = own->all_passes.items[place].event.key;
        event->facts = own->all_passes.items[place].facts;
    }
    map_finish(&places);
}

static void take_list(struct findings *own, struct findings *script)
{
    array_finish(own);
    *own = *script;
    *script = (struct findings){0};
}

/* Both have the same workloads, in the same order. */
static void take_events(struct comparison *own, struct comparison *script)
{
    for (size_t i = 0; i < own->workloads.len && i < script->workloads.len; i++) {
        struct workload *to = &own->workloads.items[i], *from = &script->workloads.items[i];
        lend_facts(to, from);
        take_list(&to->passes, &from->passes);
        take_list(&to->events, &from->events);
        take_list(&to->unmatched, &from->unmatched);
        to->total = from->total;
        to->matched_by = from->matched_by;
        to->narrowed = from->narrowed;
        finding_finish(&to->metrics[METRIC_SELECTED]);
        to->metrics[METRIC_SELECTED] = (struct finding){0};
    }
    own->total = script->total;
    own->passes = script->passes;
    own->sensitivity = script->sensitivity;
    memcpy(own->pass_verdicts, script->pass_verdicts, sizeof(own->pass_verdicts));
}

char *analyse_as_mesa(struct result *result, struct result *script, const struct settings *settings)
{
    const struct analysis_options *options = &settings->analysis;
    *result = (struct result){0};
    if (options->match.method > MATCH_INDEX)
        return xstrdup(
            "--mesa matches events by their number, as Mesa's script does; leave out --match");
    struct script_sources sources;
    char *error = script_analyse(result, &sources, options);
    bool wants_more = !output_is_default(&settings->report) || settings->report.export_dir ||
                      gate_is_set(&options->gate) || sources.inspected;
    if (error || !wants_more || sources.piped)
        return error;

    *script = *result;
    if ((error = analyse(result, options)))
        return error;
    for (size_t i = 0; i < result->comparisons.len && i < script->comparisons.len; i++)
        take_events(&result->comparisons.items[i], &script->comparisons.items[i]);
    array_each (warning, &script->warnings)
        strings_add_once(&result->warnings, *warning);
    strings_add(&result->notes,
                "Passes and events have the numbers and the rule of Mesa's script.");
    return NULL;
}
