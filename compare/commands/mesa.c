/* Mesa's script knows only events. Where more is wanted, such as GPU time, pictures or failed runs,
 * utc's own analysis supplies it, and the script's events take the place of its passes. */
#include "compare/commands/mesa.h"

#include <string.h>
#include <sys/stat.h>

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
    if (own->facts)
        own->facts->of_no_pass.workload = own->facts;
    for (uint32_t i = 0; own->frame_model == FRAMES_REPEATED && i < own->all_passes.len; i++)
        *map_slot(&places, identity_of(&own->all_passes.items[i].event)) = i;
    array_each (event, &script->all_passes) {
        uint32_t place = map_get(&places, identity_of(&event->event));
        event->facts = own->facts ? &own->facts->of_no_pass : NULL;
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
    }
    own->total = script->total;
    own->passes = script->passes;
    own->sensitivity = script->sensitivity;
    memcpy(own->pass_verdicts, script->pass_verdicts, sizeof(own->pass_verdicts));
}

/* The script knows only events, and so does a gate on its result. */
static void narrow_to_events(struct result *result)
{
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            workload->narrowed = true;
            finding_finish(&workload->metrics[METRIC_SELECTED]);
            workload->metrics[METRIC_SELECTED] = (struct finding){0};
        }
    }
}

static bool reads_a_pipe(const struct analysis_options *options)
{
    struct catalog catalog;
    struct strings sides = {0}, unused = {0};
    analysis_open(&catalog, &sides, &unused, options, &unused, &unused);
    bool piped = false;
    array_each (run, &catalog.runs) {
        struct stat status;
        piped |= strings_has(&sides, run->alias) &&
                 (stat(run->trace_path, &status) != 0 || !S_ISREG(status.st_mode));
    }
    strings_finish(&sides);
    strings_finish(&unused);
    catalog_finish(&catalog);
    return piped;
}

const char *analyse_as_mesa(struct result *result, struct result *script,
                            const struct settings *settings)
{
    const struct analysis_options *options = &settings->analysis;
    *result = (struct result){0};
    if (options->match.method > MATCH_INDEX)
        return "--mesa matches events by their number, as Mesa's script does; leave out --match";
    struct analysis_options as_script = *options;
    as_script.measure = script_measure;
    as_script.first_run_only = options->match.loops_merged == LOOPS_MERGED;
    as_script.selection.exact_params = true;
    as_script.selection.every_pass = as_script.selection.with_parents = false;
    const char *error = analyse(result, &as_script);
    narrow_to_events(result);
    bool wants_more = !output_is_default(&settings->report) || settings->report.export_dir ||
                      gate_is_set(&options->gate) || result->inspected.len;
    if (error || !wants_more || reads_a_pipe(options))
        return error;

    *script = *result;
    if ((error = analyse(result, options)))
        return error;
    narrow_to_events(result);
    for (size_t i = 0; i < result->comparisons.len && i < script->comparisons.len; i++)
        take_events(&result->comparisons.items[i], &script->comparisons.items[i]);
    array_each (warning, &script->warnings)
        strings_add_once(&result->warnings, *warning);
    strings_add(&result->notes,
                "Passes and events have the numbers and the rule of Mesa's script.");
    return NULL;
}
